// The header must serve C++ too.
#include "header.c"
