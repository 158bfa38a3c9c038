#include "allocator/shuffles.h"

void shuffles_prepare_deck(Role *role)
{
    if (!role->deck_is_stale)
        return;
    role->deck_is_stale = false;
    role->deck.count = 0;
    VEC_EACH (member, role->own.members)
        if ((*member)->listed)
            *vec_add(role->deck) = (Client *)*member;
}

static void enter_lottery(Allocator *allocator, const Node *node, double chance)
{
    double sum = 0;

    if (node->type == NODE_OWN) {
        lottery_add(&allocator->lottery, chance);
        *vec_add(allocator->lottery_roles) = node->role;
        return;
    }
    VEC_EACH (member, node->members)
        sum += (*member)->weight;
    VEC_EACH (member, node->members)
        if ((*member)->listed)
            enter_lottery(allocator, *member, chance * (*member)->weight / sum);
}

void shuffles_prepare_lottery(Allocator *allocator)
{
    if (!allocator->lottery_is_stale)
        return;
    allocator->lottery_is_stale = false;
    allocator->lottery_roles.count = 0;
    lottery_empty(&allocator->lottery);
    enter_lottery(allocator, &allocator->root, 1);
}
