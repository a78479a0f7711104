#include "cli/top/terminal.h"

#include "cli/show.h"

#include <curses.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ESCAPE_DELAY_MS = 50
};

static const struct {
    attr_t attributes;
    short color; /* 0 for the terminal's own. */
} styles[] = {
    [STYLE_PLAIN] = {A_NORMAL, 0},
    [STYLE_FAINT] = {A_DIM, 0},
    [STYLE_BAR] = {A_REVERSE, 0},
    [STYLE_HEADING] = {A_BOLD | A_UNDERLINE, 0},
    [STYLE_CHOSEN] = {A_BOLD | A_REVERSE, COLOR_CYAN},
    [STYLE_GRAPH] = {A_NORMAL, COLOR_CYAN},
    [STYLE_WARNING] = {A_NORMAL, COLOR_YELLOW},
    [STYLE_ERROR] = {A_BOLD, COLOR_RED},
};

static SCREEN *screen;
static int real_stderr = -1;

void terminal_check(void)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        die("top needs a terminal; for text, try: zonecast record -o - --seconds 5 | zonecast "
            "report -");
}

static void hold_stderr(void)
{
    int held = memfd_create("stderr", MFD_CLOEXEC);
    if (held < 0)
        return;
    real_stderr = dup(STDERR_FILENO);
    dup2(held, STDERR_FILENO);
    close(held);
}

static void release_stderr(void)
{
    if (real_stderr < 0)
        return;
    char text[8192];
    ssize_t size = pread(STDERR_FILENO, text, sizeof text, 0);
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    fwrite(text, 1, size > 0 ? (size_t)size : 0, stderr);
}

void terminal_open(void)
{
    screen = newterm(NULL, stdout, stdin);
    if (!screen)
        die("the terminal's type is unknown: TERM is \"%s\"",
            show_text(zc_text_of(getenv("TERM"))).text);
    atexit(terminal_close);
    hold_stderr();
    cbreak();
    noecho();
    nodelay(stdscr, true);
    keypad(stdscr, true);
    set_escdelay(ESCAPE_DELAY_MS);
    curs_set(0);

    const char *no_color = getenv("NO_COLOR");
    if (!(no_color && *no_color) && start_color() == OK && use_default_colors() == OK) {
        for (short color = COLOR_RED; color < COLOR_WHITE; color++)
            init_pair(color, color, -1);
    }
    terminal_resize();
}

void terminal_close(void)
{
    if (!screen)
        return;
    endwin();
    delscreen(screen);
    screen = NULL;
    release_stderr();
}

void terminal_resize(void)
{
    struct winsize size;
    if (screen && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col) {
        resize_term(size.ws_row, size.ws_col);
        clearok(curscr, true);
    }
}

bool terminal_is_lost(void)
{
    struct pollfd input = {.fd = STDIN_FILENO};
    return poll(&input, 1, 0) > 0;
}

static void put(int y, int x, int width, enum style style, const char *text, bool to_the_right)
{
    if (width > COLS - x)
        width = COLS - x;
    if (width <= 0 || x < 0 || y >= LINES)
        return;
    struct shown cut = show_within(text, (size_t)width);
    attr_t look = styles[style].attributes | (COLORS ? COLOR_PAIR(styles[style].color) : 0);
    attrset(look);
    mvhline(y, x, ' ' | look, width);
    mvaddstr(y, x + (to_the_right ? width - (int)columns_of(cut.text) : 0), cut.text);
}

void put_left(int y, int x, int width, enum style style, const char *text)
{
    put(y, x, width, style, text, false);
}

void put_right(int y, int x, int width, enum style style, const char *text)
{
    put(y, x, width, style, text, true);
}
