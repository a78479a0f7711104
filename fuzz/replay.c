/* Runs a fuzz target on each file of a corpus, with any compiler and no fuzzer. */
#include "fuzz/target.h"
#include "tests/unit/support/require.h"

#include <ftw.h>

static size_t replayed;

static int replay(const char *path, const struct stat *status, int type)
{
    if (type != FTW_F)
        return 0;
    size_t size = (size_t)status->st_size;
    uint8_t *data = malloc(size ? size : 1);
    FILE *file = fopen(path, "rb");
    REQUIRE(data && file && fread(data, 1, size, file) == size);
    fclose(file);

    fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(data, size);
    free(data);
    replayed++;
    return 0;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        REQUIRE(ftw(argv[i], replay, 8) == 0);
    if (!replayed)
        fprintf(stderr, "usage: %s FILE_OR_FOLDER... (with at least one file)\n", argv[0]);
    return !replayed;
}
