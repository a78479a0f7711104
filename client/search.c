#include "client/search.h"

#include "client/linux/system.h"
#include "client/tail.h"

#include <arpa/inet.h>
#include <stdlib.h>

struct zc_search {
    /* Whichever of the thread and the owner lets go second frees it. Sequentially consistent. */
    _Atomic bool has_one_holder;
    struct zc_address address;
    struct addrinfo *found;
    const char *problem;
};

void zc_search_free(struct zc_search *search)
{
    if (!search || !atomic_exchange(&search->has_one_holder, true))
        return;
    if (!search->problem)
        freeaddrinfo(search->found);
    free(search);
}

static void look_up(struct zc_search *search)
{
    search->problem =
        zc_address_resolve(search->address.host, search->address.port, &search->found);
}

static void *run(void *search)
{
    zc_thread_tail = &zc_muted_tail;
    pthread_setname_np(pthread_self(), "zonecast-lookup");
    look_up(search);
    zc_search_free(search);
    return NULL;
}

struct zc_search *zc_search_start(const struct zc_address *address)
{
    struct zc_search *search = calloc(1, sizeof *search);
    if (!search)
        return NULL;
    search->address = *address;

    pthread_t thread;
    if (strchr(address->host, ':') || inet_pton(AF_INET, address->host, &(struct in_addr){0})) {
        look_up(search);
        search->has_one_holder = true;
    } else if (zc_thread_start(&thread, run, search) == 0) {
        pthread_detach(thread);
    } else {
        free(search);
        return NULL;
    }
    return search;
}

bool zc_search_result(struct zc_search *search, const struct addrinfo **found, const char **problem)
{
    if (!search->has_one_holder)
        return false;
    *found = search->found;
    *problem = search->problem;
    return true;
}
