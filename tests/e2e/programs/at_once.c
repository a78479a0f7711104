/* A program that ends as soon as it has begun. */
#include <zonecast/zonecast.h>

int main(void)
{
    ZC_ZONE("brief");
    zc_message("gone");
    return 0;
}
