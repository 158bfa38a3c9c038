/* Changes of quota and weight, and the offers that Mesos rescinds for them. */
#include "cluster/master/master.h"

#include "rules/quota.h"

static RoleSetting *setting_of(Cluster *cluster, const RolePath *role)
{
    vec_cover(cluster->roles, role->id);
    cluster->roles.at[role->id].path = role;
    return &cluster->roles.at[role->id];
}

static void post_quota(Cluster *cluster, const RoleSetting *setting)
{
    Call call = call_for_subscription(CALL_SET_QUOTA, NO_ID, setting->path);

    call.quota = setting->quota;
    master_post(cluster, call);
}

static void post_weight(Cluster *cluster, const RoleSetting *setting)
{
    Call call = call_for_subscription(CALL_SET_WEIGHT, NO_ID, setting->path);

    call.weight = setting->weight;
    master_post(cluster, call);
}

void master_register_roles(Cluster *cluster)
{
    VEC_EACH (setting, cluster->roles) {
        if (setting->quota)
            post_quota(cluster, setting);
        if (setting->weight > 0)
            post_weight(cluster, setting);
    }
}

bool master_has_quota(const Cluster *cluster)
{
    VEC_EACH (setting, cluster->roles)
        if (quota_is_set(setting->quota))
            return true;
    return false;
}

/* The master's rough sum, unlike the allocator's: revocable resources count, and a reservation on offer counts twice.
 */
static Quantities consumed_and_offered(Cluster *cluster, const RolePath *role)
{
    Quantities sum = {0};

    VEC_EACH (agent, cluster->agents) {
        if (!agent_is_registered(agent))
            continue;
        ITEMS_EACH (item, agent->total)
            if (rule_reserved_against(item) == role)
                sum.of[item->name] += item->amount;
        LIST_EACH (Task, task, agent->tasks)
            if (task->role->top == role)
                quantities_count(&sum, task->resources, TRAIT_RESERVED | TRAIT_MEMBERS, 1);
    }
    LIVE_OFFERS_EACH (offer, cluster)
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
static void rescind_for_quota(Cluster *cluster, const RolePath *role, const Quota *quota)
{
    Quantities amounts = consumed_and_offered(cluster, role);

    LIVE_OFFERS_EACH (offer, cluster)
        if (offer->role->top == role && is_past(&amounts, &quota->limits, 1)) {
            quantities_count(&amounts, offer->resources, TRAIT_MEMBERS, -1);
            master_rescind(cluster, offer, REASON_QUOTA, 0);
        }
    LIVE_OFFERS_EACH (offer, cluster)
        if (offer->role->top != role && is_past(&amounts, &quota->guarantees, -1)) {
            quantities_count(&amounts, offer->resources, TRAIT_MEMBERS, 1);
            master_rescind(cluster, offer, REASON_QUOTA, 0);
        }
}

void master_set_quota(Cluster *cluster, const RolePath *role, const Quota *quota)
{
    RoleSetting *setting = setting_of(cluster, role);

    setting->quota = quota;
    post_quota(cluster, setting);
    event_log_framework(cluster->log, EVENT_QUOTA, NO_ID, role)->quota = quota;
    if (cluster->batches.length > 0)
        rescind_for_quota(cluster, role, quota);
}

/* Those of its sub-roles do not count. */
static bool has_frameworks(const Cluster *cluster, const RolePath *role)
{
    VEC_EACH (framework, cluster->frameworks)
        for (uint32_t i = 0; (*framework)->registered && i < (*framework)->spec->roles.count; i++)
            if ((*framework)->spec->roles.at[i] == role)
                return true;
    return false;
}

void master_set_weight(Cluster *cluster, const RolePath *role, double weight)
{
    RoleSetting *setting = setting_of(cluster, role);

    setting->weight = weight;
    post_weight(cluster, setting);
    event_log_framework(cluster->log, EVENT_WEIGHT, NO_ID, role)->weight = weight;
    if (has_frameworks(cluster, role))
        master_rescind_all(cluster, NULL, NO_ID, REASON_WEIGHT);
}
