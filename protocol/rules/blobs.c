/* The parts of a blob come one after another. One whose start was missed is left out. */
#include "protocol/rules/rules.h"

bool zc_blobs_repair(struct zc_state *state, const struct zc_event *event)
{
    struct zc_blob *blob = &state->blob;
    bool continues = blob->left && event->id == blob->name && event->size <= blob->left &&
                     event->value == blob->left - event->size;
    if (!continues || event->aux == ZC_BLOB_CUT)
        *blob = (struct zc_blob){.name = event->id, .is_cut = event->aux == ZC_BLOB_CUT};
    blob->size += event->size;
    blob->left = event->value;
    return !blob->is_cut;
}

void zc_blobs_checkpoint(const struct zc_state *state, struct zc_sink sink)
{
    if (state->blob.left)
        ZC_SEND(sink, .kind = ZC_EV_BLOB, .id = state->blob.name, .aux = ZC_BLOB_CUT,
                .value = state->blob.left);
}
