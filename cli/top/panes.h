/* The four tables, at any width. */
#ifndef ZC_CLI_TOP_PANES_H
#define ZC_CLI_TOP_PANES_H

#include "cli/top/controls.h"

/* A heading on line `y`, and below it `count` of the pane's rows from `first`. */
struct area {
    enum pane pane;
    int y;
    int width;
    size_t first;
    size_t count;
};

void draw_pane(const struct view *view, const struct controls *controls, struct area area);

/* At most 7 columns: 0.25, 1234, 12.3k, 1.5e+20. */
struct shown show_number(double number);

#endif
