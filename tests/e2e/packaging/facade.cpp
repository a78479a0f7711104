#include "facade.c" // NOLINT(bugprone-suspicious-include)
