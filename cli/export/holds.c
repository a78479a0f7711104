/* Waits for locks and holds of them, as slices on lanes of their threads. */
#include "cli/export/walk.h"

/* A wait, or a hold. */
struct stay {
    struct track *thread;
    uint64_t since;
    uint32_t mark; /* A location. */
    uint32_t depth;
    bool is_wait;
    bool is_shared;
};

struct lock {
    struct zc_buffer stays;
    struct zc_caption *captions[2]; /* By `is_wait`. */
    uint32_t location;
    uint32_t name;
};

static struct stay *stays_end(const struct lock *lock)
{
    return lock->stays.size ? (struct stay *)(lock->stays.data + lock->stays.size)
                            : (struct stay *)lock->stays.data;
}

/* Any thread may release an exclusive hold. */
static struct stay *find_stay(const struct lock *lock, struct stay like)
{
    for (struct stay *stay = (struct stay *)lock->stays.data; stay != stays_end(lock); stay++) {
        if (stay->is_wait == like.is_wait && stay->is_shared == like.is_shared &&
            (stay->thread == like.thread || !(like.is_wait || like.is_shared)))
            return stay;
    }
    return NULL;
}

static struct zc_caption *caption_of(struct walk *walk, struct lock *lock, bool is_wait)
{
    if (!lock->captions[is_wait]) {
        struct zc_caption caption = *walk_caption(walk, lock->location);
        if (lock->name)
            caption.name = &walk_term(walk, lock->name)->term;
        if (is_wait)
            caption.name = &board_print(walk->board, "%s (wait)", caption.name->text.data)->term;
        caption.category = &walk->board->words[is_wait ? WORD_LOCK_WAIT : WORD_LOCK_HOLD]->term;
        lock->captions[is_wait] = board_caption(walk->board, caption);
    }
    return lock->captions[is_wait];
}

static void end_stay(struct walk *walk, struct lock *lock, struct stay *stay, uint64_t time)
{
    struct board *board = walk->board;
    if (stay->is_shared)
        board_add(board, board->words[WORD_SHARED], ZC_ARGUMENT_BOOL, true);
    const struct zc_caption *mark = stay->mark ? walk_caption(walk, stay->mark) : NULL;
    if (mark && mark->file)
        board_add_term(board, board->words[WORD_MARK],
                       board_print(board, "%s:%u", mark->file->text.data, (unsigned)mark->line));
    walk_add_unfinished(walk);
    lanes_write(walk, lanes_of(walk, stay->thread, LANES_OF_LOCKS),
                caption_of(walk, lock, stay->is_wait), stay->since, time);
    *stay = stays_end(lock)[-1];
    lock->stays.size -= sizeof *stay;
}

static void end_all(struct walk *walk, struct lock *lock, uint64_t time)
{
    while (lock->stays.size)
        end_stay(walk, lock, stays_end(lock) - 1, time);
    zc_buffer_free(&lock->stays);
}

static void start_stay(struct lock *lock, struct stay stay)
{
    struct stay *same = find_stay(lock, stay);
    if (same) {
        same->depth++;
        return;
    }
    *(struct stay *)allocated(zc_buffer_reserve(&lock->stays, sizeof stay)) = stay;
    lock->stays.size += sizeof stay;
}

static void take_step(struct walk *walk, struct lock *lock, const struct zc_event *event)
{
    bool is_shared = event->kind >= ZC_EV_LOCK_WAIT_SHARED;
    unsigned kind = event->kind - (is_shared ? ZC_EV_LOCK_WAIT_SHARED - ZC_EV_LOCK_WAIT : 0);
    struct stay hold = {walk->thread, event->time, .depth = 1, .is_shared = is_shared};
    struct stay wait = hold;
    wait.is_wait = true;

    struct stay *ended = find_stay(lock, kind == ZC_EV_LOCK_RELEASE ? hold : wait);
    if (ended && kind != ZC_EV_LOCK_WAIT && (ended->is_wait || !--ended->depth))
        end_stay(walk, lock, ended, event->time);
    if (kind != ZC_EV_LOCK_RELEASE)
        start_stay(lock, kind == ZC_EV_LOCK_WAIT ? wait : hold);
}

void holds_take(struct walk *walk, const struct zc_event *event)
{
    struct lock *lock = allocated(zc_map_get(&walk->locks, event->value, sizeof *lock));
    if (lock->location != event->id || event->kind == ZC_EV_LOCK_NAME)
        lock->captions[0] = lock->captions[1] = NULL;
    lock->location = event->id;
    if (event->kind == ZC_EV_LOCK_NAME) {
        lock->name = event->aux;
    } else if (event->kind == ZC_EV_LOCK_DESTROY) {
        end_all(walk, lock, event->time);
        zc_map_remove(&walk->locks, event->value);
    } else if (event->kind == ZC_EV_LOCK_MARK) {
        for (struct stay *stay = (struct stay *)lock->stays.data; stay != stays_end(lock); stay++)
            stay->mark = stay->thread == walk->thread ? event->aux : stay->mark;
    } else {
        take_step(walk, lock, event);
    }
}

void holds_cut(struct walk *walk, uint64_t time)
{
    ZC_MAP_FOR_EACH (slot, &walk->locks)
        end_all(walk, slot->object, time);
    zc_map_free(&walk->locks);
}
