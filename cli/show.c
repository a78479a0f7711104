#include "cli/show.h"

#include "formats/character.h"
#include "formats/profile/visible.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

struct shown show(const char *format, ...)
{
    struct shown shown;
    char text[2 * sizeof shown.text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    shown.text[zc_text_copy(shown.text, zc_text_of(text), sizeof shown.text - 1)] = '\0';
    return shown;
}

/* It has room for more than can be shown, so that show() can tell that it must cut. */
struct escaped {
    size_t size;
    char text[sizeof(struct shown) + 16];
};

static void keep_escaped(void *context, const void *bytes, size_t size)
{
    struct escaped *escaped = context;
    size = zc_min(size, sizeof escaped->text - escaped->size);
    memcpy(escaped->text + escaped->size, bytes, size);
    escaped->size += size;
}

struct shown show_text(struct zc_text text)
{
    struct escaped escaped = {0};
    text.size = zc_min(text.size, sizeof escaped.text);
    zc_write_visible((struct zc_outlet){keep_escaped, &escaped}, text);
    return show("%.*s", (int)escaped.size, escaped.text);
}

struct shown show_count(uint64_t count)
{
    if (count < 1000)
        return show("%" PRIu64, count);
    return show("%s,%03" PRIu64, show_count(count / 1000).text, count % 1000);
}

struct shown show_counted(uint64_t count, const char *noun)
{
    return show("%s %s%s", show_count(count).text, noun, count == 1 ? "" : "s");
}

/* Three digits, in the first of `units` that needs no more. The very first has no fractions. */
static struct shown show_scaled(double value, double step, const char *const units[])
{
    size_t unit = 0;
    for (; fabs(value) >= 999.5 && units[unit + 1]; unit++)
        value /= step;
    int decimals = unit ? (fabs(value) < 99.95) + (fabs(value) < 9.995) : 0;
    return show("%.*f%s", decimals, value, units[unit]);
}

struct shown show_duration(double nanoseconds)
{
    return show_scaled(nanoseconds, 1000, (const char *const[]){"ns", "µs", "ms", "s", NULL});
}

struct shown show_bytes(double bytes)
{
    return show_scaled(bytes, 1024,
                       (const char *const[]){" B", " KiB", " MiB", " GiB", " TiB", NULL});
}

/* Measures the longest start of `text` that takes at most `limit` columns. */
static size_t measure(const char *text, size_t limit, size_t *columns)
{
    size_t size = strlen(text);
    size_t at = 0;
    for (*columns = 0; at < size;) {
        struct zc_character character = zc_character_at(text + at, size - at);
        int known_width = wcwidth((wchar_t)character.code);
        size_t width = known_width < 0 ? 1 : (size_t)known_width;
        if (width > limit - *columns)
            break;
        *columns += width;
        at += character.size;
    }
    return at;
}

size_t columns_of(const char *text)
{
    size_t columns;
    measure(text, SIZE_MAX, &columns);
    return columns;
}

size_t bytes_within(const char *text, size_t columns)
{
    return measure(text, columns, &(size_t){0});
}

struct shown show_within(const char *text, size_t columns)
{
    if (columns_of(text) <= columns)
        return show("%s", text);
    return show("%.*s…", (int)bytes_within(text, columns - 1), text);
}
