/* Try it: zonecast record -o hello.zcast -- ./hello && zonecast report hello.zcast */
#include <stdio.h>
#include <zonecast/zonecast.h>

static long fibonacci(int n)
{
    ZC_FUNCTION();
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

int main(void)
{
    ZC_ZONE("hello");
    printf("%ld\n", fibonacci(20));
}
