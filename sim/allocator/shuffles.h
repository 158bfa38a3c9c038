/* What the random sorters draw from. Each is made afresh only after the tree has changed. */
#pragma once

#include "allocator/core.h"

void shuffles_prepare_deck(Role *role);
RoleLottery *shuffles_get_lottery(Allocator *allocator);
void shuffles_fill_lottery(RoleLottery *roles, const Node *root);
void shuffles_clear_lottery(RoleLottery *roles);
