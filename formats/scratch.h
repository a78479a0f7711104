#ifndef ZC_FORMATS_SCRATCH_H
#define ZC_FORMATS_SCRATCH_H

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

/* Where temporary files go. Not /tmp, which is often memory. */
static inline const char *zc_scratch_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

/* A private file without a name; or null, with errno set. tmpfile() would ignore TMPDIR. */
static inline FILE *zc_scratch_file(void)
{
    int fd = open(zc_scratch_folder(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    return fd < 0 ? NULL : fdopen(fd, "w+");
}

#endif
