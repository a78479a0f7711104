#include "cli/export/target.h"

#include "cli/command.h"
#include "protocol/bytes.h"

#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    OPTION_LEGACY_SWITCHES = OPTION_LONG_ONLY
};

static const struct target {
    const char *name;
    const char *endings[3];
    int (*run)(const struct export_job *job);
} targets[] = {
    {"perfetto", {".pftrace", ".perfetto-trace", ".pb"}, export_perfetto},
    {"fxt", {".fxt"}, export_fxt},
    {"chrome", {".json"}, export_chrome},
    {"cpuprofile", {".cpuprofile"}, export_cpuprofile},
    {"zcast", {".zcast"}, export_zcast},
};

#define FORMATS "perfetto, fxt, chrome, cpuprofile or zcast"

static const struct target *target_named(const char *name)
{
    for (size_t i = 0; i < ZC_COUNT(targets); i++) {
        if (strcasecmp(name, targets[i].name) == 0 ||
            strcasecmp(name, targets[i].endings[0] + 1) == 0)
            return &targets[i];
    }
    die_of_usage(&export_command, "--to takes " FORMATS ", not '%s'", name);
}

static const struct target *target_for(const char *path)
{
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < ZC_COUNT(targets); i++) {
        for (size_t j = 0; j < ZC_COUNT(targets->endings) && targets[i].endings[j]; j++) {
            if (strcasecmp(ending, targets[i].endings[j]) == 0)
                return &targets[i];
        }
    }
    die_of_usage(&export_command, "export needs --to " FORMATS);
}

static bool look_at(const char *path, int standard_fd, struct stat *status)
{
    return (strcmp(path, "-") == 0 ? fstat(standard_fd, status) : stat(path, status)) == 0;
}

static void check_inputs(const struct export_job *job)
{
    struct stat out;
    bool out_exists = look_at(job->out, STDOUT_FILENO, &out) && S_ISREG(out.st_mode);
    size_t standard_inputs = 0;
    for (size_t i = 0; i < job->input_count; i++) {
        struct stat in;
        standard_inputs += strcmp(job->inputs[i], "-") == 0;
        if (out_exists && look_at(job->inputs[i], STDIN_FILENO, &in) && in.st_dev == out.st_dev &&
            in.st_ino == out.st_ino)
            die("%s is both an input and the output", job->inputs[i]);
    }
    if (standard_inputs > 1)
        die_of_usage(&export_command, "standard input can be read only once");
}

static int run(int argc, char **argv)
{
    struct export_job job = {0};
    const struct target *target = NULL;
    for (int option; (option = next_option(&export_command, argc, argv)) != -1;) {
        if (option == 't')
            target = target_named(optarg);
        else if (option == 'o')
            job.out = optarg;
        else if (option == 'f')
            job.force = true;
        else
            job.legacy_switches = true;
    }
    job.inputs = argv + optind;
    job.input_count = (size_t)(argc - optind);

    if (!job.out || !*job.out)
        die_of_usage(&export_command, "export needs -o OUT");
    if (!job.input_count)
        die_of_usage(&export_command, "export needs a recording, or - for standard input");
    target = target ? target : target_for(job.out);
    if (job.legacy_switches && target->run != export_fxt)
        die_of_usage(&export_command, "--legacy-switches is only for --to fxt");
    check_inputs(&job);
    destination_guard();
    return target->run(&job);
}

const struct command export_command = {
    .name = "export",
    .summary = "Convert recordings for other viewers, and merge them",
    .help = "Usage: zonecast export [--to FORMAT] -o OUT [OPTION...] FILE...\n"
            "\n"
            "Converts recordings, FXT traces and CPU profiles. Several go on one timeline.\n"
            "A FILE of - is standard input.\n"
            "\n"
            "Formats, with the ending of OUT that makes --to needless:\n"
            "  perfetto    .pftrace     Perfetto's protobuf format, which holds the most\n"
            "  fxt         .fxt         The Fuchsia trace format\n"
            "  chrome      .json        Chrome's JSON trace format\n"
            "  cpuprofile  .cpuprofile  For DevTools: a file for each thread, named after OUT\n"
            "  zcast       .zcast       A recording, for report and serve\n"
            "\n"
            "Options:\n"
            "  -t, --to FORMAT        Write that format\n"
            "  -o, --output OUT       Write to OUT, or to standard output for -\n"
            "  -f, --force            Replace OUT, once the new one is whole\n"
            "      --legacy-switches  Write FXT's older form of context switch\n"
            "  -h, --help             Show this help\n"
            "\n"
            "Example:\n"
            "  zonecast export --to perfetto -o both.pftrace server.zcast client.zcast\n",
    .short_options = ":ht:o:f",
    .long_options =
        (const struct option[]){{"to", required_argument, NULL, 't'},
                                {"output", required_argument, NULL, 'o'},
                                {"force", no_argument, NULL, 'f'},
                                {"legacy-switches", no_argument, NULL, OPTION_LEGACY_SWITCHES},
                                {"help", no_argument, NULL, 'h'},
                                {0}},
    .run = run,
};
