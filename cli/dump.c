#include "cli/capture.h"
#include "cli/source.h"

/* What an event's line has besides the fields that are its own. */
enum {
    TIME = 1,
    THREAD = 2,
    ZONE = 4,
    NAME = 8,
    TEXT = 16,
    DESCRIPTION = 32
};

static const struct {
    const char *name;
    unsigned fields;
} kinds[ZC_EV_KINDS] = {
    [ZC_EV_ZONE_BEGIN] = {"zone_begin", TIME | THREAD},
    [ZC_EV_ZONE_END] = {"zone_end", TIME | THREAD | ZONE},
    [ZC_EV_ZONE_TEXT] = {"zone_text", THREAD | ZONE | TEXT},
    [ZC_EV_ZONE_NAME] = {"zone_name", THREAD | ZONE | TEXT},
    [ZC_EV_ZONE_COLOR] = {"zone_color", THREAD | ZONE},
    [ZC_EV_ZONE_VALUE] = {"zone_value", THREAD | ZONE},
    [ZC_EV_MESSAGE] = {"message", TIME | THREAD | TEXT},
    [ZC_EV_THREAD_NAME] = {"thread_name", THREAD},
    [ZC_EV_THREAD_EXIT] = {"thread_exit", TIME | THREAD},
    [ZC_EV_FIBER_ENTER] = {"fiber_enter", TIME | THREAD},
    [ZC_EV_FIBER_LEAVE] = {"fiber_leave", TIME | THREAD},
    [ZC_EV_PLOT_INT] = {"plot", TIME | NAME},
    [ZC_EV_PLOT_FLOAT] = {"plot", TIME | NAME},
    [ZC_EV_PLOT_DOUBLE] = {"plot", TIME | NAME},
    [ZC_EV_PLOT_CONFIG] = {"plot_config", NAME},
    [ZC_EV_FRAME_MARK] = {"frame_mark", TIME},
    [ZC_EV_FRAME_START] = {"frame_start", TIME},
    [ZC_EV_FRAME_END] = {"frame_end", TIME},
    [ZC_EV_APP_INFO] = {"app_info", 0},
    [ZC_EV_REPAIR] = {"repair", TIME | DESCRIPTION},
    [ZC_EV_REPAIRS] = {"repairs", TIME},
    [ZC_EV_DROPS] = {"drops", TIME | DESCRIPTION},
    [ZC_EV_GAP] = {"gap", TIME | DESCRIPTION},
};

struct dump {
    struct capture capture;
    bool introduced;

    /* The current thread as it last was. The decoder has forgotten it at an exit or a leave. */
    struct zc_thread thread;
    struct json json;
};

static void open_line(struct json *json, const char *event)
{
    json_open(json, NULL, '{');
    json_string(json, "event", event);
}

static void introduce(struct dump *dump)
{
    if (dump->introduced)
        return;
    dump->introduced = true;
    open_line(&dump->json, "process");
    capture_write_process(&dump->capture, &dump->json);
    json_close(&dump->json, '}');
}

static void write_name(struct dump *dump, const char *key, uint32_t name)
{
    json_text(&dump->json, key, zc_names_string(dump->capture.decoder->names, name));
}

static void write_color(struct json *json, uint32_t color)
{
    char text[] = "#rrggbb";
    for (int i = 0; i < 6; i++)
        text[6 - i] = "0123456789abcdef"[color >> 4 * i & 15];
    if (color)
        json_string(json, "color", text);
}

/* Writes one of `words`, or a number from a later version that has no word yet. */
static void write_word(struct json *json, const char *key, const char *const words[], size_t count,
                       uint64_t number)
{
    if (number < count)
        json_string(json, key, words[number]);
    else
        json_uint(json, key, number);
}

static void write_thread(struct dump *dump)
{
    json_uint(&dump->json, "thread", dump->thread.id);
    if (dump->thread.name)
        write_name(dump, "thread_name", dump->thread.name);
    if (dump->thread.fiber)
        write_name(dump, "fiber", dump->thread.fiber->name);
}

static void write_depth(struct dump *dump, const struct zc_event *event)
{
    size_t open = zc_stack_depth(&dump->capture.decoder->state.track->stack);
    json_uint(&dump->json, "depth", open - (event->kind != ZC_EV_ZONE_END));
}

static void write_own_fields(struct dump *dump, const struct zc_event *event)
{
    static const char *const severities[] = {"trace", "debug", "info", "warning", "error", "fatal"};
    static const char *const formats[] = {"number", "bytes", "percent", "watts"};
    struct json *json = &dump->json;
    switch (event->kind) {
    case ZC_EV_ZONE_BEGIN:
        write_depth(dump, event);
        capture_write_location(&dump->capture, json, event->id);
        write_color(json, zc_names_location(dump->capture.decoder->names, event->id)->color);
        break;
    case ZC_EV_ZONE_COLOR:
        write_color(json, event->aux);
        break;
    case ZC_EV_ZONE_VALUE:
        json_uint(json, "value", event->value);
        break;
    case ZC_EV_MESSAGE:
        write_word(json, "severity", severities, ZC_COUNT(severities), event->id);
        write_color(json, event->aux);
        break;
    case ZC_EV_FIBER_ENTER:
        json_int(json, "group", (int32_t)event->aux);
        break;
    case ZC_EV_PLOT_INT:
    case ZC_EV_PLOT_FLOAT:
    case ZC_EV_PLOT_DOUBLE:
        write_plot_value(json, "value", event);
        break;
    case ZC_EV_PLOT_CONFIG:
        write_word(json, "format", formats, ZC_COUNT(formats), event->value & 0xff);
        json_bool(json, "step", event->value >> 8 & 0xff);
        json_bool(json, "fill", event->value >> 16 & 0xff);
        write_color(json, event->aux);
        break;
    case ZC_EV_FRAME_MARK:
    case ZC_EV_FRAME_START:
    case ZC_EV_FRAME_END:
        json_text(json, "name", capture_frame_set(&dump->capture, event->id));
        break;
    case ZC_EV_APP_INFO:
        write_name(dump, "text", event->id);
        break;
    case ZC_EV_REPAIRS:
    case ZC_EV_DROPS:
        json_uint(json, "total", event->value);
        break;
    case ZC_EV_GAP:
        json_uint(json, "missed", event->value);
        break;
    default:
        break;
    }
}

static void write_event(struct dump *dump, const struct zc_event *event)
{
    const struct zc_decoder *decoder = dump->capture.decoder;
    struct json *json = &dump->json;
    unsigned fields = kinds[event->kind].fields;

    open_line(json, kinds[event->kind].name);
    if (fields & TIME)
        json_int(json, "time", capture_time(&dump->capture, event->time));
    if (fields & THREAD)
        write_thread(dump);
    if (fields & ZONE) {
        write_depth(dump, event);
        json_text(json, "name", zc_names_label(decoder->names, event->id));
    }
    if (fields & NAME)
        write_name(dump, "name", event->id);
    write_own_fields(dump, event);
    if (fields & TEXT)
        json_text(json, "text", (struct zc_text){event->text, event->size});
    if (fields & DESCRIPTION)
        capture_write_description(&dump->capture, json, "text", event);
    if (event->kind != ZC_EV_GAP && (decoder->unwinding || decoder->follower.restoring))
        json_bool(json, "implied", true);
    json_close(json, '}');
}

static void take(void *context, const struct zc_event *event)
{
    struct dump *dump = context;
    const struct zc_thread *thread = dump->capture.decoder->state.thread;
    introduce(dump);
    capture_take(&dump->capture, event);
    if (thread && event->kind != ZC_EV_FIBER_LEAVE)
        dump->thread = *thread;
    if (kinds[event->kind].name)
        write_event(dump, event);
    if (event->kind == ZC_EV_FIBER_LEAVE)
        dump->thread.fiber = NULL;
}

/* So that a live stream's events come out as they arrive. */
static void after_read(void *context, uint64_t file_size)
{
    (void)file_size;
    json_flush(&((struct dump *)context)->json);
}

static int run(int argc, char **argv)
{
    while (next_option(&dump_command, argc, argv) != -1) {
    }
    const char *path = file_operand(&dump_command, argc, argv);

    struct dump dump = {0};
    struct source *source = source_new((struct zc_sink){take, &dump});
    dump.capture.decoder = source->decoder;
    source_load(source, path, after_read);

    introduce(&dump);
    open_line(&dump.json, "summary");
    capture_write_totals(&dump.capture, &dump.json);
    json_close(&dump.json, '}');
    json_flush(&dump.json);

    int status = source_verdict(source, path);
    source_free(source);
    return status;
}

const struct command dump_command = {
    .name = "dump",
    .summary = "Print every event of a recording as JSON",
    .help = "Usage: zonecast dump FILE\n"
            "\n"
            "Prints one JSON object on a line for each event of a recording, with names\n"
            "resolved and times in nanoseconds since the program started profiling.\n"
            "A FILE of - is standard input.\n"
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
