/* What the commands that connect have in common: addresses, TLS options, listening and dialling. */
#ifndef ZC_CLI_ACCESS_H
#define ZC_CLI_ACCESS_H

#include "cli/command.h"
#include "cli/show.h"
#include "net/acceptor.h"
#include "net/address.h"

enum {
    OPTION_TOKEN_FILE = 2 * OPTION_LONG_ONLY,
    OPTION_TLS_CERT,
    OPTION_TLS_KEY,
    OPTION_TLS_CA
};

/* clang-format off */
#define TLS_OPTIONS                                             \
    {"token-file", required_argument, NULL, OPTION_TOKEN_FILE}, \
    {"tls-cert", required_argument, NULL, OPTION_TLS_CERT},     \
    {"tls-key", required_argument, NULL, OPTION_TLS_KEY},       \
    {"tls-ca", required_argument, NULL, OPTION_TLS_CA}
/* clang-format on */

#define TLS_HELP                                                         \
    "For TLS, either a token or all three of the others:\n"              \
    "  --token-file FILE  The secret that the program has too\n"         \
    "  --tls-cert FILE    Our certificate, and then any intermediates\n" \
    "  --tls-key FILE     Its private key\n"                             \
    "  --tls-ca FILE      Who may have signed the program's certificate\n"

/* Takes the option that next_option() has just returned, if it is one of those. */
bool access_take_option(struct zc_credentials *credentials, int option);

/* The rest exit if they fail. This one returns null if no credentials are given. */
struct zc_tls *access_load(const struct command *command, const struct zc_credentials *credentials);

/* An address to listen on, and one to dial. The port of the second is 8086 unless it is given. */
struct zc_address access_parse_local(const struct command *command, const char *text);
struct zc_address access_parse_remote(const struct command *command, const char *text);

/* Looks the host up. The caller calls freeaddrinfo(). */
struct addrinfo *access_find(const struct zc_address *address);

/*
 * Starts an acceptor that has its `loop`, `tls`, `admitted` and `context`. It says whom it waits
 * for and where, and warns if that admits anyone.
 */
void access_listen(struct zc_acceptor *acceptor, struct zc_address address, const char *guest);

/* Says what is wrong with a peer, unless it has just said the same. Null is ignored. */
void access_complain(void *unused, const char *why);

struct shown show_address(const struct zc_address *address); /* HOST:PORT */

#endif
