#include "client/settings.h"

#include "client/diagnose.h"
#include "client/tracy/switches.h"
#include "protocol/bytes.h"
#include "protocol/dialect.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/auxv.h>

enum {
    VALUE_MAX = 320,
    COUNT_MAX = 1000000
};

/* A setting as it was given, without the white space around it. Empty is the same as not given. */
struct value {
    const char *name;
    bool from_program;
    char text[VALUE_MAX]; /* Cut short, if need be. */
    struct zc_text whole;
};

static struct value look_up(const char *option_name, const char *option, const char *variable)
{
    struct value value = {option ? option_name : variable, option != NULL, "", {"", 0}};
    bool is_tracys = strncmp(variable, "TRACY_", 6) == 0;
    const char *text = option;
    if (!text)
        text = is_tracys ? zc_tracy_setting(variable) : secure_getenv(variable);
    if (!text)
        return value;
    value.whole = zc_trim(zc_text_of(text));
    memcpy(value.text, value.whole.data, zc_min(value.whole.size, VALUE_MAX - 1));
    return value;
}

static bool is_off(const struct value *value)
{
    return strcasecmp(value->text, "off") == 0;
}

/* Returns whether we can start all the same: the environment's mistakes give way to the default. */
static bool refuse(struct value value, const char *what_it_is)
{
    zc_diagnose("%s is \"%s\", which is %s%s", value.name, value.text, what_it_is,
                value.from_program ? "" : "; using the default");
    return !value.from_program;
}

static bool load_size(uint64_t *size, struct value value)
{
    if (!*value.text || zc_parse_size(value.text, size))
        return true;
    return refuse(value, "not a size such as 0, 512K, 64M or 1.5G");
}

static bool load_switch(bool *on, struct value value)
{
    static const char *const words[] = {"0", "1", "off", "on", "no", "yes", "false", "true", ""};
    for (size_t i = 0; i < ZC_COUNT(words); i++) {
        if (strcasecmp(value.text, words[i]) == 0) {
            *on = i % 2;
            return true;
        }
    }
    return refuse(value, "neither 0 nor 1");
}

static bool load_count(int *count, struct value value)
{
    if (!*value.text)
        return true;
    bool is_number = !value.text[strspn(value.text, "0123456789")];
    unsigned long number = strtoul(value.text, NULL, 10);
    if (!is_off(&value) && (!is_number || number > COUNT_MAX))
        return refuse(value, "not a whole number from 0 to 1000000");
    *count = (int)number;
    return true;
}

/* Our own setting comes before all of Tracy's. */
static bool load_sampling(struct zc_settings *settings, const char *option)
{
    bool traces = !zc_tracy_switch("TRACY_NO_SYS_TRACE");
    bool samples = traces && !zc_tracy_switch("TRACY_NO_SAMPLING");
    settings->traces_switches = traces && !zc_tracy_switch("TRACY_NO_CONTEXT_SWITCH");
    settings->sample_hz = samples ? ZC_SAMPLE_HZ_UNSET : 0;

    struct value value = look_up("the option sample_hz", option, "ZONECAST_SAMPLE_HZ");
    if (!*value.text && samples)
        value = look_up(NULL, NULL, "TRACY_SAMPLING_HZ");
    return load_count(&settings->sample_hz, value);
}

static bool load_address(struct zc_address *address, struct value value)
{
    const char *problem = zc_address_parse(address, value.text);
    if (problem)
        zc_diagnose("%s is \"%s\", but %s; not listening", value.name, value.text, problem);
    return !problem;
}

static bool load_listen(struct zc_settings *settings, const char *option)
{
    struct value value = look_up("the option listen", option, "ZONECAST_LISTEN");
    settings->listens = !is_off(&value);
    if (!settings->listens)
        return true;
    if (!load_address(&settings->address, value))
        return false;

    struct value port = look_up(NULL, NULL, "TRACY_PORT");
    struct zc_address tracy;
    if (settings->address.port != ZC_PORT_UNSET || !*port.text)
        return true;
    if (zc_address_parse(&tracy, port.text) || port.text[strspn(port.text, "0123456789")]) {
        zc_diagnose("TRACY_PORT is \"%s\", which is not a port; not listening", port.text);
        return false;
    }
    settings->address.port = tracy.port;
    return true;
}

static bool load_connect(struct zc_settings *settings, struct value value)
{
    settings->dials = true;
    if (!load_address(&settings->address, value))
        return false;
    if (settings->address.port == ZC_PORT_UNSET)
        settings->address.port = ZC_PORT_FIRST;
    if (!settings->address.port)
        zc_diagnose("%s is \"%s\", but nothing can listen on port 0", value.name, value.text);
    return settings->address.port;
}

/* A program that says where to listen is not sent elsewhere by the environment. */
static bool load_way_in(struct zc_settings *settings, const struct zc_options *options)
{
    struct value connect = look_up("the option connect", options->connect, "ZONECAST_CONNECT");
    if (*connect.text && (options->connect || !options->listen))
        return load_connect(settings, connect);
    return load_listen(settings, options->listen);
}

static bool load_announce(struct zc_settings *settings, struct value value)
{
    settings->announces = *value.text ? !is_off(&value) : !zc_tracy_switch("TRACY_NO_BROADCAST");
    if (!settings->announces || !*value.text)
        return true;
    struct zc_dialect dialect;
    settings->announced_protocol = (uint32_t)strtoul(value.text, NULL, 10);
    if (strlen(value.text) < 9 && !value.text[strspn(value.text, "0123456789")] &&
        zc_dialect_load(&dialect, settings->announced_protocol))
        return true;
    zc_diagnose("%s is \"%s\", which is neither off nor one of %s; not listening", value.name,
                value.text, ZC_DIALECTS_SPOKEN);
    return false;
}

static bool load_path(char pattern[PATH_MAX], struct value value)
{
    int error = zc_anchor_path(pattern, value.whole);
    if (!error)
        return true;
    *pattern = '\0';
    zc_diagnose("%s is \"%.100s\", which cannot be used: %s", value.name, value.text,
                strerrordesc_np(-error));
    return !value.from_program;
}

static bool load_recording(struct zc_file_settings *files, struct value value)
{
    if (!*value.text || is_off(&value))
        return true;
    bool good = load_path(files->path, value);
    files->path_from_program = value.from_program;
    files->follows_forks = zc_path_has_pid(files->path);
    return good;
}

static bool load_limits(struct zc_limits *limits, bool of_frames, struct value value)
{
    size_t count = limits->count;
    const char *problem =
        is_off(&value) ? NULL : zc_parse_limits(limits, of_frames, value.whole.data);
    if (!problem)
        return true;
    limits->count = count;
    return refuse(value, problem);
}

static bool load_save_span(struct zc_file_settings *files, struct value value)
{
    files->save_span_given = zc_parse_duration(value.whole, 1000000000, &files->save_span);
    return files->save_span_given || !*value.text || refuse(value, "not a number of seconds");
}

/* It bounds the wait that Tracy's variable asks for. */
static void load_exit_wait(struct zc_settings *settings, struct value value)
{
    if (zc_parse_duration(value.whole, 1000000000, &settings->exit_wait))
        settings->waits_for_viewer = false;
    else if (*value.text)
        refuse(value, "not a number of seconds");
}

static bool load_save_path(struct zc_file_settings *files, struct value value)
{
    if (is_off(&value))
        files->save_max = 0;
    files->save_path_given = *value.text && !is_off(&value);
    bool good = !files->save_path_given || load_path(files->save_path, value);
    if (!*files->save_path && zc_anchor_path(files->save_path, zc_text_of(NULL)) != 0)
        memcpy(files->save_path, "./", 3); /* The directory has been deleted. */
    return good;
}

static bool load_flight_recorder(struct zc_file_settings *files, const struct zc_options *options)
{
    files->save_max = 10;
    bool good = load_count(&files->save_max,
                           look_up("the option save_max", options->save_max, "ZONECAST_SAVE_MAX"));
    good &= load_save_path(
        files, look_up("the option save_file", options->save_file, "ZONECAST_SAVE_FILE"));
    good &= load_save_span(
        files, look_up("the option save_seconds", options->save_seconds, "ZONECAST_SAVE_SECONDS"));
    good &=
        load_limits(&files->limits, true,
                    look_up("the option slow_frame", options->slow_frame, "ZONECAST_SLOW_FRAME"));
    good &= load_limits(&files->limits, false,
                        look_up("the option slow_zone", options->slow_zone, "ZONECAST_SLOW_ZONE"));
    return good;
}

/* They come as a set, from the options or else from the environment. No message has a value. */
static bool load_credentials(struct zc_credentials *credentials, const struct zc_options *options)
{
    *credentials = (struct zc_credentials){options->token_file, options->tls_cert, options->tls_key,
                                           options->tls_ca};
    bool from_program = zc_credentials_given(credentials);
    if (!from_program)
        *credentials =
            (struct zc_credentials){getenv("ZONECAST_TOKEN_FILE"), getenv("ZONECAST_TLS_CERT"),
                                    getenv("ZONECAST_TLS_KEY"), getenv("ZONECAST_TLS_CA")};
    const char *problem = zc_credentials_check(credentials);

    /* To ignore them, as it does the other variables, would open the port without TLS. */
    if (!from_program && zc_credentials_given(credentials) && getauxval(AT_SECURE))
        problem = "a set-uid program cannot take them from the environment";
    if (problem)
        zc_diagnose("bad %s: %s; not profiling",
                    from_program ? "option token_file, or tls_cert, tls_key and tls_ca"
                                 : "ZONECAST_TOKEN_FILE, or ZONECAST_TLS_CERT, _KEY and _CA",
                    problem);
    return !problem;
}

/* The caller's struct may be shorter than ours, or longer so long as it sets nothing new. */
static bool copy_options(struct zc_options *options, const struct zc_options *given)
{
    *options = (struct zc_options){0};
    if (!given)
        return true;
    memcpy(options, given, zc_min(given->size, sizeof *options));
    for (size_t i = sizeof *options; i < given->size; i++) {
        if (((const char *)given)[i])
            return false;
    }
    return given->size > sizeof given->size;
}

int zc_settings_load(struct zc_settings *settings, const struct zc_options *given)
{
    struct zc_options options;
    bool understood = copy_options(&options, given);
    zc_diagnose_to(options.diagnostic, options.context);
    if (!understood) {
        zc_diagnose("the options' size is not set, or they use a field from a newer zonecast");
        return -EINVAL;
    }

    *settings = (struct zc_settings){
        .history = zc_tracy_switch("TRACY_ON_DEMAND") ? 0 : 64 << 20,
        .spill = 4ULL << 30,
        .sudo_user = (uid_t)strtoul(look_up(NULL, NULL, "SUDO_UID").text, NULL, 10),
        .waits_for_viewer = zc_tracy_switch("TRACY_NO_EXIT"),
    };
    load_exit_wait(settings, look_up(NULL, NULL, "ZONECAST_EXIT_WAIT"));
    bool good = load_way_in(settings, &options);
    good &= load_credentials(&settings->credentials, &options);
    good &= load_announce(settings,
                          look_up("the option announce", options.announce, "ZONECAST_ANNOUNCE"));
    good &= load_size(&settings->history,
                      look_up("the option history", options.history, "ZONECAST_HISTORY"));
    good &=
        load_size(&settings->spill, look_up("the option spill", options.spill, "ZONECAST_SPILL"));
    good &= load_switch(&settings->reports_crashes,
                        look_up("the option crash", options.crash, "ZONECAST_CRASH"));
    good &= load_sampling(settings, options.sample_hz);
    good &=
        load_recording(&settings->files, look_up("the option file", options.file, "ZONECAST_FILE"));
    good &= load_flight_recorder(&settings->files, &options);
    return good ? 0 : -EINVAL;
}
