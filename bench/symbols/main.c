/* Takes a stack at each call of the units, then sends a message every millisecond until killed. */
#include <unistd.h>

#include "interfaces/abi.h"

/* The linker marks the ends of the section. */
extern void (*const first_unit[])(void) __asm__("__start_units");
extern void (*const end_of_units[])(void) __asm__("__stop_units");

void take_stack(void);

void take_stack(void)
{
    /* The stock client's own frames count towards the depth. */
    ZONE_OF_DEPTH(zone, "stack", 5);
}

int main(void)
{
    for (void (*const *unit)(void) = first_unit; unit != end_of_units; unit++)
        (*unit)();
    for (;;) {
        probe_message("tick", 4);
        usleep(1000);
    }
}
