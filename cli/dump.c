#include "cli/dump_fields.h"
#include "cli/source.h"

struct dump {
    struct capture capture;
    bool introduced;

    /* The current thread as it last was. The decoder has forgotten it at an exit or a leave. */
    struct zc_thread thread;
    struct zc_json json;
};

static void open_line(struct zc_json *json, const char *event)
{
    zc_json_open(json, NULL, '{');
    zc_json_string(json, "event", event);
}

static void introduce(struct dump *dump)
{
    if (dump->introduced)
        return;
    dump->introduced = true;
    open_line(&dump->json, "process");
    capture_write_process(&dump->capture, &dump->json);
    zc_json_close(&dump->json, '}');
}

static void write_event(struct dump *dump, const struct zc_event *event)
{
    const struct zc_decoder *decoder = dump->capture.decoder;
    struct zc_json *json = &dump->json;
    open_line(json, dump_kind_name(event->kind));
    dump_write_fields(&(struct dump_line){json, &dump->capture, event, &dump->thread});
    if (event->kind != ZC_EV_GAP && (decoder->unwinding || decoder->follower.restoring))
        zc_json_bool(json, "implied", true);
    zc_json_close(json, '}');
}

static void take(void *context, const struct zc_event *event)
{
    struct dump *dump = context;
    const struct zc_thread *thread = dump->capture.decoder->state.thread;
    introduce(dump);
    capture_take(&dump->capture, event);
    if (thread && event->kind != ZC_EV_FIBER_LEAVE)
        dump->thread = *thread;
    if (dump_kind_name(event->kind))
        write_event(dump, event);
    if (event->kind == ZC_EV_FIBER_LEAVE)
        dump->thread.fiber = NULL;
    labels_forget(&dump->capture.labels, event);
}

/* So that a live stream's events come out as they arrive. */
static void after_read(void *context, uint64_t file_size)
{
    (void)file_size;
    zc_json_flush(&((struct dump *)context)->json);
}

static int run(int argc, char **argv)
{
    while (next_option(&dump_command, argc, argv) != -1) {
    }
    const char *path = file_operand(&dump_command, argc, argv);

    struct dump dump = {.json.out = standard_output};
    struct source *source = source_new((struct zc_sink){take, &dump});
    dump.capture.decoder = source->decoder;
    source->symbols_first = true;
    source_load(source, path, after_read);

    introduce(&dump);
    open_line(&dump.json, "summary");
    capture_write_totals(&dump.capture, &dump.json);
    zc_json_close(&dump.json, '}');
    zc_json_flush(&dump.json);

    int status = source_verdict(source, path);
    labels_free(&dump.capture.labels);
    source_free(source);
    return status;
}

const struct command dump_command = {
    .name = "dump",
    .summary = "Print every event of a recording as JSON",
    .help = "Usage: zonecast dump FILE\n"
            "\n"
            "Prints one JSON object on a line for each event of a recording, with names and\n"
            "stacks resolved, and times in nanoseconds since the program started profiling.\n"
            "A FILE of - is standard input. From a pipe, early stacks may lack their symbols.\n"
            "\n"
            "Options:\n"
            "  -h, --help  Show this help\n"
            "\n"
            "Example:\n"
            "  zonecast dump game.zcast | jq -r 'select(.event == \"message\").text'\n",
    .short_options = ":h",
    .long_options = (const struct option[]){{"help", no_argument, NULL, 'h'}, {0}},
    .run = run,
};
