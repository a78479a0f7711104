#include "cli/record/stranded.h"

#include "cli/command.h"
#include "cli/record/family.h"

#include <stdlib.h>

enum standing {
    UNSEEN,
    SUSPECT,
    NAMED,
    SERVED
};

static const char REMEDY[] = "TRACY_NO_EXIT=0 before zonecast record prevents that";

static struct zc_map standings; /* By pid. */

static enum standing *standing_of(pid_t pid)
{
    return allocated(zc_map_get(&standings, (uint64_t)pid, sizeof(enum standing)));
}

static bool are_told_to_wait(void)
{
    const char *value = getenv("TRACY_NO_EXIT");
    return value && *value == '1';
}

void stranded_rule_out(pid_t pid)
{
    *standing_of(pid) = SERVED;
}

static bool check(void *context, pid_t pid)
{
    const struct guests *guests = *(const struct guests **)context;
    for (size_t i = 0; i < guests->count; i++) {
        if (guests->all[i]->tracy == pid)
            return false;
    }
    enum standing *standing = family_has_tracy(pid) ? standing_of(pid) : NULL;
    if (!standing || *standing >= NAMED || ++*standing < NAMED)
        return false;
    say("%s has Tracy's own client, but is not recorded: is it in another network namespace, "
        "another user's, or of another version?",
        family_show(pid).text);
    if (are_told_to_wait())
        say("it will wait at its exit until a viewer connects; %s", REMEDY);
    return false;
}

void stranded_check(const struct guests *guests)
{
    family_find(check, (void *)&guests);
}

static bool is_unserved(void *unused, pid_t pid)
{
    (void)unused;
    return *standing_of(pid) != SERVED;
}

void stranded_finish(void)
{
    pid_t pid = are_told_to_wait() ? family_find(is_unserved, NULL) : 0;
    if (pid)
        say("%s runs on; if it has Tracy's own client, or starts a program that has, that will "
            "wait at its exit until a viewer connects; %s",
            family_show(pid).text, REMEDY);
    zc_map_free(&standings);
}
