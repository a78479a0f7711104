/* A program that knows only Tracy. */
#include <tracy/TracyC.h>

#if defined(TRACY_ENABLE) && defined(WANTED_DEPTH) && TRACY_CALLSTACK != WANTED_DEPTH
#error "Tracy's options did not reach the program"
#endif

int main(void)
{
    for (int i = 0; i < 3; i++) {
        TracyCZoneN(zone, "traced", 1);
        TracyCZoneEnd(zone);
    }
}
