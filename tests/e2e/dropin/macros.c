/*
 * Every macro of TracyC.h, built against Tracy's own header and client, and against ours. With
 * NEWER, it adds what 0.13.1's usual build lacks. It records after a line of input.
 */
#include <tracy/TracyC.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static const char heap[16];

/* Some macros go without a semicolon here, as they do in real programs. */
/* clang-format off */
static void zones(void)
{
    static const char constant[] = "constant";
    TracyCZone(plain, 1)
    TracyCZoneN(named, constant, 1);
    TracyCZoneText(named, "text and more", 4)
    TracyCZoneValue(named, 7)
    TracyCZoneColor(named, 0x010203)
    TracyCZoneEnd(named)
    TracyCZoneC(colored, 0x112233, 1);
    TracyCZoneName(colored, "renamed", 7);
    TracyCZoneEnd(colored);
    TracyCZoneNC(inactive, "inactive", 0x445566, 0);
    TracyCZoneText(inactive, "lost", 4);
    TracyCZoneEnd(inactive);
    TracyCZoneNC(both, "both", 0x445566, 1);
    TracyCZoneEnd(both);

    TracyCZoneS(a, 3, 1);
    TracyCZoneNS(b, "NS", 3, 1);
    TracyCZoneCS(c, 0x778899, 3, 1);
    TracyCZoneNCS(d, "NCS", 0xaabbcc, 3, 1);
    TracyCZoneEnd(d);
    TracyCZoneEnd(c);
    TracyCZoneEnd(b);
    TracyCZoneEnd(a);
    TracyCZoneEnd(plain);
    (void)constant;
}

static void messages_plots_and_frames(void)
{
    static const char plot[] = "plot", marks[] = "marks", spans[] = "spans";
    static const uint32_t pixels[16] = {0};
    TracyCMessage("sized!", 5)
    TracyCMessageL("literal")
    TracyCMessageC("colored!", 7, 0x102030)
    TracyCMessageLC("colored literal", 0x405060)
    TracyCMessageS("S!", 1, 3)
    TracyCMessageLS("LS", 3)
    TracyCMessageCS("CS!", 2, 0x102030, 3)
    TracyCMessageLCS("LCS", 0x405060, 3)
    TracyCAppInfo("info!", 4)

    TracyCPlotConfig(plot, TracyPlotFormatMemory, 1, 0, 0x708090)
    TracyCPlot(plot, 0.5)
    TracyCPlotF(plot, 1.5F)
    TracyCPlotI(plot, -2)

    TracyCFrameMark
    TracyCFrameImage(pixels, 4, 4, 0, 0)
    TracyCFrameMark
    TracyCFrameMarkNamed(marks)
    TracyCFrameMarkStart(spans)
    TracyCFrameMarkEnd(spans)
    (void)plot, (void)marks, (void)spans, (void)pixels;
}
/* clang-format on */

static void memory(void)
{
    static const char pool[] = "pool";
    TracyCAlloc(heap, 1);
    TracyCFree(heap);
    TracyCAllocS(heap + 1, 2, 3);
    TracyCFreeS(heap + 1, 3);
    TracyCSecureAlloc(heap + 2, 3);
    TracyCSecureFree(heap + 2);
    TracyCSecureAllocS(heap + 3, 4, 3);
    TracyCSecureFreeS(heap + 3, 3);
    TracyCAllocN(heap + 4, 5, pool);
    TracyCFreeN(heap + 4, pool);
    TracyCAllocNS(heap + 5, 6, 3, pool);
    TracyCFreeNS(heap + 5, 3, pool);
    TracyCSecureAllocN(heap + 6, 7, pool);
    TracyCSecureFreeN(heap + 6, pool);
    TracyCSecureAllocNS(heap + 7, 8, 3, pool);
    TracyCSecureFreeNS(heap + 7, 3, pool);
    TracyCAllocN(heap + 8, 9, pool);
    TracyCMemoryDiscard(pool);
    TracyCAllocN(heap + 9, 10, pool);
    TracyCSecureMemoryDiscard(pool);
#ifdef NEWER
    TracyCAllocN(heap + 10, 11, pool);
    TracyCMemoryDiscardS(pool, 3);
    TracyCAllocN(heap + 11, 12, pool);
    TracyCSecureMemoryDiscardS(pool, 3);
#endif
    (void)heap, (void)pool;
}

static void locks(void)
{
    TracyCLockCtx lock = NULL;
    TracyCLockAnnounce(lock);
    TracyCLockCustomName(lock, "custom!", 6);
    TracyCLockBeforeLock(lock);
    TracyCLockAfterLock(lock);
    TracyCLockMark(lock);
    TracyCLockAfterUnlock(lock);
    TracyCLockAfterTryLock(lock, 0);
    TracyCLockTerminate(lock);
    (void)lock;
}

#ifdef NEWER
static void newer(void)
{
    TracyCFiberEnter("fiber");
    TracyCZoneN(zone, "newer", 1);
    TracyCZoneTextF(zone, "no arguments");
    TracyCZoneTextF(zone, "%d%600s", 1, "long");
    TracyCZoneNameF(zone, "name %d", 2);
    TracyCZoneEnd(zone);
    TracyCFiberLeave;

    TracyCSharedLockCtx lock = NULL;
    TracyCSharedLockAnnounce(lock);
    TracyCSharedLockCustomName(lock, "shared!", 6);
    TracyCSharedLockBeforeLock(lock);
    TracyCSharedLockAfterLock(lock);
    TracyCSharedLockMark(lock);
    TracyCSharedLockAfterUnlock(lock);
    TracyCSharedLockBeforeSharedLock(lock);
    TracyCSharedLockAfterSharedLock(lock);
    TracyCSharedLockAfterSharedUnlock(lock);
    for (int obtained = 0; obtained < 2; obtained++) {
        TracyCSharedLockAfterTryLock(lock, obtained);
    }
    TracyCSharedLockAfterUnlock(lock);
    for (int obtained = 0; obtained < 2; obtained++) {
        TracyCSharedLockAfterTrySharedLock(lock, obtained);
    }
    TracyCSharedLockAfterSharedUnlock(lock);
    TracyCSharedLockTerminate(lock);
    (void)lock;

    if (TracyCBeginSamplingProfiling())
        TracyCEndSamplingProfiling();
#ifdef TRACY_ENABLE
    ___tracy_emit_logString(TracyMessageSeverityError, 0x123456, 3, 5, "error!");
    ___tracy_emit_logStringL(TracyMessageSeverityDebug, 0x123456, 0, "debug");
    printf("%lld\n", (long long)___tracy_get_time());
#endif
}
#endif

/* Not on the main thread, for which Tracy's client has a fixed name. */
static void *worker(void *unused)
{
    char name[17] = "";
    TracyCSetThreadName("a worker with a long name");
    FILE *file = fopen("/proc/thread-self/comm", "r");
    if (!file || !fgets(name, sizeof name, file) || fclose(file))
        abort();
    printf("%d %d %s", TracyCIsStarted, TracyCIsConnected, name);
    zones();
    memory();
    locks();
#ifdef NEWER
    newer();
#endif
    messages_plots_and_frames();
    return unused;
}

int main(void)
{
    printf("%d\n", TracyCIsConnected);
    fflush(stdout);
    getchar();
    pthread_t thread;
    if (pthread_create(&thread, NULL, worker, NULL) || pthread_join(thread, NULL))
        abort();
    while (getchar() != EOF)
        continue;
    return 0;
}
