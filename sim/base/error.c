#include "base/error.h"

GQuark offersim_error_quark(void)
{
    return g_quark_from_static_string("offersim");
}
