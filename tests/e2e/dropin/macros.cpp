/* The same as macros.c, for Tracy.hpp. */
#include <tracy/Tracy.hpp>

#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <string>
#include <thread>

/* NOLINTBEGIN(bugprone-lambda-function-name, cert-err58-cpp): programs do write these. */

namespace
{

const char heap[16] = {};

/* C++11 has no shared mutex, and one thread needs none. */
struct Shareable {
    void lock()
    {
    }
    void unlock()
    {
    }
    bool try_lock()
    {
        return true;
    }
    void lock_shared()
    {
    }
    void unlock_shared()
    {
    }
    bool try_lock_shared()
    {
        return true;
    }
};

template <class Number> inline void scoped(Number number)
{
    /* clang-format off */
    ZoneScoped
    ZoneText("text and more", 4);
    /* clang-format on */
    ZoneTextF("no arguments");
    ZoneTextF("number %d", static_cast<int>(number));
    ZoneValue(number);
    ZoneColor(tracy::Color::RebeccaPurple);
    {
        ZoneScopedN("N");
        ZoneName("renamed!", 7);
        [] { ZoneScopedC(tracy::Color::Gray50); }();
    }
    {
        ZoneScopedNC("NC", tracy::Color::DodgerBlue3);
        ZoneNameF("active %d", ZoneIsActive);
    }
    (void)number;
}

void scoped_with_stacks()
{
    ZoneScopedS(3);
    [] { ZoneScopedNS("NS", 3); }();
    [] { ZoneScopedCS(0x112233, 3); }();
    [] { ZoneScopedNCS("NCS", 0x445566, 3); }();
}

void named()
{
    ZoneNamed(a, true);
    ZoneTextV(a, "text!", 4);
    ZoneTextVF(a, "%s", "formatted");
    ZoneValueV(a, 9);
    ZoneColorV(a, 0x010203);
    ZoneNamedN(inactive, "inactive", false);
    ZoneTextV(inactive, "lost", 4);
    ZoneNamedC(b, 0x112233, true);
    ZoneNameV(b, "b!", 1);
    ZoneNamedNC(c, "c", 0x445566, true);
    ZoneNameVF(c, "active %d", ZoneIsActiveV(inactive));
    ZoneNamedS(d, 3, true);
    ZoneNamedNS(e, "e", 3, true);
    ZoneNamedCS(f, 0x112233, 3, true);
    ZoneNamedNCS(g, "g", 0x445566, 3, true);
}

void transient()
{
    const std::string name = "made at " + std::to_string(12);
    ZoneTransient(a, true);
    ZoneTransientN(b, name.c_str(), true);
    ZoneTransientN(inactive, "inactive", false);
    ZoneTransientS(c, 3, true);
    ZoneTransientNS(d, name.c_str(), 3, true);
#ifdef TRACY_ENABLE
    ZoneTransientNC(e, name.c_str(), 0x778899, true);

    /* As the wrappers of game engines do it. */
    static constexpr tracy::SourceLocationData location{"own", "function", "file.cpp", 7, 0x102030};
    tracy::ScopedZone own(&location);
    own.TextFmt("%d", 5);
    own.NameFmt("own name");
#endif
}

void messages_plots_and_frames()
{
    static const char plot[] = "plot", marks[] = "marks", spans[] = "spans";
    static const uint32_t pixels[16] = {0};
    TracyMessage("sized!", 5);
    TracyMessageL("literal");
    TracyMessageC("colored!", 7, 0x102030);
    TracyMessageLC("colored literal", tracy::Color::Red);
    TracyMessageS("S!", 1, 3);
    TracyMessageLS("LS", 3);
    TracyMessageCS("CS!", 2, 0x102030, 3);
    TracyMessageLCS("LCS", 0x405060, 3);
    TracyAppInfo("info!", 4);

    TracyPlotConfig(plot, tracy::PlotFormatType::Percentage, false, true, 0x708090);
    TracyPlot(plot, 0.5);
    TracyPlot(plot, 1.5F);
    TracyPlot(plot, int64_t{-2});

    FrameMark;
    FrameImage(pixels, 4, 4, 0, false);
    FrameMark;
    FrameMarkNamed(marks);
    FrameMarkStart(spans);
    FrameMarkEnd(spans);
    (void)plot, (void)marks, (void)spans, (void)pixels;
}

void memory()
{
    static const char pool[] = "pool";
    TracyAlloc(heap, 1);
    TracyFree(heap);
    TracyAllocS(heap + 1, 2, 3);
    TracyFreeS(heap + 1, 3);
    TracySecureAlloc(heap + 2, 3);
    TracySecureFree(heap + 2);
    TracySecureAllocS(heap + 3, 4, 3);
    TracySecureFreeS(heap + 3, 3);
    TracyAllocN(heap + 4, 5, pool);
    TracyFreeN(heap + 4, pool);
    TracyAllocNS(heap + 5, 6, 3, pool);
    TracyFreeNS(heap + 5, 3, pool);
    TracySecureAllocN(heap + 6, 7, pool);
    TracySecureFreeN(heap + 6, pool);
    TracySecureAllocNS(heap + 7, 8, 3, pool);
    TracySecureFreeNS(heap + 7, 3, pool);
    TracyAllocN(heap + 8, 9, pool);
    TracyMemoryDiscard(pool);
    TracyAllocN(heap + 9, 10, pool);
    TracySecureMemoryDiscard(pool);
#ifdef NEWER
    TracyAllocN(heap + 10, 11, pool);
    TracyMemoryDiscardS(pool, 3);
    TracyAllocN(heap + 11, 12, pool);
    TracySecureMemoryDiscardS(pool, 3);
#endif
    (void)heap, (void)pool;
}

TracyLockableN(std::recursive_mutex, global, "a global");

struct Guarded {
    TracyLockable(std::mutex, member);
    TracySharedLockable(Shareable, table);
};

void locks()
{
    Guarded guarded;
    {
        std::unique_lock<LockableBase(std::mutex)> hold(guarded.member);
        LockMark(guarded.member);
        std::condition_variable_any().wait_for(hold, std::chrono::seconds(0));
    }
    std::lock_guard<LockableBase(std::recursive_mutex)> hold(global);

    SharedLockableBase(Shareable) &table = guarded.table;
    table.lock_shared();
    table.unlock_shared();
    table.lock();
    table.unlock();

    TracySharedLockableN(Shareable, other, "described");
    LockableName(other, "custom!", 6);
#ifdef NEWER
    if (other.try_lock())
        other.unlock();
    if (other.try_lock_shared())
        other.unlock_shared();
#endif
    (void)other;
}

#ifdef NEWER
void newer()
{
    TracyFiberEnter("first");
    [] { ZoneScopedN("in the first"); }();
    TracyFiberEnterHint("second", 1);
    [] { ZoneScopedN("in the second"); }();
    TracyFiberLeave;

    TracyLogString(tracy::MessageSeverity::Error, 0x123456, 3, 5, "error!");
    TracyLogString(tracy::MessageSeverity::Debug, 0x123456, 0, "debug");

    TracySectionSetup(4, "category %d", 4);
    const uint32_t plain = TracySectionEnter("plain");
    const uint32_t level = TracySectionEnterCategory(4, "level %d", 2);
    TracySectionLeave(plain);
    TracySectionLeave(level);
    (void)plain, (void)level;
}
#endif

void worker()
{
    char name[16] = "";
    tracy::SetThreadNameWithHint("a hint", 1);
    tracy::SetThreadName("a worker with a long name");
    pthread_getname_np(pthread_self(), name, sizeof name);
    printf("%d %d %s\n", TracyIsStarted, TracyIsConnected, name);
    scoped(1UL);
    scoped(2U);
    scoped_with_stacks();
    named();
    transient();
    memory();
    locks();
#ifdef NEWER
    newer();
#endif
    TracyParameterRegister(
        [](void *format, uint32_t index, int32_t value) {
            printf(static_cast<const char *>(format), index, value);
            fflush(stdout);
        },
        const_cast<char *>("edited %u %d\n"));
    TracyParameterSetup(1000, "count", false, -5);
    TracyParameterSetup(7, "switch", true, 1);
    TracyParameterSetup(8, "switch", true, 0);
    messages_plots_and_frames();
}

} // namespace

/* NOLINTEND(bugprone-lambda-function-name, cert-err58-cpp) */

int main()
{
    TracyNoop;
    TracySetProgramName("macros");
    TracySourceCallbackRegister(nullptr, nullptr);
    printf("%d\n", TracyIsConnected);
    fflush(stdout);
    getchar();
    std::thread(worker).join();
    while (getchar() != EOF)
        continue;
    return 0;
}
