/* The few OpenGL calls behind <zonecast/gl.h>. Include that, not this. */
#ifndef ZONECAST_GL_DRIVER_H
#define ZONECAST_GL_DRIVER_H

#include <stdlib.h>
#include <string.h>

/* OpenGL's own numbers, so that the host may use any GL header or none. */
enum {
    ZC_GL_RENDERER_ = 0x1F01,
    ZC_GL_VERSION_ = 0x1F02,
    ZC_GL_EXTENSIONS_ = 0x1F03,
    ZC_GL_QUERY_COUNTER_BITS_ = 0x8864,
    ZC_GL_QUERY_RESULT_ = 0x8866,
    ZC_GL_QUERY_RESULT_AVAILABLE_ = 0x8867,
    ZC_GL_TIMESTAMP_ = 0x8E28,
    ZC_GL_GPU_DISJOINT_ = 0x8FBB,
    ZC_GL_QUERY_BUFFER_ = 0x9192,
    ZC_GL_QUERY_BUFFER_BINDING_ = 0x9193
};

struct zc_gl_driver {
    const char *(*get_string)(unsigned name);
    void (*get_integer)(unsigned name, int64_t *value);
    void (*bind_buffer)(unsigned target, unsigned buffer);
    void (*gen_queries)(int count, unsigned *queries);
    void (*delete_queries)(int count, const unsigned *queries);
    void (*query_counter)(unsigned query, unsigned target);
    void (*get_query)(unsigned target, unsigned name, int *value);
    void (*get_query_object)(unsigned query, unsigned name, uint64_t *value);
    uint64_t mask; /* The bits that its clock has. */
    bool is_es;
    bool has_query_buffer;
};

#define ZC_GL_LOAD_(member, name) (driver->member = (__typeof__(driver->member))load(name))
#define ZC_GL_LOAD_TIMER_(member, name) ZC_GL_LOAD_(member, driver->is_es ? name "EXT" : (name))

/* Returns null, or why the context will not do. A loader may answer for functions that it lacks. */
static inline const char *zc_gl_load_(struct zc_gl_driver *driver, zc_gl_loader load)
{
    static const char es[] = "OpenGL ES ";
    const char *text =
        ZC_GL_LOAD_(get_string, "glGetString") ? driver->get_string(ZC_GL_VERSION_) : NULL;
    char *dot;
    long version;
    int bits = 0;
    if (!text)
        return "no OpenGL context is current";

    driver->is_es = strncmp(text, es, sizeof es - 1) == 0;
    version = 100 * strtol(text + (driver->is_es ? sizeof es - 1 : 0), &dot, 10);
    version += *dot == '.' ? strtol(dot + 1, NULL, 10) : 0;
    if (version < (driver->is_es ? 300 : 303))
        return "timestamp queries need OpenGL 3.3 or OpenGL ES 3";
    text = driver->is_es ? driver->get_string(ZC_GL_EXTENSIONS_) : NULL;
    if (driver->is_es && !(text && strstr(text, "GL_EXT_disjoint_timer_query")))
        return "this OpenGL ES lacks GL_EXT_disjoint_timer_query";
    driver->has_query_buffer = !driver->is_es && version >= 404;

    if (!ZC_GL_LOAD_(get_integer, "glGetInteger64v") || !ZC_GL_LOAD_(bind_buffer, "glBindBuffer") ||
        !ZC_GL_LOAD_TIMER_(gen_queries, "glGenQueries") ||
        !ZC_GL_LOAD_TIMER_(delete_queries, "glDeleteQueries") ||
        !ZC_GL_LOAD_TIMER_(query_counter, "glQueryCounter") ||
        !ZC_GL_LOAD_TIMER_(get_query, "glGetQueryiv") ||
        !ZC_GL_LOAD_TIMER_(get_query_object, "glGetQueryObjectui64v"))
        return "the loader does not find OpenGL's query functions";

    driver->get_query(ZC_GL_TIMESTAMP_, ZC_GL_QUERY_COUNTER_BITS_, &bits);
    if (bits <= 0)
        return "this GPU has no timestamp counter";
    driver->mask = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
    return NULL;
}

static inline int64_t zc_gl_integer_(const struct zc_gl_driver *driver, unsigned name)
{
    int64_t value = 0;
    driver->get_integer(name, &value);
    return value;
}

/* Asking for a result that is not available is what would stall. */
static inline bool zc_gl_poll_(const struct zc_gl_driver *driver, unsigned query, uint64_t *ticks)
{
    uint64_t available = 0;
    driver->get_query_object(query, ZC_GL_QUERY_RESULT_AVAILABLE_, &available);
    if (available)
        driver->get_query_object(query, ZC_GL_QUERY_RESULT_, ticks);
    return available != 0;
}

#endif
