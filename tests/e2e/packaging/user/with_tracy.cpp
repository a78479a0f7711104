// Projects reach Tracy's headers by both kinds of path.
#include <common/TracyColor.hpp>
#include <tracy/Tracy.hpp>

int main()
{
    for (int i = 0; i < 3; i++) {
        ZoneScopedNC("traced", tracy::Color::Red);
    }
}
