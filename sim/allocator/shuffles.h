/* What the random sorters draw from. Each is made afresh only after the tree has changed. */
#pragma once

#include "allocator/core.h"

void shuffles_prepare_deck(Role *role);
void shuffles_prepare_lottery(Allocator *allocator);
