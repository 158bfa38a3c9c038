#include "allocator/shuffles.h"

void shuffles_prepare_deck(Role *role)
{
    if (!role->deck_is_stale)
        return;
    role->deck_is_stale = false;
    role->deck.count = 0;
    VEC_EACH (member, role->own.members)
        if ((*member)->listed)
            *vec_add(role->deck) = subscription_of(*member);
}

static void enter_lottery(RoleLottery *roles, const Node *node, double chance)
{
    double sum = 0;

    if (node->type == NODE_OWN) {
        lottery_add(&roles->lottery, chance);
        *vec_add(roles->roles) = node->role;
        return;
    }
    VEC_EACH (member, node->members)
        sum += (*member)->weight;
    VEC_EACH (member, node->members)
        if ((*member)->listed)
            enter_lottery(roles, *member, chance * (*member)->weight / sum);
}

void shuffles_fill_lottery(RoleLottery *roles, const Node *root)
{
    roles->roles.count = 0;
    lottery_empty(&roles->lottery);
    enter_lottery(roles, root, 1);
}

void shuffles_clear_lottery(RoleLottery *roles)
{
    lottery_clear(&roles->lottery);
    vec_free(roles->roles);
}

RoleLottery *shuffles_get_lottery(Allocator *allocator)
{
    if (allocator->lottery_is_stale || !allocator->takes_short_cuts)
        shuffles_fill_lottery(&allocator->role_lottery, &allocator->root);
    allocator->lottery_is_stale = false;
    return &allocator->role_lottery;
}
