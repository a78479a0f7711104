/* The whole screen: the program's state, the panes that there is room for, and the keys. */
#ifndef ZC_CLI_TOP_SCREEN_H
#define ZC_CLI_TOP_SCREEN_H

#include "cli/top/controls.h"

/* `state` is a word or two about the connection. It keeps the controls within what there is. */
void draw_screen(const struct view *view, struct controls *controls, const char *address,
                 const char *state);

#endif
