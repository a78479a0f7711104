#include "protocol/marks.h"

enum {
    SPAN = 256,
    PER_BYTE = 4
};

static unsigned mark_in(const uint8_t *span, uint64_t address)
{
    return span[address % SPAN / PER_BYTE] >> (address % PER_BYTE * 2) & 3;
}

unsigned zc_mark_of(const struct zc_marks *marks, uint64_t address)
{
    const uint8_t *span = zc_map_find(&marks->spans, address / SPAN);
    return span ? mark_in(span, address) : 0;
}

bool zc_marks_raise(struct zc_marks *marks, uint64_t address, size_t size, unsigned mark)
{
    for (uint8_t *span = NULL; size; size--, address++) {
        if (!span || address % SPAN == 0)
            span = zc_map_get(&marks->spans, address / SPAN, SPAN / PER_BYTE);
        if (!span)
            return false;
        unsigned old = mark_in(span, address);
        if (old < mark)
            span[address % SPAN / PER_BYTE] ^= (old ^ mark) << (address % PER_BYTE * 2);
    }
    return true;
}

void zc_marks_free(struct zc_marks *marks)
{
    zc_map_free(&marks->spans);
}
