#include "cluster/master/roles.h"

#include "cluster/master/mailbox.h"
#include "cluster/master/offers.h"
#include "rules/quota.h"

static RoleSetting *setting_of(Master *master, const RolePath *role)
{
    vec_cover(master->roles, role->id);
    master->roles.at[role->id].path = role;
    return &master->roles.at[role->id];
}

static void post_quota(Master *master, const RoleSetting *setting)
{
    Call call = call_for_subscription(CALL_SET_QUOTA, NO_ID, setting->path);

    call.quota = setting->quota;
    master_post(master, call);
}

static void post_weight(Master *master, const RoleSetting *setting)
{
    Call call = call_for_subscription(CALL_SET_WEIGHT, NO_ID, setting->path);

    call.weight = setting->weight;
    master_post(master, call);
}

void master_register_roles(Master *master)
{
    VEC_EACH (setting, master->roles) {
        if (setting->quota)
            post_quota(master, setting);
        if (setting->weight > 0)
            post_weight(master, setting);
    }
}

bool master_has_quota(const Master *master)
{
    VEC_EACH (setting, master->roles)
        if (quota_is_set(setting->quota))
            return true;
    return false;
}

/* The master's rough sum, unlike the allocator's: revocable resources count, and a reservation on offer counts twice.
 */
static Quantities consumed_and_offered(Master *master, const RolePath *role)
{
    Quantities sum = {0};

    VEC_EACH (agent, master->agents) {
        if (!agent_is_registered(agent))
            continue;
        ITEMS_EACH (item, agent->total)
            if (rule_reserved_against(item) == role)
                sum.of[item->name] += item->amount;
        LIST_EACH (MasterTask, task, agent->tasks)
            if (task->info.role->top == role)
                quantities_count(&sum, task->info.resources, TRAIT_RESERVED | TRAIT_MEMBERS, 1);
    }
    OPEN_OFFERS_EACH (offer, master)
        if (offer->role->top == role)
            quantities_count(&sum, offer->resources, TRAIT_MEMBERS, 1);
    return sum;
}

/* Whether @amounts is above (@sign 1) or below (-1) any of @bounds. */
static bool is_past(const Quantities *amounts, const Bounds *bounds, int sign)
{
    NAMES_EACH (name, bounds->names)
        if (COMPARE(amounts->of[name], bounds->amounts.of[name]) == sign)
            return true;
    return false;
}

/* Mesos looks neither at what is free nor at whether an offer helps. */
static void rescind_for_quota(Master *master, const RolePath *role, const Quota *quota)
{
    Quantities amounts = consumed_and_offered(master, role);

    OPEN_OFFERS_EACH (offer, master)
        if (offer->role->top == role && is_past(&amounts, &quota->limits, 1)) {
            quantities_count(&amounts, offer->resources, TRAIT_MEMBERS, -1);
            master_rescind(master, offer_id, REASON_QUOTA, 0);
        }
    OPEN_OFFERS_EACH (offer, master)
        if (offer->role->top != role && is_past(&amounts, &quota->guarantees, -1)) {
            quantities_count(&amounts, offer->resources, TRAIT_MEMBERS, 1);
            master_rescind(master, offer_id, REASON_QUOTA, 0);
        }
}

void master_set_quota(Master *master, const RolePath *role, const Quota *quota)
{
    RoleSetting *setting = setting_of(master, role);

    setting->quota = quota;
    post_quota(master, setting);
    event_log_framework(master->run->log, EVENT_QUOTA, NO_ID, role)->quota = quota;
    if (master->batches.length > 0)
        rescind_for_quota(master, role, quota);
}

/* Those of its sub-roles do not count. */
static bool has_frameworks(const Master *master, const RolePath *role)
{
    VEC_EACH (framework, master->frameworks)
        for (uint32_t i = 0; (*framework)->registered && i < (*framework)->info->subscription_count; i++)
            if ((*framework)->info->subscriptions[i].role == role)
                return true;
    return false;
}

void master_set_weight(Master *master, const RolePath *role, double weight)
{
    RoleSetting *setting = setting_of(master, role);

    setting->weight = weight;
    post_weight(master, setting);
    event_log_framework(master->run->log, EVENT_WEIGHT, NO_ID, role)->weight = weight;
    if (has_frameworks(master, role))
        master_rescind_all(master, NO_ID, NO_ID, REASON_WEIGHT);
}
