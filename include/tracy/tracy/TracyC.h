/* Where Tracy installs it. */
#include "../TracyC.h"
