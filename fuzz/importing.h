/* What the fuzz targets of other tools' formats share. */
#ifndef FUZZ_IMPORTING_H
#define FUZZ_IMPORTING_H

#include "formats/importer.h"

/*
 * The input is two bytes (the size of a piece, which allocation fails) and then the file. What is
 * composed must be an undamaged recording that keeps repair's rules, however the file is cut up.
 */
void fuzz_import(const struct zc_import_format *format, const uint8_t *data, size_t size);

#endif
