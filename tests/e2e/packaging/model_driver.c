/*
 * A GPU that does nothing until it is told to finish. A call that would stall, or that OpenGL would
 * answer with an error, ends the program. Arguments: GL_VERSION, GL_EXTENSIONS, the clock's bits.
 */
#include "driver.h"

#include <stdio.h>

enum {
    QUERIES = 8192
};

static const char *version, *extensions;
static int bits;
static uint64_t now = 1000, issued, finished;
static unsigned buffer, live;
static bool disjoint;

static struct {
    uint64_t serial, ticks;
    bool unread;
} queries[QUERIES];

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "%s\n", what);
        _Exit(1);
    }
}

static uint64_t clock_now(void)
{
    return bits < 64 ? now % (1ULL << bits) : now;
}

static const char *get_string(unsigned name)
{
    if (name == ZC_GL_VERSION_)
        return *version ? version : NULL;
    return name == ZC_GL_EXTENSIONS_ ? extensions : "model";
}

static void get_integer(unsigned name, int64_t *value)
{
    if (name == ZC_GL_GPU_DISJOINT_) {
        require(strstr(version, "ES"), "only OpenGL ES has GL_GPU_DISJOINT_EXT");
        *value = disjoint;
        disjoint = false;
    } else if (name == ZC_GL_QUERY_BUFFER_BINDING_) {
        require(*version == '4', "this version has no query buffers");
        *value = buffer;
    } else {
        *value = (int64_t)clock_now();
    }
}

static void bind_buffer(unsigned target, unsigned name)
{
    require(target == ZC_GL_QUERY_BUFFER_, "another of the host's bindings is changed");
    buffer = name;
}

static void gen_queries(int count, unsigned *names)
{
    for (int i = 0; i < count; i++)
        names[i] = ++live;
    require(live < QUERIES, "too many queries");
}

static void delete_queries(int count, const unsigned *names)
{
    for (int i = 0; i < count; i++)
        live -= names[i] != 0;
}

static void query_counter(unsigned query, unsigned target)
{
    require(live && target == ZC_GL_TIMESTAMP_, "a bad query");
    require(!queries[query].unread, "a query is reused before it is read");
    queries[query].serial = ++issued;
    queries[query].ticks = clock_now();
    queries[query].unread = true;
}

static void get_query(unsigned target, unsigned name, int *value)
{
    require(target == ZC_GL_TIMESTAMP_ && name == ZC_GL_QUERY_COUNTER_BITS_, "a bad question");
    *value = bits;
}

static void get_query_object(unsigned query, unsigned name, uint64_t *value)
{
    bool available = queries[query].serial <= finished;
    require(queries[query].unread, "a query is read that was not made");
    require(!buffer, "a result is written to the host's buffer");
    *value = available;
    if (name == ZC_GL_QUERY_RESULT_) {
        require(available, "the pipeline stalls");
        *value = queries[query].ticks;
        queries[query].unread = false;
    }
}

static zc_gl_function load(const char *name)
{
    static const struct {
        const char *name, *es_suffix;
        zc_gl_function function;
    } functions[] = {
        {"glGetString", "", (zc_gl_function)get_string},
        {"glGetInteger64v", "", (zc_gl_function)get_integer},
        {"glBindBuffer", "", (zc_gl_function)bind_buffer},
        {"glGenQueries", "EXT", (zc_gl_function)gen_queries},
        {"glDeleteQueries", "EXT", (zc_gl_function)delete_queries},
        {"glQueryCounter", "EXT", (zc_gl_function)query_counter},
        {"glGetQueryiv", "EXT", (zc_gl_function)get_query},
        {"glGetQueryObjectui64v", "EXT", (zc_gl_function)get_query_object},
    };
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        char whole[64];
        snprintf(whole, sizeof whole, "%s%s", functions[i].name,
                 strstr(version, "ES") ? functions[i].es_suffix : "");
        if (strcmp(name, whole) == 0)
            return functions[i].function;
    }
    return NULL;
}

zc_gl_loader driver_open(int argc, char **argv)
{
    version = argc > 1 ? argv[1] : "4.6.0 Model";
    extensions = argc > 2 ? argv[2] : "";
    bits = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 64;
    return load;
}

long long driver_command(const char *command, long long number)
{
    if (strcmp(command, "work") == 0)
        now += (uint64_t)number;
    else if (strcmp(command, "finish") == 0)
        finished = issued - (uint64_t)number; /* All but so many queries. */
    else if (strcmp(command, "bind") == 0)
        buffer = (unsigned)number;
    else if (strcmp(command, "disjoint") == 0)
        disjoint = true;
    else if (strcmp(command, "buffer") == 0)
        return buffer;
    else if (strcmp(command, "live") == 0)
        return live;
    else
        require(strcmp(command, "issued") == 0, "an unknown command");
    return (long long)issued;
}
