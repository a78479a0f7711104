/* Queries and their answers. */
#include "tests/unit/support/viewer/subject.h"

#include <string.h>

enum {
    STATIC_LOCATIONS_MAX = 32765
};

struct question {
    bool seen;
    size_t unanswered;
};

static struct question *question_about(struct viewer *viewer, enum query type, uint64_t key)
{
    return table_get(&viewer->questions[type], key, sizeof(struct question));
}

void viewer_ask(struct viewer *viewer, enum query type, uint64_t key)
{
    uint8_t query[13] = {(uint8_t)type};
    memcpy(query + 1, &key, sizeof key);
    bytes_append(&viewer->queries, query, sizeof query);
    if (type == QUERY_TERMINATE || type == QUERY_DISCONNECT)
        return;
    if (type == QUERY_LOCATION)
        bytes_append(&viewer->locations_asked, &key, sizeof key);
    if (type == QUERY_TRANSFER || type == QUERY_TRANSFER_PART)
        type = QUERY_PARAMETER; /* One record answers all three. */
    bool echoed = type != QUERY_PARAMETER && type != QUERY_SYMBOL_CODE && type != QUERY_SOURCE_CODE;
    question_about(viewer, type, echoed ? key : 0)->unanswered++;
    viewer->unanswered++;
    viewer->frame_names_unanswered += type == QUERY_FRAME_SET;
}

void ask_once(struct viewer *viewer, enum query type, uint64_t key)
{
    demand(viewer, key || type == QUERY_FIBER, "handles and thread ids are not 0");
    struct question *question = question_about(viewer, type, key);
    if (!question->seen && !viewer->scripted)
        viewer_ask(viewer, type, key);
    question->seen = true;
}

void use_location(struct viewer *viewer, uint64_t handle)
{
    ask_once(viewer, QUERY_LOCATION, handle);
    demand(viewer, handle != UINT64_MAX, "a location's handle is not all ones");
    demand(viewer, viewer->questions[QUERY_LOCATION].count <= STATIC_LOCATIONS_MAX,
           "there are at most 32765 static locations");
}

void take_answer(struct viewer *viewer, enum query type, uint64_t key)
{
    struct question *question = question_about(viewer, type, key);
    if (!demand(viewer, question->unanswered, "no answer is unasked or repeated"))
        return;
    question->unanswered--;
    viewer->unanswered--;
    viewer->frame_names_unanswered -= type == QUERY_FRAME_SET;
}

static void read_name(struct viewer *viewer, int type)
{
    static const char *const words[] = {[QUERY_STRING] = "string",
                                        [QUERY_THREAD] = "thread",
                                        [QUERY_PLOT] = "plot",
                                        [QUERY_FRAME_SET] = "frames",
                                        [QUERY_FIBER] = "fiber"};
    uint64_t key = read_field(viewer, 8);
    size_t size = read_field(viewer, 2);
    const uint8_t *text = read_tail(viewer, size);
    if (!text)
        return;
    take_answer(viewer, (enum query)type, key);
    transcribe(viewer, "%s %" PRIu64 " is \"%.*s\"", words[type], key, (int)size, text);
    if (type == QUERY_THREAD || type == QUERY_FIBER || viewer->scripted)
        return;

    uint64_t hash = hash_bytes(text, size);
    uint64_t *known = table_get(&viewer->texts, key, sizeof *known);
    demand(viewer, !*known || *known == hash, "one handle does not stand for two texts");
    *known = hash;
    demand(viewer, type != QUERY_FRAME_SET || size != 5 || memcmp(text, "Frame", 5) != 0,
           "no named frame set is called Frame");
}

static void read_location(struct viewer *viewer, int form)
{
    (void)form;
    uint64_t key;
    if (!demand(viewer, viewer->locations_asked.size, "no answer is unasked or repeated"))
        return;
    memcpy(&key, viewer->locations_asked.data, sizeof key);
    bytes_drop_front(&viewer->locations_asked, sizeof key);
    take_answer(viewer, QUERY_LOCATION, key);

    uint64_t name = read_field(viewer, 8);
    uint64_t function = read_field(viewer, 8);
    uint64_t file = read_field(viewer, 8);
    uint64_t line = read_field(viewer, 4);
    uint64_t color = read_field(viewer, 3);
    if (name)
        ask_once(viewer, QUERY_STRING, name);
    ask_once(viewer, QUERY_STRING, function);
    ask_once(viewer, QUERY_STRING, file);
    transcribe(viewer,
               "location %" PRIu64 " is %" PRIu64 " in %" PRIu64 " at %" PRIu64 ":%" PRIu64
               " #%06" PRIx64,
               key, name, function, file, line, color);
}

/* Of the three answers about a scheduled thread, the name of its process is the last. */
static void read_external(struct viewer *viewer, int part)
{
    uint64_t key = read_field(viewer, 8);
    read_tail(viewer, part ? read_field(viewer, 2) : 8);
    if (part == 2)
        take_answer(viewer, QUERY_EXTERNAL_NAME, key);
}

static const struct record records[] = {
    {{83, 85, 86, 99}, read_external, 0},               /* TidToPid */
    {{109, 111, 113, 128}, read_external, 1},           /* ExternalThreadName */
    {{108, 110, 112, 127}, read_external, 2},           /* ExternalName */
    {{71, 73, 74, 87}, read_location, 0},               /* SourceLocation */
    {{100, 102, 104, 119}, read_name, QUERY_STRING},    /* StringData */
    {{101, 103, 105, 120}, read_name, QUERY_THREAD},    /* ThreadName */
    {{102, 104, 106, 121}, read_name, QUERY_PLOT},      /* PlotName */
    {{106, 108, 110, 125}, read_name, QUERY_FRAME_SET}, /* FrameName */
    {{112, 114, 116, 131}, read_name, QUERY_FIBER},     /* FiberName */
    {.read = NULL},
};

static void release(struct viewer *viewer)
{
    for (int type = 0; type < QUERY_TYPES; type++)
        table_free(&viewer->questions[type], NULL);
    table_free(&viewer->texts, NULL);
    bytes_free(&viewer->locations_asked);
}

const struct subject names_subject = {records, release};
