/* The part of Tracy 0.13's C ABI that the tests call. Linking with Tracy's client checks it. */
#ifndef TRACY_ABI_H
#define TRACY_ABI_H

#include <stddef.h>
#include <stdint.h>

struct abi_location {
    const char *name;
    const char *function;
    const char *file;
    uint32_t line;
    uint32_t color;
};

struct abi_zone {
    uint32_t id;
    int32_t active;
};

void ___tracy_set_thread_name(const char *name);
int32_t ___tracy_connected(void);

uint64_t ___tracy_alloc_srcloc(uint32_t line, const char *file, size_t file_size,
                               const char *function, size_t function_size, uint32_t color);
uint64_t ___tracy_alloc_srcloc_name(uint32_t line, const char *file, size_t file_size,
                                    const char *function, size_t function_size, const char *name,
                                    size_t name_size, uint32_t color);

struct abi_zone ___tracy_emit_zone_begin(const struct abi_location *location, int32_t active);
struct abi_zone ___tracy_emit_zone_begin_callstack(const struct abi_location *location,
                                                   int32_t depth, int32_t active);
struct abi_zone ___tracy_emit_zone_begin_alloc(uint64_t location, int32_t active);
struct abi_zone ___tracy_emit_zone_begin_alloc_callstack(uint64_t location, int32_t depth,
                                                         int32_t active);
void ___tracy_emit_zone_end(struct abi_zone zone);
void ___tracy_emit_zone_text(struct abi_zone zone, const char *text, size_t size);
void ___tracy_emit_zone_name(struct abi_zone zone, const char *name, size_t size);
void ___tracy_emit_zone_color(struct abi_zone zone, uint32_t color);
void ___tracy_emit_zone_value(struct abi_zone zone, uint64_t value);

void ___tracy_emit_message(const char *text, size_t size, int32_t depth);
void ___tracy_emit_messageL(const char *text, int32_t depth);
void ___tracy_emit_messageC(const char *text, size_t size, uint32_t color, int32_t depth);
void ___tracy_emit_messageLC(const char *text, uint32_t color, int32_t depth);
void ___tracy_emit_message_appinfo(const char *text, size_t size);

void ___tracy_emit_frame_mark(const char *name);
void ___tracy_emit_frame_mark_start(const char *name);
void ___tracy_emit_frame_mark_end(const char *name);

void ___tracy_emit_plot(const char *name, double value);
void ___tracy_emit_plot_float(const char *name, float value);
void ___tracy_emit_plot_int(const char *name, int64_t value);
void ___tracy_emit_plot_config(const char *name, int32_t format, int32_t step, int32_t fill,
                               uint32_t color);

void ___tracy_fiber_enter(const char *name);
void ___tracy_fiber_leave(void);

#endif
