#include "cli/record/family.h"

#include <dirent.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Gives the empty text if the file cannot be read: its process may just have ended. */
static void read_start(const char *path, char *text, size_t capacity)
{
    FILE *file = fopen(path, "re");
    text[file ? fread(text, 1, capacity - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
}

static bool is_descendant(long pid)
{
    for (const pid_t self = getpid(); pid > 1;) {
        char path[64];
        char status[256];
        snprintf(path, sizeof path, "/proc/%ld/stat", pid);
        read_start(path, status, sizeof status);

        /* The parent follows the name in brackets, and one letter. */
        const char *name_end = strrchr(status, ')');
        pid = name_end && strlen(name_end) > 4 ? strtol(name_end + 4, NULL, 10) : 0;
        if (pid == self)
            return true;
    }
    return false;
}

pid_t family_find(bool (*visit)(void *context, pid_t pid), void *context)
{
    DIR *processes = opendir("/proc");
    pid_t found = 0;
    for (const struct dirent *entry; processes && !found && (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        found = is_descendant(pid) && visit(context, pid) ? pid : 0;
    }
    if (processes)
        closedir(processes);
    return found;
}

static void read_link(const char *path, char *text, size_t capacity)
{
    ssize_t size = readlink(path, text, capacity - 1);
    text[size > 0 ? size : 0] = '\0';
}

/* Whether one of the files that match a pattern, under a process's directory, reads as `wanted`. */
static bool has_file(long pid, const char *files, void (*load)(const char *, char *, size_t),
                     const char *wanted)
{
    char text[64];
    glob_t matches = {0};
    bool has = false;
    snprintf(text, sizeof text, "/proc/%ld/%s", pid, files);
    glob(text, GLOB_NOSORT, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc && !has; i++) {
        load(matches.gl_pathv[i], text, sizeof text);
        has = strcmp(text, wanted) == 0;
    }
    globfree(&matches);
    return has;
}

bool family_has_socket(pid_t pid, uint64_t inode)
{
    return has_file(pid, "fd/*", read_link, show("socket:[%" PRIu64 "]", inode).text);
}

bool family_has_tracy(pid_t pid)
{
    return has_file(pid, "task/*/comm", read_start, "Tracy Profiler\n");
}

struct shown family_show(pid_t pid)
{
    char name[32];
    read_start(show("/proc/%d/comm", pid).text, name, sizeof name);
    return show("%s (pid %d)", show_text((struct zc_text){name, strcspn(name, "\n")}).text, pid);
}
