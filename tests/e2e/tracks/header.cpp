/* NOLINTNEXTLINE(bugprone-suspicious-include) */
#include "header.c"
