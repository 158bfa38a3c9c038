#include "allocator/subscriptions.h"

#include "allocator/tree.h"

SubscriptionNode *subscriptions_add(Allocator *allocator, FrameworkId id, const RolePath *role)
{
    Framework *framework = allocator->frameworks.at[id];
    SubscriptionNode *subscription = g_new0(SubscriptionNode, 1);
    Role *parent = tree_role(allocator, role);
    subscription->node = (Node){
        .type = NODE_SUBSCRIPTION, .parent = &parent->own, .role = parent, .weight = 1, .name = framework->info->name};
    if (allocator->config->share_accounting == ACCOUNT_INCONSISTENT)
        subscription->charged_reserved = g_new0(Quantities, 1);
    subscription->path = role;
    subscription->framework = framework;
    subscription->framework_id = id;
    subscription->minimum = allocator->config->minimum;
    subscription->index = allocator->subscriptions.count;
    *vec_add(allocator->subscriptions) = subscription;
    *vec_add(allocator->chains) = (FilterChain){0};
    return *vec_add(framework->subscriptions) = subscription;
}

void subscription_set_listed(Allocator *allocator, SubscriptionNode *subscription, bool listed)
{
    if (listed != subscription->node.listed && subscription->minimum != allocator->config->minimum)
        allocator->own_minimums += listed ? 1 : UINT32_MAX;
    if (listed != subscription->node.listed && subscription->constraints)
        allocator->constrained += listed ? 1 : UINT32_MAX;
    tree_set_listed(allocator, subscription, listed);
}

void subscription_refresh(Allocator *allocator, SubscriptionNode *subscription)
{
    bool tracked = subscription->subscribed || subscription->holding_count > 0;
    bool asks = subscription->subscribed && !subscription->suppressed && subscription->framework->active;

    allocator->asking += (uint32_t)asks - subscription->asks;
    subscription->asks = asks;
    if (tracked)
        tree_set_tracked(allocator, subscription, true);
    subscription_set_listed(allocator, subscription, asks && !subscription->framework->withheld);
    if (!tracked)
        tree_set_tracked(allocator, subscription, false);
}
