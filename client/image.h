/* Frame images. The caller only copies pixels, as 4 x 4 tiles; the drain compresses them. */
#ifndef ZC_CLIENT_IMAGE_H
#define ZC_CLIENT_IMAGE_H

#include "protocol/log.h"

/* Adds a queue's ZC_EV_IMAGE_DATA, whose text is tiles, to the log as BC1. */
void zc_image_compress(struct zc_log *log, struct zc_event part);

#endif
