#include "formats/fxt/fxt.h"
