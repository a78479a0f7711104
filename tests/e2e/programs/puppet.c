/* The puppet's command loop. */
#include "puppet.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_WORDS = 16,
    MAX_THREADS = 256,
    ERRNO_CANARY = 4242
};

void die(const char *why, const char *detail)
{
    fprintf(stderr, "puppet: %s: %s\n", why, detail);
    _exit(1);
}

uint64_t number(const char *word)
{
    return strtoull(word, NULL, 0);
}

const void *address(uint64_t value)
{
    return (const void *)(uintptr_t)value; /* NOLINT(performance-no-int-to-ptr) */
}

void reply(int64_t value)
{
    int saved = errno;
    printf("%" PRId64 " ", value);
    errno = saved;
}

struct thread {
    pthread_t id;
    int index;
    void (*body)(int index, void *context);
    void *context;
};

static void *thread_main(void *argument)
{
    struct thread *thread = argument;
    thread->body(thread->index, thread->context);
    return NULL;
}

void run_threads(int count, void (*body)(int index, void *context), void *context)
{
    struct thread threads[MAX_THREADS];
    int saved = errno;
    for (int i = 0; i < count; i++) {
        threads[i] = (struct thread){.index = i, .body = body, .context = context};
        int error = pthread_create(&threads[i].id, NULL, thread_main, &threads[i]);
        if (error)
            die("pthread_create", strerror(error));
    }
    for (int i = 0; i < count; i++)
        pthread_join(threads[i].id, NULL);
    errno = saved;
}

static const struct command *find_command(const char *name)
{
    static const struct command *const tables[] = {
        api_commands,    event_commands, extra_commands,   gpu_commands,     life_commands,
        load_commands,   lock_commands,  memory_commands,  mistake_commands, mutex_commands,
        stress_commands, crash_commands, process_commands, race_commands,    signal_commands,
        thread_commands, NULL,
    };
    for (size_t i = 0; tables[i]; i++)
        for (const struct command *command = tables[i]; command->name; command++)
            if (strcmp(command->name, name) == 0)
                return command;
    die("no such command", name);
}

void run_command(char **words)
{
    const struct command *command = find_command(words[0]);
    errno = ERRNO_CANARY;
    command->run(words + 1);
    if (errno != ERRNO_CANARY)
        die("errno was changed by", words[0]);
}

int main(void)
{
    static char line[1 << 18];
    while (fgets(line, sizeof line, stdin)) {
        char *words[MAX_WORDS + 1] = {0};
        char *rest = line;
        line[strcspn(line, "\n")] = '\0';
        for (int i = 0; rest && i < MAX_WORDS; i++)
            words[i] = strsep(&rest, "\t");
        run_command(words);
        putchar('\n');
        fflush(stdout);
    }
    return 0;
}
