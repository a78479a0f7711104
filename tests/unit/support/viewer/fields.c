/* Fields, clocks and slots. */
#include "tests/unit/support/viewer/subject.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool demand(struct viewer *viewer, bool kept, const char *rule)
{
    if (!kept && !viewer->broken)
        viewer->broken = rule;
    return kept;
}

void transcribe(struct viewer *viewer, const char *format, ...)
{
    if (!viewer->transcribes)
        return;
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    bytes_append(&viewer->transcript, line, strlen(line));
    bytes_append(&viewer->transcript, "\n", 1);
}

const uint8_t *read_tail(struct viewer *viewer, size_t size)
{
    if (!demand(viewer, size <= (size_t)(viewer->end - viewer->at), "blocks hold whole records"))
        return NULL;
    viewer->at += size;
    return viewer->at - size;
}

uint64_t read_field(struct viewer *viewer, size_t size)
{
    uint64_t value = 0;
    const uint8_t *bytes = read_tail(viewer, size);
    if (bytes)
        memcpy(&value, bytes, size);
    return value;
}

uint64_t time_of_tick(struct viewer *viewer, uint64_t tick)
{
    uint64_t time = tick - viewer->origin;
    demand(viewer, time < 1ULL << 47, "times lie in the 39 hours after the origin");
    return time;
}

uint64_t time_of_delta(struct viewer *viewer, enum clock clock, uint64_t delta)
{
    return time_of_tick(viewer, viewer->clocks[clock] += delta);
}

void fill_slot(struct viewer *viewer, enum slot slot, size_t tail_size)
{
    const uint8_t *tail = read_tail(viewer, tail_size);
    demand(viewer, !viewer->slots[slot].full, "a full slot is not filled");
    viewer->slots[slot].full = true;
    viewer->slots[slot].content.size = 0;
    bytes_append(&viewer->slots[slot].content, tail, tail ? tail_size : 0);
}

const struct bytes *empty_slot(struct viewer *viewer, enum slot slot)
{
    demand(viewer, viewer->slots[slot].full, "an empty slot is not consumed");
    viewer->slots[slot].full = false;
    bytes_append(&viewer->slots[slot].content, "", 0);
    return &viewer->slots[slot].content;
}

uint64_t hash_bytes(const uint8_t *bytes, size_t size)
{
    uint64_t hash = size + 1;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * 0x100000001b3U;
    return hash;
}
