/* Where Tracy installs it. */
#include "../Tracy.hpp"
