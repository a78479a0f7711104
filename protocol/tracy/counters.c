/* What a counter's plot is called, and how it is drawn. */
#include "protocol/tracy/tracks.h"

enum {
    PARENTS_SHOWN = 3
};

/* As Perfetto numbers them. */
enum {
    UNIT_NANOSECONDS = 1,
    UNIT_BYTES = 3,
    TYPE_THREAD_TIME = 1
};

/* As the viewer numbers them. */
enum format {
    NUMBER,
    BYTES,
    PERCENT,
    WATTS
};

/* Without a format of its own, a unit goes in the plot's name. */
struct unit {
    enum format format;
    struct zc_text name;
};

/* As in Perfetto, a type goes before a unit, and a unit before a unit's name. */
static struct unit unit_of(const struct zc_names *names, const struct zc_counter_info *info)
{
    if (info->type ? info->type == TYPE_THREAD_TIME : info->unit == UNIT_NANOSECONDS)
        return (struct unit){NUMBER, zc_text_of("ns")};
    if (info->type || info->unit)
        return (struct unit){!info->type && info->unit == UNIT_BYTES ? BYTES : NUMBER, {0}};
    struct zc_text name = zc_names_string(names, info->unit_name);
    if (strcmp(name.data, "%") == 0)
        return (struct unit){PERCENT, {0}};
    return strcmp(name.data, "W") == 0 ? (struct unit){WATTS, {0}} : (struct unit){NUMBER, name};
}

uint8_t zc_tracy_configure_counter(struct zc_tracy *tracy, uint32_t counter)
{
    const bool steps = true;
    const bool fills = true;
    struct zc_counter_info info = zc_counter_info(tracy->capture->names, counter);
    uint8_t *at = zc_tracy_record(tracy, tracy->wire.at, ZC_T_PLOT_CONFIG);
    at = zc_put8(zc_put64(at, ZC_TRACY_COUNTER + counter),
                 (uint8_t)unit_of(tracy->capture->names, &info).format);
    zc_wire_advance(&tracy->wire, zc_put32(zc_put8(zc_put8(at, steps), fills), 0));
    return info.multiplier == 1 ? ZC_TRACY_UNSCALED : ZC_TRACY_SCALED;
}

static uint8_t *put_own_name(uint8_t *at, const struct zc_names *names,
                             const struct zc_counter_info *info)
{
    if (info->name)
        at = zc_put_label(at, zc_names_string(names, info->name));
    else if (info->type)
        at = zc_put_label(
            at, zc_text_of(info->type == TYPE_THREAD_TIME ? "Thread time" : "Instructions"));
    else
        at = ZC_PUT_LITERAL(at, "(unnamed)");
    return info->id ? zc_put_decimal(ZC_PUT_LITERAL(at, " #"), info->id) : at;
}

static uint8_t *put_owner(uint8_t *at, const struct zc_tracy *tracy,
                          const struct zc_counter_info *root)
{
    if (root->owner == ZC_OWNER_NONE)
        return ZC_PUT_LITERAL(at, " (global)");
    if (!root->parent)
        return at;
    if (root->owner == ZC_OWNER_PROCESS)
        return zc_put8(zc_put_decimal(ZC_PUT_LITERAL(at, " (process "), root->parent), ')');
    const uint32_t *name = zc_map_find(&tracy->thread_names, root->parent);
    at = zc_put_label(ZC_PUT_LITERAL(at, " ("), name && *name
                                                    ? zc_names_string(tracy->capture->names, *name)
                                                    : zc_text_of("thread"));
    return zc_put8(zc_put_decimal(zc_put8(at, ' '), root->parent), ')');
}

/* The viewer merges plots of one name, so this says all that tells counters apart. */
struct zc_text zc_tracy_plot_label(const struct zc_tracy *tracy, uint64_t key,
                                   uint8_t label[ZC_TRACY_PLOT_LABEL_MAX])
{
    const struct zc_names *names = tracy->capture->names;
    if (key - ZC_TRACY_COUNTER > UINT32_MAX)
        return zc_names_string(names, key);

    struct zc_counter_info line[1 + PARENTS_SHOWN] = {zc_counter_info(names, (uint32_t)key)};
    size_t top = 0;
    for (; top < PARENTS_SHOWN && line[top].owner == ZC_OWNER_TRACK; top++)
        line[top + 1] = zc_counter_info(names, line[top].parent);

    uint8_t *at = label;
    if (line[top].owner == ZC_OWNER_TRACK)
        at = ZC_PUT_LITERAL(zc_put_decimal(ZC_PUT_LITERAL(at, "track "), line[top].parent), " / ");
    for (size_t i = top; i; i--)
        at = ZC_PUT_LITERAL(put_own_name(at, names, &line[i]), " / ");
    at = put_own_name(at, names, &line[0]);
    if (line[top].owner != ZC_OWNER_TRACK)
        at = put_owner(at, tracy, &line[top]);
    struct zc_text unit = unit_of(names, &line[0]).name;
    if (unit.size)
        at = zc_put8(zc_put_label(ZC_PUT_LITERAL(at, " ["), unit), ']');
    return (struct zc_text){(const char *)label, (size_t)(at - label)};
}
