#include "cli/record/recording.h"

struct shown recording_show_program(const struct recording *recording)
{
    return show_text(zc_text_of(recording->capture.decoder->process.name));
}

struct shown recording_show_amount(const struct recording *recording)
{
    const struct capture *capture = &recording->capture;
    return show("%s, %s, %s; %s", show_duration((double)capture_duration(capture)).text,
                show_counted(capture_events(capture), "event").text,
                show_bytes((double)recording->output.size).text, capture_show_faults(capture).text);
}

static void take(void *context, const struct zc_event *event)
{
    struct capture *capture = &((struct recording *)context)->capture;
    capture_take(capture, event);
    labels_forget(&capture->labels, event);
}

static void on_received(void *context, const uint8_t *frames, size_t size)
{
    struct recording *recording = context;
    struct output *output = &recording->output;
    if (!output->name && !recording->discards)
        recording->failed = !recording->opening(recording);
    if (output->name)
        recording->failed = !output_write(output, frames, size);
    if (!output->kept && output->size > ZC_RECORDING_HEADER_SIZE) {
        recording->failed = !output_keep(output);
        recording->started(recording);
    }
    if (recording->failed)
        link_close(&recording->link);
}

void recording_init(struct recording *recording, struct ev_loop *loop,
                    void (*closed)(void *recording))
{
    struct source *source = source_new((struct zc_sink){take, recording});
    recording->capture.decoder = source->decoder;
    recording->link =
        (struct link){.loop = loop, .source = source, .received = on_received, .closed = closed};
}

static struct shown show_early_end(const struct recording *recording, const char *death)
{
    struct shown program = recording_show_program(recording);
    if (recording->link.outcome == LINK_SILENT)
        return show("%s did not answer the request to finish", program.text);
    if (recording->link.outcome != LINK_LOST)
        return show("stopped before the orderly end");
    return death ? show("%s", death) : show("%s died, or the connection broke", program.text);
}

bool recording_conclude(struct recording *recording, const char *death)
{
    const struct link *link = &recording->link;
    struct output *output = &recording->output;
    bool closed = !output->name || output_close(output);
    if (output->kept && link->outcome != LINK_COMPLETE)
        say("%s; the recording is valid, but lacks the last moments",
            show_early_end(recording, death).text);
    if (output->kept)
        say("wrote %s: %s", output->name, recording_show_amount(recording).text);
    else if (link->outcome == LINK_LOST && !recording->discards)
        say("%s closed the connection before it sent anything", link->name);
    labels_free(&recording->capture.labels);
    source_free(link->source);
    return output->kept && closed && !recording->failed && link->outcome != LINK_FAILED;
}
