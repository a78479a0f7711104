#include "protocol/tracy/branches.h"

static bool x86_branch(const uint8_t *at, size_t left, int64_t *distance)
{
    if (left >= 5 && (at[0] == 0xe8 || at[0] == 0xe9)) /* call, jmp */
        *distance = 5 + (int64_t)(int32_t)zc_load32(at + 1);
    else if (left >= 6 && at[0] == 0x0f && at[1] >> 4 == 8) /* jcc */
        *distance = 6 + (int64_t)(int32_t)zc_load32(at + 2);
    else if (left >= 2 && (at[0] == 0xeb || at[0] >> 4 == 7)) /* Their short forms. */
        *distance = 2 + (int64_t)(int8_t)at[1];
    else
        return false;
    return true;
}

static bool arm64_branch(uint32_t instruction, int64_t *distance)
{
    if ((instruction & 0x7c000000) == 0x14000000) /* b, bl */
        *distance = (int64_t)((int32_t)(instruction << 6) >> 6) * 4;
    else if (instruction >> 24 == 0x54) /* b.cond */
        *distance = (int64_t)((int32_t)(instruction << 8) >> 13) * 4;
    else
        return false;
    return true;
}

bool zc_branch_at(enum zc_cpu cpu, struct zc_text code, size_t offset, int64_t *target)
{
    const uint8_t *at = (const uint8_t *)code.data + offset;
    size_t left = code.size - offset;
    int64_t distance = 0;
    bool found = cpu == ZC_CPU_ARM64
                     ? offset % 4 == 0 && left >= 4 && arm64_branch(zc_load32(at), &distance)
                     : x86_branch(at, left, &distance);
    *target = (int64_t)offset + distance;
    return found;
}
