/* The rows of a map, in order. Each returns the used slots and then an empty one, to be freed. */
#ifndef ZC_CLI_REPORT_SORTED_H
#define ZC_CLI_REPORT_SORTED_H

#include "protocol/map.h"

/* For names, that is the order of first use. */
struct zc_map_slot *sorted_by_key(const struct zc_map *map);

/* Greatest first, for objects that start with a total as uint64_t, or with a struct spans. */
struct zc_map_slot *sorted_by_total(const struct zc_map *map);
struct zc_map_slot *sorted_by_spans(const struct zc_map *map);

/* Of struct function_stats: by self, and then by total. */
struct zc_map_slot *sorted_functions(const struct zc_map *map);

#endif
