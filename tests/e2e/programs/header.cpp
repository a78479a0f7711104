// The header must serve C++ too.
#include "header.c" /* NOLINT(bugprone-suspicious-include) */
