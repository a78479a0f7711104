#include "abi.h"

#include "cases/all.h"

const struct bench_case client_cases[] = {ALL_CASES, END_OF_CASES};
