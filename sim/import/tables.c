#include "import/tables.h"

#include <math.h>
#include <string.h>

/* Mesos takes an attribute such as 3090 for a number, and a test of text is always true of a number. */
const char *model_name(Workload *workload, const char *text)
{
    const char *name = workload_name(workload, text);
    char *end;

    (void)g_ascii_strtod(name, &end);
    if (!end[strspn(end, " 0123456789")] || strchr("[{", *name)) {
        g_autofree char *marked = g_strconcat("model-", name, NULL);

        name = workload_intern(workload, marked);
    }
    lookalikes_add(workload->names, "GPU models", name);
    return name;
}

Size size_of_amounts(const double *amounts)
{
    Size size;

    /* Something too small to be kept to thousandths is still something. */
    for (size_t i = 0; i < SIZE_COUNT; i++)
        size.of[i] = amounts[i] > 0 ? MAX(llround(MIN(amounts[i], MAX_AMOUNT) * AMOUNT_UNIT), 1) : 0;
    return size;
}
