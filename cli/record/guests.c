#include "cli/record/guests.h"

#include "cli/access.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const double ANSWER_SECONDS = 5;

/* The link is still at work, so the guest is freed later. */
static void on_closed(void *recording)
{
    struct guests *guests = ((struct recording *)recording)->owner;
    ev_feed_event(guests->loop, &guests->check, EV_TIMER);
}

struct guest *guests_add(struct guests *guests)
{
    struct guest *guest = guests->all[guests->count++] = allocated(calloc(1, sizeof *guest));
    guest->recording =
        (struct recording){.opening = guests->opening, .started = guests->started, .owner = guests};
    guest->arrival = ev_now(guests->loop);
    recording_init(&guest->recording, guests->loop, on_closed);
    return guest;
}

static char *next_free_path(struct guests *guests)
{
    const char *pattern = guests->pattern;
    const char *dot = strrchr(pattern, '.');
    if (!dot || dot == pattern || dot[-1] == '/' || strchr(dot, '/'))
        dot = strchr(pattern, '\0');
    for (struct stat status;;) {
        char *path;
        if (asprintf(&path, "%.*s-%u%s", (int)(dot - pattern), pattern, ++guests->last_number,
                     dot) < 0)
            die("out of memory");
        if (lstat(path, &status) != 0)
            return path;
        free(path);
    }
}

bool guests_open_numbered(struct recording *recording)
{
    struct guest *guest = (struct guest *)recording;
    guest->path = next_free_path(recording->owner);
    return output_create(&recording->output, guest->path);
}

void guests_doubt(const struct guests *guests, struct guest *guest)
{
    struct link *link = &guest->recording.link;
    if (link->phase == LINK_CLOSED || guest->recording.output.kept ||
        ev_now(guests->loop) - guest->arrival <= ANSWER_SECONDS)
        return;
    access_complain(NULL, show("%s does not answer", link->name).text);
    link_close(link);
}

void guests_dismiss(struct guests *guests, size_t index, const char *death)
{
    struct guest *guest = guests->all[index];
    bool kept = guest->recording.output.kept;
    bool succeeded = recording_conclude(&guest->recording, death);
    guests->failed |= guest->recording.failed || (kept && !succeeded);
    guests->files += kept;
    free(guest->path);
    free(guest);
    for (guests->count--; index < guests->count; index++)
        guests->all[index] = guests->all[index + 1];
}
