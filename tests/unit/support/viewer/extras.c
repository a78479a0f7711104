/* Frame images, sections, parameters and CPUs. */
#include "tests/unit/support/viewer/subject.h"

/* Returns whether the key is new to the table. */
static bool is_first(struct table *table, uint64_t key)
{
    size_t count = table->count;
    table_get(table, key, 0);
    return table->count > count;
}

static void read_image_data(struct viewer *viewer, int form)
{
    (void)form;
    read_field(viewer, 8);
    fill_slot(viewer, SLOT_IMAGE, read_field(viewer, 4));
}

static void read_image(struct viewer *viewer, int form)
{
    (void)form;
    uint64_t frame = read_field(viewer, 4);
    uint64_t width = read_field(viewer, 2);
    uint64_t height = read_field(viewer, 2);
    read_field(viewer, 1);
    size_t size = empty_slot(viewer, SLOT_IMAGE)->size;
    demand(viewer, size && width % 4 == 0 && height % 4 == 0 && size == width * height / 2,
           "an image is whole blocks, and has their data");
    demand(viewer, frame < viewer->frames_before || is_first(&viewer->images, frame),
           "a frame has one image");
    transcribe(viewer, "image %" PRIu64 " x %" PRIu64, width, height);
}

static void read_section(struct viewer *viewer, int enters)
{
    uint64_t time = time_of_delta(viewer, CLOCK_THREAD, read_field(viewer, 8));
    uint64_t id = read_field(viewer, 4);
    bool *open = table_get(&viewer->sections, id, sizeof *open);
    demand(viewer, id && *open != enters, "a section has an id, and is entered and left in turn");
    *open = enters;
    if (enters)
        transcribe(viewer, "%" PRIu64 " section \"%s\" in %" PRIu64, time,
                   empty_slot(viewer, SLOT_STRING)->data, read_field(viewer, 2));
    else
        transcribe(viewer, "%" PRIu64 " section ends", time);
}

static void read_category(struct viewer *viewer, int form)
{
    (void)form;
    transcribe(viewer, "category %" PRIu64 " is \"%s\"", read_field(viewer, 2),
               empty_slot(viewer, SLOT_STRING)->data);
}

static void read_parameter(struct viewer *viewer, int form)
{
    (void)form;
    demand(viewer, is_first(&viewer->parameters, read_field(viewer, 4)), "a control is shown once");
    ask_once(viewer, QUERY_STRING, read_field(viewer, 8));
    demand(viewer, read_field(viewer, 1) <= (viewer->protocol == 82 ? 2 : 1),
           "a control is of a known kind");
    transcribe(viewer, "parameter = %" PRId32, (int32_t)read_field(viewer, 4));
}

static void read_cpu(struct viewer *viewer, int form)
{
    (void)form;
    read_tail(viewer, 12);
    demand(viewer, is_first(&viewer->cpus, read_field(viewer, 4)), "a CPU is described once");
}

static void read_load(struct viewer *viewer, int form)
{
    (void)form;
    uint64_t time = time_of_tick(viewer, read_field(viewer, 8));
    read_field(viewer, 4);
    demand(viewer, time >= viewer->load_time, "the times of CPU load never decrease");
    viewer->load_time = time;
}

static const struct record records[] = {
    {{107, 109, 111, 126}, read_image_data, 0}, /* FrameImageData */
    {{14, 14, 14, 18}, read_image, 0},          /* FrameImage */
    {{NO, NO, NO, 70}, read_section, true},     /* SectionEnter */
    {{NO, NO, NO, 71}, read_section, false},    /* SectionLeave */
    {{NO, NO, NO, 72}, read_category, 0},       /* SectionSetup */
    {{91, 93, 94, 107}, read_parameter, 0},     /* ParamSetup */
    {{95, 97, 98, 111}, read_cpu, 0},           /* CpuTopology */
    {{81, 83, 84, 97}, read_load, 0},           /* SysTimeReport */
    {.read = NULL},
};

static void release(struct viewer *viewer)
{
    table_free(&viewer->images, NULL);
    table_free(&viewer->sections, NULL);
    table_free(&viewer->parameters, NULL);
    table_free(&viewer->cpus, NULL);
}

const struct subject extras_subject = {records, release};
