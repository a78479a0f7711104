#include "sites.h"

#include <link.h>

enum {
    PROBES_MAX = 4,
    COMPUTED_SLOTS_LOG2 = 12,
    COMPUTED_WORDS_MAX = 16
};

/* A site with a copy of its name, padded as OCaml pads it. */
struct computed_site {
    struct zc_site site;
    size_t size;
    uintnat words[];
};

/* Apart from the literals, which names that are never used again would crowd out. */
static struct zc_site *_Atomic computed_slots[1 << COMPUTED_SLOTS_LOG2];

struct zc_site *_Atomic zcml_literal_slots[1 << LITERAL_SLOTS_LOG2];
uintptr_t zcml_literals_start;
uintptr_t zcml_literals_size;

static int note_segment(struct dl_phdr_info *file, size_t size, void *variable)
{
    (void)size;
    for (const ElfW(Phdr) *at = file->dlpi_phdr; at < file->dlpi_phdr + file->dlpi_phnum; at++) {
        uintptr_t start = file->dlpi_addr + at->p_vaddr;
        if (at->p_type == PT_LOAD && (uintptr_t)variable - start < at->p_memsz) {
            zcml_literals_start = start;
            zcml_literals_size = at->p_filesz;
            return 1;
        }
    }
    return 0;
}

/* OCaml's literals are in the same segment as C's variables. */
__attribute__((constructor)) static void find_literals(void)
{
    dl_iterate_phdr(note_segment, zcml_literal_slots);
}

static uintnat word_of(value string, size_t index)
{
    uintnat word;
    memcpy(&word, String_val(string) + index * sizeof word, sizeof word);
    return word;
}

static inline bool is_computed_site(const struct zc_site *site, const struct place *place)
{
    const struct computed_site *copy = (const struct computed_site *)site;
    if (copy->size != Wosize_val(place->name) || !has_all_but_name(site, place))
        return false;
    uintnat difference = 0;
    for (size_t i = 0; i < copy->size; i++)
        difference |= copy->words[i] ^ word_of(place->name, i);
    return !difference;
}

static __attribute__((cold)) struct zc_site *new_site(const struct place *place)
{
    /* A site's texts end at the first NUL. */
    if (!caml_string_is_c_safe(place->name) || !caml_string_is_c_safe(place->function) ||
        !caml_string_is_c_safe(place->file))
        return NULL;
    size_t size = is_literal(place->name) ? 0 : Wosize_val(place->name);
    struct computed_site *copy = malloc(sizeof *copy + size * sizeof *copy->words);
    if (!copy)
        return NULL;
    copy->size = size;
    memcpy(copy->words, String_val(place->name), size * sizeof *copy->words);
    copy->site =
        (struct zc_site){.name = size ? (const char *)copy->words : String_val(place->name),
                         .function = String_val(place->function),
                         .file = String_val(place->file),
                         .line = place->line};
    return &copy->site;
}

static inline struct zc_site *search(struct zc_site *_Atomic *slots, int slots_log2,
                                     const struct place *place, uint64_t name_key,
                                     bool (*is)(const struct zc_site *, const struct place *))
{
    size_t first = hash_place(place, name_key) >> (64 - slots_log2);
    for (size_t i = first; i < first + PROBES_MAX; i++) {
        struct zc_site *_Atomic *slot = &slots[i % ((size_t)1 << slots_log2)];
        struct zc_site *site = atomic_load_explicit(slot, memory_order_acquire);
        if (!site) {
            struct zc_site *made = new_site(place);
            if (!made || atomic_compare_exchange_strong(slot, &site, made))
                return made;
            free(made);
        }
        if (site && is(site, place))
            return site;
    }
    return NULL;
}

struct zc_site *zcml_find_site(const struct place *place)
{
    if (!is_literal(place->function) || !is_literal(place->file))
        return NULL;
    if (is_literal(place->name))
        return search(zcml_literal_slots, LITERAL_SLOTS_LOG2, place, place->name, is_literal_site);
    if (Wosize_val(place->name) > COMPUTED_WORDS_MAX)
        return NULL;

    uint64_t key = 0;
    for (size_t i = 0; i < Wosize_val(place->name); i++)
        key = scatter((key << 32 | key >> 32) ^ word_of(place->name, i));
    return search(computed_slots, COMPUTED_SLOTS_LOG2, place, key, is_computed_site);
}
