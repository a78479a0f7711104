/* Where a piece of machine code can jump to: the viewer disassembles it, and asks about those. */
#ifndef ZC_PROTOCOL_TRACY_BRANCHES_H
#define ZC_PROTOCOL_TRACY_BRANCHES_H

#include "protocol/process.h"
#include "protocol/text.h"

#include <stdbool.h>

/*
 * Whether the bytes at `offset` read as a direct call or jump; if so, *target is its distance from
 * the start of the code. On x86 they may be the middle of some other instruction.
 */
bool zc_branch_at(enum zc_cpu cpu, struct zc_text code, size_t offset, int64_t *target);

#endif
