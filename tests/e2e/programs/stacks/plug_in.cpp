/* Built twice, with the same code at the same offsets but another NAME and FRAME_SIZE. */
#include <zonecast/zonecast.h>

#include <stdexcept>

namespace NAME
{
template <typename Number> __attribute__((noinline)) Number work(Number number)
{
    volatile char room[FRAME_SIZE];
    room[0] = 0;
    zc_log_with(ZC_SEVERITY_INFO, 0, "plug-in", 7, zc_callstack_capture(32)); /* line: work */
    if (number)
        throw std::runtime_error("expected");
    return room[0];
}
} // namespace NAME

extern "C" long run()
{
    static volatile long throws = 1;
    try {
        return NAME::work<long>(throws);
    } catch (const std::runtime_error &) {
        return 41;
    }
}
