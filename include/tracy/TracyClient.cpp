/*
 * For a build that compiles Tracy's client from this one file. The client is in libzonecast; all
 * that is left here is to pass on the switches, which such a build may set for this file alone.
 */
#include "common/TracyApi.h"
