#include "formats/sorter.h"

#include "formats/scratch.h"
#include "protocol/bytes.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    RUN_MAX = 64 << 20,
    WINDOW = 128 << 10 /* What is read of a run at a time. It holds any entry. */
};

/* A sorted stretch of the file. The runs are a heap, by their next entries. */
struct run {
    off_t next;
    off_t end;
    struct zc_buffer window;
    size_t at;
};

static size_t size_of(const struct zc_sorted *entry)
{
    return sizeof *entry + ((size_t)entry->event.size + 7) / 8 * 8;
}

static struct zc_sorted *entry_at(const struct zc_buffer *buffer, size_t offset)
{
    return (struct zc_sorted *)(buffer->data + offset);
}

static bool precedes(const struct zc_sorted *a, const struct zc_sorted *b)
{
    if (a->event.time != b->event.time)
        return a->event.time < b->event.time;
    return a->length != b->length ? a->length > b->length : a->number < b->number;
}

/* ---- In memory ------------------------------------------------------------------------------ */

static size_t count_of(const struct zc_sorter *sorter)
{
    return sorter->order.size / sizeof(uint32_t);
}

static struct zc_sorted *nth(const struct zc_sorter *sorter, size_t index)
{
    return entry_at(&sorter->entries, ((const uint32_t *)sorter->order.data)[index]);
}

static int compare(const void *a, const void *b, void *entries)
{
    return precedes(entry_at(entries, zc_load32(b)), entry_at(entries, zc_load32(a))) ? 1 : -1;
}

static void sort(struct zc_sorter *sorter)
{
    if (sorter->unsorted)
        qsort_r(sorter->order.data, count_of(sorter), sizeof(uint32_t), compare, &sorter->entries);
    sorter->unsorted = false;
}

static void write_run(struct zc_sorter *sorter)
{
    if (!sorter->file && !(sorter->file = zc_scratch_file())) {
        sorter->error = errno;
        return;
    }
    sort(sorter);
    struct run run = {.next = ftello(sorter->file)};
    for (size_t i = 0; i < count_of(sorter); i++)
        fwrite_unlocked(nth(sorter, i), 1, size_of(nth(sorter, i)), sorter->file);
    run.end = run.next + (off_t)sorter->entries.size;
    if (fflush(sorter->file) != 0 || ferror(sorter->file))
        sorter->error = errno;
    else if (!zc_buffer_append(&sorter->runs, &run, sizeof run))
        sorter->error = ENOMEM;
    sorter->entries.size = sorter->order.size = 0;
}

void zc_sorter_add(struct zc_sorter *sorter, const struct zc_sorted *entry)
{
    if (!sorter->error && sorter->entries.size >= (sorter->run_max ? sorter->run_max : RUN_MAX))
        write_run(sorter);
    if (sorter->error)
        return;
    sorter->unsorted |= count_of(sorter) && precedes(entry, nth(sorter, count_of(sorter) - 1));
    uint32_t offset = (uint32_t)sorter->entries.size;
    uint8_t *room = zc_buffer_reserve(&sorter->entries, size_of(entry));
    if (!room || !zc_buffer_append(&sorter->order, &offset, sizeof offset)) {
        sorter->error = ENOMEM;
        return;
    }
    zc_copy(zc_put(room, entry, sizeof *entry), entry->event.text, entry->event.size);
    sorter->entries.size += size_of(entry);
}

/* ---- Merging runs --------------------------------------------------------------------------- */

static const struct zc_sorted *head_of(const struct run *run)
{
    return entry_at(&run->window, run->at);
}

/* Has the run's next entry whole in its window. Returns false at its end. */
static bool load(struct zc_sorter *sorter, struct run *run)
{
    size_t held = run->window.size - run->at;
    if (held >= sizeof(struct zc_sorted) && held >= size_of(head_of(run)))
        return true;
    run->next -= (off_t)held;
    run->window.size = run->at = 0;
    size_t size = zc_min(WINDOW, (size_t)(run->end - run->next));
    if (!size)
        return false;
    uint8_t *room = zc_buffer_reserve(&run->window, size);
    if (!room || pread(fileno(sorter->file), room, size, run->next) != (ssize_t)size) {
        sorter->error = room ? EIO : ENOMEM;
        return false;
    }
    run->window.size = size;
    run->next += (off_t)size;
    return true;
}

static void sift_down(struct run *runs, size_t count, size_t i)
{
    for (size_t child; (child = 2 * i + 1) < count; i = child) {
        child += child + 1 < count && precedes(head_of(&runs[child + 1]), head_of(&runs[child]));
        if (!precedes(head_of(&runs[child]), head_of(&runs[i])))
            break;
        struct run moved = runs[i];
        runs[i] = runs[child];
        runs[child] = moved;
    }
}

static struct zc_sorted *next_of_runs(struct zc_sorter *sorter)
{
    struct run *runs = (struct run *)sorter->runs.data;
    size_t count = sorter->runs.size / sizeof *runs;
    if (!sorter->taken++) {
        for (size_t i = count; i-- > 0 && load(sorter, &runs[i]);)
            sift_down(runs, count, i);
    } else if (count) {
        runs->at += size_of(head_of(runs));
        if (!load(sorter, runs)) {
            zc_buffer_free(&runs->window);
            *runs = runs[--count];
            sorter->runs.size -= sizeof *runs;
        }
        sift_down(runs, count, 0);
    }
    return count && !sorter->error ? entry_at(&runs->window, runs->at) : NULL;
}

const struct zc_sorted *zc_sorter_next(struct zc_sorter *sorter)
{
    if (!sorter->closed && !sorter->error)
        (sorter->file ? write_run : sort)(sorter);
    sorter->closed = true;
    if (sorter->error)
        return NULL;

    struct zc_sorted *entry = NULL;
    if (sorter->file)
        entry = next_of_runs(sorter);
    else if (sorter->taken < count_of(sorter))
        entry = nth(sorter, sorter->taken++);
    if (entry)
        entry->event.text = (const char *)(entry + 1);
    return entry;
}

void zc_sorter_free(struct zc_sorter *sorter)
{
    for (size_t at = 0; at < sorter->runs.size; at += sizeof(struct run))
        zc_buffer_free(&((struct run *)(sorter->runs.data + at))->window);
    zc_buffer_free(&sorter->runs);
    zc_buffer_free(&sorter->entries);
    zc_buffer_free(&sorter->order);
    if (sorter->file)
        fclose(sorter->file);
    *sorter = (struct zc_sorter){.error = sorter->error};
}
