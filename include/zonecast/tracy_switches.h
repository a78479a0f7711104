/*
 * Tells the library which of Tracy's switches the program is compiled with. Tracy's headers and
 * <zonecast/profiler.h> include this.
 *
 * Each switch becomes an ELF note, NAME=VALUE. Unlike a constructor, a note is there before the
 * program's first allocation; unlike a symbol, it cannot be hidden by a version script.
 */
#ifndef ZONECAST_TRACY_SWITCHES_H
#define ZONECAST_TRACY_SWITCHES_H

#define ZC_SWITCH_TEXT_(value) #value
#define ZC_SWITCH_(name, value)                                             \
    __asm__(".pushsection .note.zonecast, \"a\", %note\n"                   \
            ".balign 4\n"                                                   \
            ".long 9, 2f - 1f, 1\n"                                         \
            ".ascii \"zonecast\\0\\0\\0\\0\"\n"                             \
            "1: .asciz \"" name "=" ZC_SWITCH_TEXT_(value) "\"\n"           \
                                                           "2: .balign 4\n" \
                                                           ".popsection")

#ifdef TRACY_ON_DEMAND
ZC_SWITCH_("TRACY_ON_DEMAND", 1);
#endif

#ifdef TRACY_MANUAL_LIFETIME
ZC_SWITCH_("TRACY_MANUAL_LIFETIME", 1);
#endif

#ifdef TRACY_NO_EXIT
ZC_SWITCH_("TRACY_NO_EXIT", 1);
#endif

#if defined TRACY_PORT
ZC_SWITCH_("TRACY_PORT", TRACY_PORT);
#elif defined TRACY_DATA_PORT
ZC_SWITCH_("TRACY_PORT", TRACY_DATA_PORT);
#endif

#ifdef TRACY_NO_BROADCAST
ZC_SWITCH_("TRACY_NO_BROADCAST", 1);
#endif

#ifdef TRACY_NO_CODE_TRANSFER
ZC_SWITCH_("TRACY_NO_CODE_TRANSFER", 1);
#endif

#ifdef TRACY_NO_SYSTEM_TRACING
ZC_SWITCH_("TRACY_NO_SYS_TRACE", 1);
#endif

#ifdef TRACY_NO_SAMPLING
ZC_SWITCH_("TRACY_NO_SAMPLING", 1);
#endif

#ifdef TRACY_NO_CONTEXT_SWITCH
ZC_SWITCH_("TRACY_NO_CONTEXT_SWITCH", 1);
#endif

#ifdef TRACY_SAMPLING_HZ
ZC_SWITCH_("TRACY_SAMPLING_HZ", TRACY_SAMPLING_HZ);
#endif

#ifdef TRACY_SAMPLING_PROFILER_MANUAL_START
ZC_SWITCH_("TRACY_SAMPLING_PROFILER_MANUAL_START", 1);
#endif

#endif
