/* Where Tracy installs it. */
#include "../TracyOpenGL.hpp"
