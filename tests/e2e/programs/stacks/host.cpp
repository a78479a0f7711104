/* Makes the host a C++ program, which throws when the profiler has done all that it will. */
#include <cstdlib>
#include <stdexcept>

static void throw_and_catch()
{
    try {
        throw std::runtime_error("expected");
    } catch (const std::runtime_error &) {
        return;
    }
}

static const int registered __attribute__((used)) = std::atexit(throw_and_catch);
