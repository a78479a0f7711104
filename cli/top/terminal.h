/* The terminal under ncurses, and putting text in its cells. */
#ifndef ZC_CLI_TOP_TERMINAL_H
#define ZC_CLI_TOP_TERMINAL_H

#include <stdbool.h>

enum style {
    STYLE_PLAIN,
    STYLE_FAINT,
    STYLE_BAR,
    STYLE_HEADING,
    STYLE_CHOSEN,
    STYLE_GRAPH,
    STYLE_WARNING,
    STYLE_ERROR
};

/* Exits unless standard input and output are a terminal. */
void terminal_check(void);

/* Takes the screen over, or exits. What goes to standard error waits until it is given back. */
void terminal_open(void);
void terminal_close(void);

/* For after SIGWINCH. */
void terminal_resize(void);

/* Whether the terminal has gone away. */
bool terminal_is_lost(void);

/* These fill `width` cells, and cut what is too long. The text must be fit to show. */
void put_left(int y, int x, int width, enum style style, const char *text);
void put_right(int y, int x, int width, enum style style, const char *text);

#endif
