/* Libraries that are loaded on first use, so that they cost a program nothing until then. */
#ifndef ZC_SYMBOLS_LOAD_H
#define ZC_SYMBOLS_LOAD_H

/* Keeps the library's symbols out of the program's sight. Returns a handle for dlsym(), or null. */
void *zc_load_library(const char *name);

/*
 * A thread that waits for one of ours may be in dlopen() or dlclose(), and then no other can load
 * anything. So ours sets a proxy, through which zc_load_run() has the one that waits do it.
 */
struct zc_load_proxy {
    void (*run)(struct zc_load_proxy *proxy, void (*load)(void));
};

void zc_load_set_proxy(struct zc_load_proxy *proxy);
void zc_load_run(void (*load)(void));

/* Runs `work` while no library can be unloaded. `unloads` is how many have been so far. */
void zc_load_hold(void (*work)(void *context, unsigned long long unloads), void *context);

/* For pthread_atfork(): a child that was forked in the middle of a load could load nothing. */
void zc_load_before_fork(void);
void zc_load_after_fork_in_parent(void);
void zc_load_after_fork(void);

#endif
