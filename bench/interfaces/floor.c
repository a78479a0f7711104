#include "floor.h"

#include "cases/all.h"

const struct bench_case floor_cases[] = {ALL_CASES, END_OF_CASES};
