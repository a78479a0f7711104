/*
 * Loads, runs and unloads each plug-in that it is given, and prints where their code was. It does
 * not link zonecast itself.
 */
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **paths)
{
    for (int i = 1; i < count; i++) {
        void *plug_in = dlopen(paths[i], RTLD_NOW);
        void *run = plug_in ? dlsym(plug_in, "run_plug_in") : NULL;
        if (!run)
            return 1;
        ((void (*)(void))run)();
        dlclose(plug_in);
        if (dlopen(paths[i], RTLD_NOW | RTLD_NOLOAD))
            return 2;
        printf("%p ", run);
    }
    putchar('\n');
    fflush(stdout);
    while (getchar() != EOF)
        continue;
    return 0;
}
