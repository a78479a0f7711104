/* Call stacks, and the answers about code. The model itself asks nothing about an address. */
#include "tests/unit/support/viewer/subject.h"

#include <string.h>

static void read_payload(struct viewer *viewer, int form)
{
    (void)form;
    read_field(viewer, 8);
    fill_slot(viewer, SLOT_STACK, read_field(viewer, 2));
}

static void read_stack(struct viewer *viewer, int slot)
{
    const struct bytes *stack = empty_slot(viewer, SLOT_STACK);
    uint64_t address;
    demand(viewer, stack->size && stack->size % sizeof address == 0, "a stack is whole addresses");
    for (size_t at = 0; at + sizeof address <= stack->size; at += sizeof address) {
        memcpy(&address, stack->data + at, sizeof address);
        demand(viewer, address >> 62 == (address >> 60 & 3), "a code address has no tag");
    }
    fill_slot(viewer, (enum slot)slot, 0);
    transcribe(viewer, "stack of %zu", stack->size / sizeof address);
}

static void read_frame_count(struct viewer *viewer, int form)
{
    (void)form;
    take_answer(viewer, QUERY_FRAME, read_field(viewer, 8));
    empty_slot(viewer, SLOT_STRING);
    demand(viewer, !viewer->frames_due, "one answer about an address is whole before the next");
    viewer->frames_due = read_field(viewer, 1);
    demand(viewer, viewer->frames_due, "an address has a frame");
}

static void read_frame(struct viewer *viewer, int form)
{
    (void)form;
    read_tail(viewer, 16);
    empty_slot(viewer, SLOT_STRING);
    empty_slot(viewer, SLOT_SECOND_STRING);
    viewer->frames_due -= demand(viewer, viewer->frames_due, "no answer is unasked or repeated");
}

static void read_symbol(struct viewer *viewer, int form)
{
    (void)form;
    read_field(viewer, 4);
    take_answer(viewer, QUERY_SYMBOL, read_field(viewer, 8));
    empty_slot(viewer, SLOT_STRING);
}

static void read_content(struct viewer *viewer, int type)
{
    read_field(viewer, 8);
    size_t size = read_field(viewer, 4);
    read_tail(viewer, size);
    take_answer(viewer, (enum query)type, 0);
    transcribe(viewer, "%s of %zu", type == QUERY_SOURCE_CODE ? "source" : "code", size);
}

static void read_refusal(struct viewer *viewer, int type)
{
    read_tail(viewer, type == QUERY_SOURCE_CODE ? 4 : 0);
    take_answer(viewer, (enum query)type, 0);
}

static void read_external_name(struct viewer *viewer, int answers)
{
    uint64_t thread = read_field(viewer, 8);
    read_tail(viewer, read_field(viewer, 2));
    if (answers)
        take_answer(viewer, QUERY_EXTERNAL_NAME, thread);
}

static const struct record records[] = {
    {{104, 106, 108, 123}, read_payload, 0},                 /* CallstackPayload */
    {{10, 10, 10, 10}, read_stack, SLOT_THREAD_STACK},       /* Callstack */
    {{9, 9, 9, 9}, read_stack, SLOT_SERIAL_STACK},           /* CallstackSerial */
    {{50, 52, 53, 63}, read_frame_count, 0},                 /* CallstackFrameSize */
    {{80, 82, 83, 96}, read_frame, 0},                       /* CallstackFrame */
    {{51, 53, 54, 64}, read_symbol, 0},                      /* SymbolInformation */
    {{110, 112, 114, 129}, read_content, QUERY_SYMBOL_CODE}, /* SymbolCode */
    {{111, 113, 115, 130}, read_content, QUERY_SOURCE_CODE}, /* SourceCode */
    {{92, 94, 95, 108}, read_refusal, QUERY_PARAMETER},      /* AckServerQueryNoop */
    {{94, 96, 97, 110}, read_refusal, QUERY_SYMBOL_CODE},    /* AckSymbolCodeNotAvailable */
    {{93, 95, 96, 109}, read_refusal, QUERY_SOURCE_CODE},    /* AckSourceCodeNotAvailable */
    {{109, 111, 113, 128}, read_external_name, false},       /* ExternalThreadName */
    {{108, 110, 112, 127}, read_external_name, true},        /* ExternalName */
    {.read = NULL},
};

const struct subject stacks_subject = {records, NULL};
