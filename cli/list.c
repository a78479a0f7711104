#include "cli/access.h"
#include "cli/table.h"
#include "protocol/discovery.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

static const double USUAL_SECONDS = 3.5; /* Tracy's own client announces itself every 3. */

enum {
    OPTION_SECONDS = OPTION_LONG_ONLY,
    PROGRAMS_MAX = 1024
};

struct program {
    struct zc_address address;
    struct zc_announcement announcement;
};

struct list {
    size_t count;
    bool overflowed;
    struct program programs[PROGRAMS_MAX];
};

static int compare(const void *left, const void *right)
{
    const struct zc_address *a = &((const struct program *)left)->address;
    const struct zc_address *b = &((const struct program *)right)->address;
    int order = strverscmp(a->host, b->host);
    return order ? order : a->port - b->port;
}

static void note(struct list *list, const struct program *program)
{
    size_t i = 0;
    while (i < list->count && compare(&list->programs[i], program) != 0)
        i++;
    if (program->announcement.age < 0) {
        if (i < list->count)
            list->programs[i] = list->programs[--list->count];
    } else if (i < PROGRAMS_MAX) {
        list->programs[i] = *program;
        list->count += i == list->count;
    } else {
        list->overflowed = true;
    }
}

/* Returns whether there was a datagram. */
static bool receive(struct list *list, int fd)
{
    uint8_t bytes[ZC_ANNOUNCEMENT_MAX + 1];
    union zc_endpoint sender = {0};
    struct program program;
    ssize_t size = recvfrom(fd, bytes, sizeof bytes, 0, &sender.any, &(socklen_t){sizeof sender});
    if (size < 0 || !zc_announcement_decode(&program.announcement, bytes, (size_t)size))
        return size >= 0;
    zc_endpoint_host(&sender, program.address.host);
    program.address.port = program.announcement.port;
    note(list, &program);
    return true;
}

static void collect(struct list *list, double seconds)
{
    /* Tracy's GUI may be listening too. */
    struct sockaddr_in any = {.sin_family = AF_INET, .sin_port = htons(ZC_DISCOVERY_PORT)};
    int fd = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(fd, (struct sockaddr *)&any, sizeof any) != 0)
        die("cannot listen on UDP port %d: %s", ZC_DISCOVERY_PORT, strerror(errno));

    show_progress("Listening for %g seconds", seconds);
    for (double end = ev_time() + seconds; ev_time() < end;) {
        if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 50) > 0)
            receive(list, fd);
    }
    for (int i = 0; i < PROGRAMS_MAX && receive(list, fd); i++)
        continue;
    clear_progress();
    close(fd);
}

static void print(const struct list *list)
{
    static const char *const heading[] = {"Address", "Process", "Protocol", "Running", "Program"};
    struct table table = {.width = screen_columns(STDOUT_FILENO), .ends_in_note = true};
    for (size_t i = 0; i < ZC_COUNT(heading); i++)
        table_add(&table, heading[i]);
    table_end_heading(&table);
    for (size_t i = 0; i < list->count; i++) {
        const struct zc_announcement *said = &list->programs[i].announcement;
        table_add(&table, show_address(&list->programs[i].address).text);
        table_add(&table, show("%llu", (unsigned long long)said->pid).text);
        table_add(&table, show("%u", said->protocol).text);
        table_add(&table,
                  show("%d:%02d:%02d", said->age / 3600, said->age / 60 % 60, said->age % 60).text);
        table_add(&table, show_text(zc_text_of(said->name)).text);
    }
    table_print(&table);
}

static int run(int argc, char **argv)
{
    double seconds = USUAL_SECONDS;
    while (next_option(&list_command, argc, argv) != -1)
        seconds = parse_seconds(&list_command, optarg);
    if (optind < argc)
        die_of_usage(&list_command, "list takes no address");

    struct list *list = allocated(calloc(1, sizeof *list));
    collect(list, seconds);
    qsort(list->programs, list->count, sizeof *list->programs, compare);
    print(list);
    if (!list->count)
        say("no program announced itself; those with TLS, or that dial out, never do");
    if (list->overflowed)
        say("there were more than these %d", PROGRAMS_MAX);
    free(list);
    return EXIT_SUCCESS;
}

const struct command list_command = {
    .name = "list",
    .summary = "List the programs that announce themselves",
    .help = "Usage: zonecast list [--seconds N]\n"
            "\n"
            "Listens for the broadcasts of programs on this machine and its IPv4 networks,\n"
            "with zonecast or with Tracy's own client, and then lists them. Anyone there can\n"
            "send such a broadcast, so it proves nothing.\n"
            "\n"
            "Options:\n"
            "      --seconds N  Listen for that long; 3.5 by default\n"
            "  -h, --help       Show this help\n"
            "\n"
            "Example:\n"
            "  zonecast list --seconds 10\n",
    .short_options = ":h",
    .long_options = (const struct option[]){{"seconds", required_argument, NULL, OPTION_SECONDS},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}},
    .run = run,
};
