/* What the user has chosen to see, and the keys that change it. */
#ifndef ZC_CLI_TOP_CONTROLS_H
#define ZC_CLI_TOP_CONTROLS_H

#include "cli/top/view.h"

/* All zeros, with order.column set, is the start. */
struct controls {
    struct order order;
    char filter[128];
    bool edits_filter;
    bool paused;

    enum pane focus;
    bool zoomed; /* The focus has the whole screen. */

    /* Drawing keeps these within what there is. Messages scroll from the newest. */
    size_t scroll[PANES];
    size_t page; /* The rows that the focus shows. */
};

enum action {
    ACTION_NONE,
    ACTION_CLEAR,
    ACTION_QUIT
};

/* Takes what getch() returned. */
enum action controls_press(struct controls *controls, const struct view *view, int key);

/* Whether a pane is worth its room. */
static inline bool pane_is_shown(const struct view *view, enum pane pane)
{
    return pane == PANE_ZONES || view_count(view, pane);
}

#endif
