#include "cli/access.h"

#include "net/listen.h"

#include <stdlib.h>

static const double REPEAT_SECONDS = 10;

bool access_take_option(struct zc_credentials *credentials, int option)
{
    const char **paths[] = {&credentials->token_file, &credentials->cert, &credentials->key,
                            &credentials->ca};
    if (option < OPTION_TOKEN_FILE || option > OPTION_TLS_CA)
        return false;
    *paths[option - OPTION_TOKEN_FILE] = optarg;
    return true;
}

struct zc_tls *access_load(const struct command *command, const struct zc_credentials *credentials)
{
    const char *mistake = zc_credentials_check(credentials);
    if (mistake)
        die_of_usage(command, "bad --token-file or --tls option: %s", mistake);
    if (!zc_credentials_given(credentials))
        return NULL;
    char problem[ZC_PROBLEM_SIZE];
    struct zc_tls *tls = zc_tls_new(credentials, NULL, problem);
    if (!tls)
        die("%s", problem);
    return tls;
}

struct zc_address access_parse_local(const struct command *command, const char *text)
{
    struct zc_address address;
    const char *problem = zc_address_parse(&address, text);
    if (problem)
        die_of_usage(command, "bad address %s: %s", text, problem);
    return address;
}

struct zc_address access_parse_remote(const struct command *command, const char *text)
{
    struct zc_address address = access_parse_local(command, text);
    if (address.port == 0)
        die_of_usage(command, "bad address %s: nothing can listen on port 0", text);
    if (address.port == ZC_PORT_UNSET)
        address.port = ZC_PORT_FIRST;
    return address;
}

struct addrinfo *access_find(const struct zc_address *address)
{
    struct addrinfo *found;
    const char *problem = zc_address_resolve(address->host, address->port, &found);
    if (problem)
        die("cannot find the host %s: %s", address->host, problem);
    return found;
}

void access_listen(struct zc_acceptor *acceptor, struct zc_address address, const char *guest)
{
    const char *why;
    int listener = zc_listen(&address, &address.port, &why);
    if (listener < 0)
        die("cannot listen on %s: %s",
            address.port == ZC_PORT_UNSET ? address.host : show_address(&address).text, why);

    const char *sudo_user = getenv("SUDO_UID");
    acceptor->sudo_user = sudo_user ? (uid_t)strtoul(sudo_user, NULL, 10) : 0;
    acceptor->guest = guest;
    acceptor->advice = "have that user run a zonecast command of their own";
    acceptor->refused = access_complain;
    zc_acceptor_listen(acceptor, listener);
    say("waiting for %ss at %s%s", guest, show_address(&address).text,
        acceptor->tls || acceptor->checks_users ? "" : ", which admits whoever can reach it");
}

void access_complain(void *unused, const char *why)
{
    (void)unused;
    static struct shown last;
    static double last_time;
    if (!why || (strcmp(why, last.text) == 0 && ev_time() - last_time < REPEAT_SECONDS))
        return;
    last = show("%s", why);
    last_time = ev_time();
    say("%s", why);
}

struct shown show_address(const struct zc_address *address)
{
    return show(strchr(address->host, ':') ? "[%s]:%d" : "%s:%d", address->host, address->port);
}
