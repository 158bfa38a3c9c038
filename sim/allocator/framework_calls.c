#include "allocator/framework_calls.h"

#include "allocator/filters.h"
#include "allocator/holdings.h"
#include "allocator/hooks.h"
#include "allocator/maintenance.h"
#include "allocator/subscriptions.h"
#include "allocator/suitors.h"

static void subscribe(Allocator *allocator, FrameworkId id, const Subscription *asked)
{
    SubscriptionNode *subscription = subscriptions_get(allocator, id, asked->role);

    if (subscription->suppressed && !asked->suppressed)
        filters_clear_subscription(allocator, subscription, REASON_FRAMEWORK_CHANGED);
    subscription_set_listed(allocator, subscription, false);
    subscription->subscribed = true;
    subscription->suppressed = asked->suppressed;
    subscription->minimum = asked->minimum ? asked->minimum : allocator->config->minimum;
    suitors_set_constraints(allocator, subscription, asked->constraints);
    subscription->capabilities = subscription->framework->info->capabilities;
    subscription_refresh(allocator, subscription);
}

static void unsubscribe(Allocator *allocator, SubscriptionNode *subscription, Reason reason)
{
    filters_clear_subscription(allocator, subscription, reason);
    subscription->subscribed = subscription->suppressed = false;
    subscription_refresh(allocator, subscription);
}

void framework_calls_update(Allocator *allocator, FrameworkId id, const FrameworkInfo *info)
{
    Framework *framework = allocator->frameworks.at[id];

    /* New roles first, so that a parent that they share with old ones keeps its count. */
    framework->info = info;
    for (uint32_t i = 0; i < info->subscription_count; i++)
        subscribe(allocator, id, &info->subscriptions[i]);
    VEC_EACH (subscription, framework->subscriptions)
        if ((*subscription)->subscribed && framework_find_role(info, (*subscription)->path) == NO_ID)
            unsubscribe(allocator, *subscription, REASON_FRAMEWORK_CHANGED);
    maintenance_clear_filters(allocator, NO_ID, id);
}

void framework_calls_add(Allocator *allocator, FrameworkId id, const FrameworkInfo *info)
{
    vec_cover(allocator->frameworks, id);
    allocator->members++;
    allocator->frameworks.at[id] = g_new0(Framework, 1);
    allocator->frameworks.at[id]->active = true;
    framework_calls_update(allocator, id, info);
    allocator->wants_full_pass = true;
}

static void free_framework(Framework *framework)
{
    VEC_EACH (subscription, framework->subscriptions) {
        g_free((*subscription)->charged_reserved);
        g_free(*subscription);
    }
    vec_free(framework->subscriptions);
    g_free(framework);
}

void framework_calls_remove(Allocator *allocator, FrameworkId id)
{
    Framework *framework = allocator->frameworks.at[id];

    VEC_EACH (subscription, framework->subscriptions) {
        unsubscribe(allocator, *subscription, REASON_FRAMEWORK_LEFT);
        for (AgentId agent = 0; (*subscription)->holding_count > 0; agent++)
            holdings_release_all(allocator, agent, framework);
    }
    VEC_EACH (maintenance, allocator->maintenances)
        maintenance_answer(allocator, (*maintenance)->agent, id, 0);
    maintenance_clear_filters(allocator, NO_ID, id);
    tree_mend(allocator); /* its subscriptions may be on the list of stale nodes */
    g_clear_pointer(&allocator->frameworks.at[id], free_framework);
    hooks_note_departure(allocator);
}

void framework_calls_set_active(Allocator *allocator, FrameworkId id, bool active)
{
    Framework *framework = allocator->frameworks.at[id];

    framework->active = active;
    VEC_EACH (subscription, framework->subscriptions) {
        if (!active)
            filters_clear_subscription(allocator, *subscription, REASON_FRAMEWORK_DISCONNECTED);
        subscription_refresh(allocator, *subscription);
    }
    if (active)
        allocator->wants_full_pass = true;
    else
        maintenance_clear_filters(allocator, NO_ID, id);
}

void framework_calls_set_suppressed(Allocator *allocator, FrameworkId id, const RolePath *role, bool suppressed)
{
    VEC_EACH (entry, allocator->frameworks.at[id]->subscriptions) {
        SubscriptionNode *subscription = *entry;

        if (!subscription->subscribed || (role && role != subscription->path))
            continue;
        subscription->suppressed = suppressed;
        if (!suppressed)
            filters_clear_subscription(allocator, subscription, REASON_REVIVE);
        subscription_refresh(allocator, subscription);
    }
    if (!suppressed) {
        maintenance_clear_filters(allocator, NO_ID, id);
        allocator->wants_full_pass = true;
    }
}

void framework_calls_free_all(Allocator *allocator)
{
    VEC_EACH (framework, allocator->frameworks)
        g_clear_pointer(framework, free_framework);
    vec_free(allocator->frameworks);
}
