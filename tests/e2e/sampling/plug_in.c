/* Built twice, with another NAME and FRAME_SIZE. */
#include "sampled.h"

APART static void NAME(int count)
{
    char room[FRAME_SIZE];
    for (int i = 0; i < count; i++)
        __asm__ volatile("" : : "r"(room) : "memory");
}

APART void enter(int count)
{
    NAME(count);
}
