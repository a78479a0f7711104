#include "net/credentials.h"

#include <string.h>

const char *zc_credentials_check(const struct zc_credentials *credentials)
{
    const char *paths[] = {credentials->token_file, credentials->cert, credentials->key,
                           credentials->ca};
    size_t given = 0;
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        if (!paths[i])
            continue;
        given++;

        /* Most likely a script's variable that was not set, which must not turn TLS off. */
        if (!*paths[i])
            return "a file's name is empty";

        /* Any other message would have the secret in it. */
        uint8_t token[ZC_TOKEN_SIZE];
        if (!zc_token_parse(token, paths[i], strlen(paths[i])) || strstr(paths[i], "-----BEGIN"))
            return "it takes the name of a file, and not what is in the file";
    }
    if (credentials->token_file)
        return given > 1 ? "a token and certificates cannot be used together" : NULL;
    return given % 3 ? "a certificate, its key and a CA are all needed" : NULL;
}

static bool is_space(char character)
{
    return character && strchr(" \t\r\n", character);
}

static int digit_value(char character)
{
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    const char *found = character ? strchr(digits, character) : NULL;
    return found ? (int)(found - digits) % 16 : -1;
}

const char *zc_token_parse(uint8_t token[ZC_TOKEN_SIZE], const char *text, size_t size)
{
    const char *end = text + size;
    if (size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3;
    while (text < end && is_space(*text))
        text++;
    while (text < end && is_space(end[-1]))
        end--;

    if (memchr(text, '\0', (size_t)(end - text)))
        return "is UTF-16 or binary, and not plain text";
    if (end - text < 2 * ZC_TOKEN_SIZE)
        return "is too short";
    for (const char *at = text; at < end; at++) {
        if (digit_value(*at) < 0)
            return "has something other than a token in it";
    }
    if (end - text > 2 * ZC_TOKEN_SIZE)
        return "is too long";
    for (size_t i = 0; i < ZC_TOKEN_SIZE; i++)
        token[i] = (uint8_t)(16 * digit_value(text[2 * i]) + digit_value(text[2 * i + 1]));
    return NULL;
}
