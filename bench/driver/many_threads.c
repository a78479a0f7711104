/*
 * Takes requests, one to a line, and answers each with an empty line:
 *
 *   short COUNT   Runs that many threads, one after another.
 *   idle COUNT    Starts that many threads, which stay.
 *
 * Each thread ends enough zones to outgrow its own room, and to borrow from the pool.
 */
#include <err.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include INTERFACE

static sem_t done;

static void *run(void *stays)
{
    for (int i = 0; i < 200; i++) {
        PROBE_ZONE(zone, "work");
    }
    sem_post(&done);
    if (stays)
        pause();
    return NULL;
}

int main(void)
{
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    sem_init(&done, 0, 0);
    for (char line[64]; fgets(line, sizeof line, stdin);) {
        char *stays = strstr(line, "idle");
        for (long left = strtol(line + strcspn(line, " "), NULL, 10); left > 0; left--) {
            pthread_t thread;
            if (pthread_create(&thread, &small, run, stays) != 0)
                errx(1, "cannot start a thread");
            sem_wait(&done);
            if (!stays)
                pthread_join(thread, NULL);
        }
        putchar('\n');
        fflush(stdout);
    }
    return 0;
}
