#include "cli/top/screen.h"

#include "cli/top/panes.h"
#include "cli/top/terminal.h"

#include <curses.h>
#include <inttypes.h>

enum {
    HEADER_LINES = 2,
    FOOTER_LINES = 1,
    CLOCK_COLUMNS_MIN = 40
};

static void draw_header(const struct view *view, const char *address, const char *state)
{
    const struct zc_process *process = &view->decoder->process;
    uint64_t seconds = view->age / 1000000000;
    struct shown right = show(" %s  %" PRIu64 ":%02" PRIu64 ":%02" PRIu64 " ", state,
                              seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (COLS < CLOCK_COLUMNS_MIN)
        right = show(" %s ", state);
    int room = COLS - (int)columns_of(right.text);
    put_left(
        0, 0, room, STYLE_BAR,
        show(" %s (pid %u) at %s", show_text(zc_text_of(process->name)).text, process->pid, address)
            .text);
    put_left(0, room > 0 ? room : 0, COLS, STYLE_BAR, right.text);

    /* Losses come first, so that no screen is too narrow for them. */
    int width = (int)columns_of(view->faults.text);
    put_left(1, 1, width, view->has_losses ? STYLE_ERROR : STYLE_PLAIN, view->faults.text);
    put_left(1, 1 + width, COLS, STYLE_PLAIN,
             show("; %s events/s on %s", show_number(view->event_rate).text,
                  show_counted(view->threads, "thread").text)
                 .text);
}

static void draw_footer(const struct controls *controls)
{
    static const char *const hints[] = {"q quit",    "/ filter", "s sort",    "p pause", "Tab pane",
                                        "↑↓ scroll", "z zoom",   "r reverse", "c clear"};
    int x = 0;
    if (controls->edits_filter || *controls->filter) {
        struct shown filter = show(" Filter: %s%s ", show_text(zc_text_of(controls->filter)).text,
                                   controls->edits_filter ? "_" : "");
        x = (int)columns_of(filter.text);
        put_left(LINES - 1, 0, x, STYLE_CHOSEN, filter.text);
    }
    if (controls->edits_filter) {
        put_left(LINES - 1, x + 1, COLS, STYLE_FAINT, "Enter keeps it  Esc removes it");
        return;
    }
    for (size_t i = 0; i < ZC_COUNT(hints); i++) {
        int width = (int)columns_of(hints[i]);
        if (x + 1 + width > COLS)
            break;
        put_left(LINES - 1, x + 1, width, STYLE_FAINT, hints[i]);
        x += width + 2;
    }
}

/*
 * Gives each pane its lines, heading included. They take turns, the focus first, until each has all
 * that it can use; zones take three for the others' one.
 */
static void share_lines(const struct view *view, const struct controls *controls, size_t left,
                        size_t lines[PANES])
{
    for (size_t before = 0; left != before;) {
        before = left;
        for (size_t turn = 0; turn < (controls->zoomed ? 1 : PANES); turn++) {
            enum pane pane = turn ? (turn <= controls->focus ? turn - 1 : turn) : controls->focus;
            size_t wanted = pane_is_shown(view, pane) ? 1 + view_count(view, pane) : 0;
            size_t helping = pane == PANE_ZONES ? 3 : 1;
            size_t more = zc_min(zc_min(helping + !lines[pane], wanted - lines[pane]), left);
            if (lines[pane] + more >= zc_min(wanted, 2)) {
                lines[pane] += more;
                left -= more;
            }
        }
    }

    /* The other panes stay at the bottom as zones come. */
    lines[controls->zoomed ? controls->focus : PANE_ZONES] += left;
}

static void draw_panes(const struct view *view, struct controls *controls)
{
    size_t lines[PANES] = {0};
    int y = HEADER_LINES;
    if (!pane_is_shown(view, controls->focus))
        controls->focus = PANE_ZONES;
    share_lines(view, controls, (size_t)(LINES - HEADER_LINES - FOOTER_LINES), lines);
    for (enum pane pane = 0; pane < PANES; y += (int)lines[pane++]) {
        if (!lines[pane])
            continue;
        size_t count = zc_min(lines[pane] - 1, view_count(view, pane));
        size_t hidden = view_count(view, pane) - count;
        size_t scrolled = controls->scroll[pane] = zc_min(controls->scroll[pane], hidden);
        if (pane == controls->focus)
            controls->page = count;
        size_t first = pane == PANE_MESSAGES ? hidden - scrolled : scrolled;
        draw_pane(view, controls, (struct area){pane, y, COLS, first, count});
    }
}

void draw_screen(const struct view *view, struct controls *controls, const char *address,
                 const char *state)
{
    erase();
    draw_header(view, address, state);
    if (LINES > HEADER_LINES + FOOTER_LINES) {
        draw_panes(view, controls);
        draw_footer(controls);
    }
    refresh();
}
