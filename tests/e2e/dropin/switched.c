/* Built with each of Tracy's switches. It obeys the letters of its input, and answers each line. */
#include <tracy/TracyC.h>

#include <stdio.h>

/* As early as a program can be. */
__attribute__((constructor(101))) static void first_of_all(void)
{
    TracyCMessageL("first of all");
}

static void record(void)
{
    static const uint32_t pixels[16];
    TracyCZoneN(zone, "plain", 1);
    TracyCZoneNS(deep, "deep", 2, 1);
    TracyCAlloc(pixels, 1);
    TracyCFree(pixels);
    TracyCMessageL("message");
    TracyCFrameMark;
    TracyCFrameImage(pixels, 4, 4, 0, 0);
    TracyCFrameMark;
    TracyCZoneEnd(deep);
    TracyCZoneEnd(zone);
}

int main(void)
{
    for (int letter; (letter = getchar()) != EOF;) {
        if (letter == 'r')
            record();
        if (letter == '+')
            ___tracy_startup_profiler();
        if (letter == '-')
            ___tracy_shutdown_profiler();
        if (letter == '\n')
            printf("%d %d\n", TracyCIsStarted, TracyCIsConnected);
        fflush(stdout);
    }
    return 0;
}
