/* The welcome, blocks, and the end of a connection. */
#include "tests/unit/support/require.h"
#include "tests/unit/support/viewer/subject.h"

#include <lz4.h>
#include <string.h>

enum {
    WELCOME_SIZE = 1170,
    ON_DEMAND_SIZE = 16,
    DECODED_MAX = 262144,
    ENCODED_MAX = 263188,
    WINDOW = 65535
};

static const uint32_t protocols[] = {69, 74, 76, 82};

static void read_string(struct viewer *viewer, int slot)
{
    fill_slot(viewer, (enum slot)slot, read_field(viewer, 2) + (viewer->protocol == 82 ? 256 : 0));
}

static void read_short_string(struct viewer *viewer, int slot)
{
    fill_slot(viewer, (enum slot)slot, read_field(viewer, 1));
}

static void read_signal(struct viewer *viewer, int terminates)
{
    if (terminates)
        transcribe(viewer, "terminate");
    viewer->terminated |= terminates;
}

static const struct record stream_records[] = {
    {{96, 98, 99, 112}, read_string, SLOT_STRING},              /* SingleStringData */
    {{97, 99, 100, 113}, read_string, SLOT_SECOND_STRING},      /* SecondStringData */
    {{NO, NO, NO, 114}, read_short_string, SLOT_STRING},        /* SingleStringData8 */
    {{NO, NO, NO, 115}, read_short_string, SLOT_SECOND_STRING}, /* SecondStringData8 */
    {{57, 59, 60, 73}, read_signal, true},                      /* Terminate */
    {{58, 60, 61, 74}, read_signal, false},                     /* KeepAlive */
    {.read = NULL},
};

static void release_stream(struct viewer *viewer)
{
    bytes_free(&viewer->queries);
    bytes_free(&viewer->transcript);
    bytes_free(&viewer->decoded);
    for (int slot = 0; slot < SLOTS; slot++)
        bytes_free(&viewer->slots[slot].content);
}

static const struct subject stream_subject = {stream_records, release_stream};

static const struct subject *const subjects[] = {
    &tracks_subject, &stream_subject, &series_subject, &names_subject,  &stacks_subject,
    &memory_subject, &locks_subject,  &gpus_subject,   &extras_subject, NULL,
};

struct viewer *viewer_new(uint32_t protocol)
{
    struct viewer *viewer = calloc(1, sizeof *viewer);
    REQUIRE(viewer);
    viewer->protocol = protocol;
    viewer->column = (protocol > 69) + (protocol > 74) + (protocol > 76);
    return viewer;
}

void viewer_free(struct viewer *viewer)
{
    for (size_t i = 0; viewer && subjects[i]; i++) {
        if (subjects[i]->release)
            subjects[i]->release(viewer);
    }
    free(viewer);
}

static uint64_t load64(const uint8_t *bytes)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static size_t read_welcome(struct viewer *viewer, const uint8_t *bytes, size_t size)
{
    /* Before protocol 76 there is one more field, after the three at the start. */
    size_t extra = viewer->protocol < 76 ? 8 : 0;
    if (size < WELCOME_SIZE + extra)
        return 0;
    const uint8_t *start = bytes;
    bytes += extra;
    viewer->on_demand = bytes[64] & 1;
    viewer->forgives_frees = bytes[64] & 3;
    size_t whole = WELCOME_SIZE + extra + (viewer->on_demand ? ON_DEMAND_SIZE : 0);
    if (size < whole)
        return 0;

    const uint64_t one = 0x3ff0000000000000; /* As a double. */
    demand(viewer, viewer->protocol == protocols[viewer->column], "the model has the protocol");
    demand(viewer, load64(start) == one, "a tick is 1 ns, as the model assumes");
    demand(viewer, memchr(bytes + 82, 0, 64) && memchr(bytes + 146, 0, 1024),
           "the welcome's texts have a NUL");
    viewer->origin = load64(start + 8);
    viewer->first_frame = time_of_tick(viewer, load64(start + 16));
    demand(viewer, viewer->first_frame > 0, "init end is after the origin");
    if (viewer->on_demand) {
        uint64_t connected = time_of_tick(viewer, load64(bytes + WELCOME_SIZE + 8));
        demand(viewer, connected >= viewer->first_frame, "the connection is not before init end");
        viewer->frames_before = load64(bytes + WELCOME_SIZE);
        viewer->first_frame = connected;
    }
    transcribe(viewer, "welcome %.64s, pid %" PRIu64 ", cpu %u, started %" PRIu64, bytes + 82,
               load64(bytes + 48), bytes[65], load64(bytes + 32));
    viewer->welcomed = true;
    return whole;
}

static const struct record *find_record(int column, int id)
{
    for (size_t i = 0; subjects[i]; i++) {
        for (const struct record *record = subjects[i]->records; record->read; record++) {
            if (id == record->ids[column])
                return record;
        }
    }
    return NULL;
}

/* Like the viewer, this does not wait for the names of frame sets. */
static void consider_leaving(struct viewer *viewer)
{
    bool waits = viewer->open_zones || viewer->unanswered > viewer->frame_names_unanswered;
    for (int slot = 0; slot < SLOTS; slot++)
        waits |= viewer->slots[slot].full;
    if (!viewer->terminated || waits || viewer->scripted)
        return;
    demand(viewer, !viewer->frame_names_unanswered, "frame sets are named before the end");
    viewer_ask(viewer, QUERY_TERMINATE, 0);
    viewer->left = true;
}

static void read_block(struct viewer *viewer, const uint8_t *bytes, size_t size)
{
    static char block[DECODED_MAX];
    struct bytes *history = &viewer->decoded;
    if (history->size > 4 * WINDOW)
        bytes_drop_front(history, history->size - WINDOW);
    int decoded = LZ4_decompress_safe_usingDict((const char *)bytes, block, (int)size, DECODED_MAX,
                                                (const char *)history->data, (int)history->size);
    if (!demand(viewer, decoded >= 0, "blocks are valid LZ4, within the size limit"))
        return;
    bytes_append(history, block, (size_t)decoded);
    viewer->end = history->data + history->size;
    viewer->at = viewer->end - decoded;

    while (viewer->at < viewer->end && !viewer->broken) {
        const struct record *record = find_record(viewer->column, *viewer->at++);
        demand(viewer, record != NULL, "the model has each record that is sent");
        if (record)
            record->read(viewer, record->form);
    }
    demand(viewer, !viewer->frames_due, "an answer about an address lies in one block");
    consider_leaving(viewer);
}

size_t viewer_read(struct viewer *viewer, const uint8_t *bytes, size_t size)
{
    size_t at = viewer->welcomed ? 0 : read_welcome(viewer, bytes, size);
    uint32_t length;
    while (viewer->welcomed && !viewer->broken && !viewer->left && size - at >= sizeof length) {
        memcpy(&length, bytes + at, sizeof length);
        if (!demand(viewer, length <= ENCODED_MAX, "encoded blocks are within the size limit") ||
            size - at - sizeof length < length)
            break;
        read_block(viewer, bytes + at + sizeof length, length);
        at += sizeof length + length;
    }
    return at;
}
