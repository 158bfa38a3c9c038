/* Subscriptions, and their places in the role tree. */
#pragma once

#include "allocator/core.h"

SubscriptionNode *subscriptions_add(Allocator *allocator, FrameworkId id, const RolePath *role);

/* If the framework has never had @role, this makes one that is not subscribed. */
static inline SubscriptionNode *subscriptions_get(Allocator *allocator, FrameworkId id, const RolePath *role)
{
    const Framework *framework = allocator->frameworks.at[id];

    /* They are in the order of its description, unless it has changed its roles. */
    if (G_UNLIKELY(framework->info->by_role != NULL)) {
        uint32_t index = framework_find_role(framework->info, role);

        if (index < framework->subscriptions.count && framework->subscriptions.at[index]->path == role)
            return framework->subscriptions.at[index];
    }
    VEC_EACH (subscription, framework->subscriptions)
        if ((*subscription)->path == role)
            return *subscription;
    return subscriptions_add(allocator, id, role);
}

/* Its minimum may change only while it is not listed. */
void subscription_set_listed(Allocator *allocator, SubscriptionNode *subscription, bool listed);

/* Puts it where its state says that it belongs. */
void subscription_refresh(Allocator *allocator, SubscriptionNode *subscription);
