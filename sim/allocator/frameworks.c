#include "allocator/frameworks.h"

#include "allocator/filters.h"
#include "allocator/holdings.h"
#include "allocator/maintenance.h"
#include "allocator/tree.h"

Client *frameworks_add_client(Allocator *allocator, FrameworkId id, const RolePath *role)
{
    Framework *framework = allocator->frameworks.at[id];
    Client *client = g_new0(Client, 1);
    Role *parent = tree_role(allocator, role);
    client->node =
        (Node){.type = NODE_CLIENT, .parent = &parent->own, .role = parent, .weight = 1, .name = framework->info->name};
    client->path = role;
    client->framework = framework;
    client->framework_id = id;
    client->minimum = allocator->config->minimum;
    client->index = allocator->clients.count;
    *vec_add(allocator->clients) = client;
    *vec_add(allocator->chains) = (FilterChain){0};
    return *vec_add(framework->clients) = client;
}

static void set_listed(Allocator *allocator, Client *client, bool listed)
{
    if (listed != client->node.listed && client->minimum != allocator->config->minimum)
        allocator->own_minimums += listed ? 1 : UINT32_MAX;
    tree_set_listed(allocator, client, listed);
}

/* Puts the client where its state says that it belongs. */
void client_refresh(Allocator *allocator, Client *client)
{
    bool tracked = client->subscribed || client->holding_count > 0;

    if (tracked)
        tree_set_tracked(allocator, client, true);
    set_listed(allocator, client, client->subscribed && !client->suppressed && client->framework->active);
    if (!tracked)
        tree_set_tracked(allocator, client, false);
}

static void subscribe(Allocator *allocator, FrameworkId id, const Subscription *subscription)
{
    Client *client = frameworks_client(allocator, id, subscription->role);

    if (client->suppressed && !subscription->suppressed)
        filters_clear_client(allocator, client, REASON_FRAMEWORK_CHANGED);
    set_listed(allocator, client, false);
    client->subscribed = true;
    client->suppressed = subscription->suppressed;
    client->minimum = subscription->minimum ? subscription->minimum : allocator->config->minimum;
    client->constraints = subscription->constraints;
    client->capabilities = client->framework->info->capabilities;
    client_refresh(allocator, client);
}

static void unsubscribe(Allocator *allocator, Client *client, Reason reason)
{
    filters_clear_client(allocator, client, reason);
    client->subscribed = client->suppressed = false;
    client_refresh(allocator, client);
}

static bool lists_role(const FrameworkInfo *info, const RolePath *role)
{
    for (uint32_t i = 0; i < info->subscription_count; i++)
        if (info->subscriptions[i].role == role)
            return true;
    return false;
}

void frameworks_update(Allocator *allocator, FrameworkId id, const FrameworkInfo *info)
{
    Framework *framework = allocator->frameworks.at[id];

    /* New roles first, so that a parent that they share with old ones keeps its count. */
    framework->info = info;
    for (uint32_t i = 0; i < info->subscription_count; i++)
        subscribe(allocator, id, &info->subscriptions[i]);
    VEC_EACH (client, framework->clients)
        if ((*client)->subscribed && !lists_role(info, (*client)->path))
            unsubscribe(allocator, *client, REASON_FRAMEWORK_CHANGED);
    maintenance_clear_filters(allocator, NO_ID, id);
}

void frameworks_add(Allocator *allocator, FrameworkId id, const FrameworkInfo *info)
{
    vec_cover(allocator->frameworks, id);
    allocator->frameworks.at[id] = g_new0(Framework, 1);
    allocator->frameworks.at[id]->active = true;
    frameworks_update(allocator, id, info);
    allocator_request_full_pass(allocator);
}

void frameworks_free_one(Framework *framework)
{
    VEC_EACH (client, framework->clients)
        g_free(*client);
    vec_free(framework->clients);
    g_free(framework);
}

void frameworks_remove(Allocator *allocator, FrameworkId id)
{
    Framework *framework = allocator->frameworks.at[id];

    VEC_EACH (client, framework->clients) {
        unsubscribe(allocator, *client, REASON_FRAMEWORK_LEFT);
        for (AgentId agent = 0; (*client)->holding_count > 0; agent++)
            holdings_release_all(allocator, agent, framework);
    }
    VEC_EACH (maintenance, allocator->maintenances)
        maintenance_answer(allocator, (*maintenance)->agent, id, 0);
    maintenance_clear_filters(allocator, NO_ID, id);
    tree_mend(allocator); /* its clients may be on the list of stale nodes */
    g_clear_pointer(&allocator->frameworks.at[id], frameworks_free_one);
}

void frameworks_set_active(Allocator *allocator, FrameworkId id, bool active)
{
    Framework *framework = allocator->frameworks.at[id];

    framework->active = active;
    VEC_EACH (client, framework->clients) {
        if (!active)
            filters_clear_client(allocator, *client, REASON_FRAMEWORK_DISCONNECTED);
        client_refresh(allocator, *client);
    }
    if (active)
        allocator_request_full_pass(allocator);
    else
        maintenance_clear_filters(allocator, NO_ID, id);
}

/* With @role NULL, for all its roles. To unsuppress is to revive. */
void frameworks_set_suppressed(Allocator *allocator, FrameworkId id, const RolePath *role, bool suppressed)
{
    VEC_EACH (entry, allocator->frameworks.at[id]->clients) {
        Client *client = *entry;

        if (!client->subscribed || (role && role != client->path))
            continue;
        client->suppressed = suppressed;
        if (!suppressed)
            filters_clear_client(allocator, client, REASON_REVIVE);
        client_refresh(allocator, client);
    }
    if (!suppressed) {
        maintenance_clear_filters(allocator, NO_ID, id);
        allocator_request_full_pass(allocator);
    }
}
