/* libFuzzer's entry point, for the target that FUZZ_TARGET names. */
#include "targets.h"

#include <glib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const FuzzTarget *target = fuzz_targets;

    while (target->name && g_strcmp0(target->name, g_getenv("FUZZ_TARGET")) != 0)
        target++;
    if (!target->name)
        g_error("FUZZ_TARGET names no target");
    target->take(data, size);
    return 0;
}
