/* Placement for `misfit: stop`. Waiting jobs stand in one line, and only its head is tried. */
#pragma once

#include "cluster/model/records.h"

/* Fills the decision's slots, and drops those that stay empty. */
void line_place(Model *model);
