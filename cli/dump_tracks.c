#include "cli/dump_fields.h"
