#include "cli/top/controls.h"

#include <curses.h>
#include <stdint.h>

enum {
    ESCAPE = 27,
    DELETE = 127,
    CONTROL_L = 'L' - '@',
    CONTROL_U = 'U' - '@',
    ALL_THE_WAY = 1 << 30
};

static bool is_enter(int key)
{
    return key == '\n' || key == '\r' || key == KEY_ENTER;
}

static void edit_filter(struct controls *controls, int key)
{
    char *filter = controls->filter;
    size_t size = strlen(filter);
    if (key == ESCAPE || key == CONTROL_U) {
        size = 0;
    } else if (key == KEY_BACKSPACE || key == DELETE || key == '\b') {
        while (size && (filter[--size] & 0xc0) == 0x80) /* The later bytes of a character. */
            continue;
    } else if (key >= ' ' && key <= UINT8_MAX && size + 1 < sizeof controls->filter) {
        filter[size++] = (char)key;
    }
    filter[size] = '\0';
    controls->edits_filter = key != ESCAPE && !is_enter(key);
    memset(controls->scroll, 0, sizeof controls->scroll);
}

static void sort_by_next(struct controls *controls, int step)
{
    controls->order = (struct order){(controls->order.column + step) % ZONE_COLUMNS, false};
    controls->scroll[PANE_ZONES] = 0;
}

static void move_focus(struct controls *controls, const struct view *view, int step)
{
    do
        controls->focus = (controls->focus + step) % PANES;
    while (!pane_is_shown(view, controls->focus));
}

static void scroll_down(struct controls *controls, int64_t rows)
{
    size_t *place = &controls->scroll[controls->focus];
    int64_t moved = (int64_t)*place + (controls->focus == PANE_MESSAGES ? -rows : rows);
    *place = moved > 0 ? zc_min((size_t)moved, ALL_THE_WAY) : 0;
}

static int64_t rows_for(const struct controls *controls, int key)
{
    switch (key) {
    case KEY_DOWN:
    case 'j':
        return 1;
    case KEY_UP:
    case 'k':
        return -1;
    case KEY_NPAGE:
        return (int64_t)controls->page;
    case KEY_PPAGE:
        return -(int64_t)controls->page;
    case KEY_END:
        return ALL_THE_WAY;
    case KEY_HOME:
        return -ALL_THE_WAY;
    default:
        return 0;
    }
}

enum action controls_press(struct controls *controls, const struct view *view, int key)
{
    if (controls->edits_filter || key == ESCAPE)
        edit_filter(controls, key);
    else if (key == 'q')
        return ACTION_QUIT;
    else if (key == 'c')
        return ACTION_CLEAR;
    else if (key == '/')
        controls->edits_filter = true;
    else if (key == ' ' || key == 'p')
        controls->paused = !controls->paused;
    else if (key == 's' || key == '>' || key == KEY_RIGHT)
        sort_by_next(controls, 1);
    else if (key == '<' || key == KEY_LEFT)
        sort_by_next(controls, ZONE_COLUMNS - 1);
    else if (key == 'r')
        controls->order.reversed = !controls->order.reversed;
    else if (key == '\t' || key == KEY_BTAB)
        move_focus(controls, view, key == '\t' ? 1 : PANES - 1);
    else if (key == 'z' || is_enter(key))
        controls->zoomed = !controls->zoomed;
    else if (key == CONTROL_L)
        clearok(curscr, true);
    else
        scroll_down(controls, rows_for(controls, key));
    return ACTION_NONE;
}
