/*
 * The cases, each written once against the probes that a header in interfaces/ defines.
 *
 * To add one: write NAME_loop and NAME_step in a file here, list it below, give the interfaces
 * any new probe, and add its row to harness/catalogue.py.
 */
#include "burst.h"
#include "deep.h"
#include "essay.h"
#include "fiber.h"
#include "frame.h"
#include "location.h"
#include "lock.h"
#include "memory.h"
#include "message.h"
#include "plot.h"
#include "stack.h"
#include "text.h"
#include "wide.h"
#include "zone.h"

#define ALL_CASES                                                                                \
    CASE(zone), CASE(location), CASE(text), CASE(message), CASE(plot), CASE(frame), CASE(fiber), \
        CASE(stack), CASE(memory), CASE(lock), CASE(deep), CASE(wide), CASE(essay), CASE(burst)
