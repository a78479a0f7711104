/* The macros of TracyOpenGL.hpp, on Mesa. It draws after a line of input. */
#define TRACY_CALLSTACK 2 /* At 0, Tracy 0.13.1 announces stacks that it does not send. */
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <tracy/TracyOpenGL.hpp>

#include <cstdio>

/* Those of packaging/driver.h, which would bring our headers into the build with Tracy's. */
extern "C" void (*(*driver_open(int argc, char **argv))(const char *name))();
extern "C" long long driver_command(const char *command, long long number);

static void draw()
{
    char name[] = "transient";
    TracyGpuZone("plain");
    {
        TracyGpuZoneC("colored", tracy::Color::Gold);
        driver_command("work", 1);
    }
    TracyGpuNamedZone(inactive, "inactive", false);
    TracyGpuNamedZoneC(named, "named", 0x102030, true);
    TracyGpuZoneTransient(transient, name, true);
    TracyGpuNamedZoneS(deep, "deep", 2, true);
    (void)name;
}

int main(int argc, char **argv)
{
    if (!driver_open(argc, argv))
        return 1;
    printf("%d\n", TracyIsConnected);
    fflush(stdout);
    getchar();

    TracyGpuContext;
    TracyGpuContextName("graphics!", 8);
    for (int frame = 0; frame < 2; frame++) {
        draw();
        driver_command("finish", 0);
        TracyGpuCollect;
    }
    TracyMessageL("drawn");
    while (getchar() != EOF)
        continue;
    return static_cast<int>(glGetError());
}
