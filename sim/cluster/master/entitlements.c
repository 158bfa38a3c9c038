#include "cluster/master/entitlements.h"

#include "rules/quota.h"

/* Shares that differ by less are equal. */
#define SLACK 1e-9

static Holder *holder_new(Entitlements *entitlements, Holder *parent, double weight)
{
    Holder *holder = arena_array(entitlements->arena, Holder, 1);

    *holder = (Holder){parent, .top = parent->top ? parent->top : holder, .depth = parent->depth + 1, .weight = weight};
    return holder;
}

static Holder *role_of(Entitlements *entitlements, const RolePath *path)
{
    const Master *master = entitlements->master;
    RoleSetting setting = path->id < master->roles.count ? master->roles.at[path->id] : (RoleSetting){0};

    vec_cover(entitlements->roles, path->id);
    if (entitlements->roles.at[path->id])
        return entitlements->roles.at[path->id];

    Holder *role = holder_new(entitlements, path->parent ? role_of(entitlements, path->parent) : &entitlements->cluster,
                              setting.weight > 0 ? setting.weight : 1);
    if (quota_is_set(setting.quota)) {
        role->quota = setting.quota;
        *vec_add(entitlements->guaranteed) = role;
    }
    return entitlements->roles.at[path->id] = role;
}

/* A role that only has quota or reservations takes no part in the weights. */
static void take_part(Holder *holder)
{
    bool is_new = holder->parent->weight_below == 0;

    holder->parent->weight_below += holder->weight;
    if (is_new && holder->parent->parent)
        take_part(holder->parent);
}

Holder *entitlements_get(Entitlements *entitlements, FrameworkId framework, const RolePath *path)
{
    const FrameworkInfo *info = entitlements->master->frameworks.at[framework]->info;
    uint32_t index = framework_find_role(info, path);

    vec_cover(entitlements->frameworks, framework);
    if (!entitlements->frameworks.at[framework])
        entitlements->frameworks.at[framework] = arena_array(entitlements->arena, Holder *, info->subscription_count);

    Holder **subscription = &entitlements->frameworks.at[framework][index];
    if (*subscription)
        return *subscription;

    Holder *role = role_of(entitlements, path);
    if (!role->own)
        role->own = holder_new(entitlements, role, 1);
    *subscription = holder_new(entitlements, role->own, 1);
    (*subscription)->quota = role->quota;
    take_part(*subscription);
    return *vec_add(entitlements->subscriptions) = *subscription;
}

void entitlements_charge(Holder *subscription, const Resources *resources, int64_t times)
{
    Holder *top = subscription->top;

    ITEMS_EACH (item, resources) {
        for (Holder *holder = subscription; holder && !(item->traits & UNCOUNTED); holder = holder->parent)
            holder->used.of[item->name] += times * item->amount;
        if (rule_is_plain(item)) {
            top->consumed.of[item->name] += times * item->amount;
            top->parent->consumed.of[item->name] += times * item->amount;
        }
    }
}

double entitlements_share_of(const Entitlements *entitlements, const Resources *resources)
{
    Quantities amounts = {0};

    quantities_count(&amounts, resources, UNCOUNTED, 1);
    return dominant_share(&amounts, &entitlements->base);
}

static void count_total(Entitlements *entitlements, const Resources *total)
{
    quantities_count(&entitlements->total, total, UNCOUNTED, 1);
    if (total->traits & TRAIT_RESERVED)
        ITEMS_EACH (item, total)
            if (rule_reserved_against(item)) {
                role_of(entitlements, rule_reserved_against(item))->consumed.of[item->name] += item->amount;
                entitlements->cluster.consumed.of[item->name] += item->amount;
            }
}

static void count_use(Entitlements *entitlements, const Agent *agent)
{
    const Master *master = entitlements->master;

    LIST_EACH (MasterTask, task, agent->tasks) {
        Holder *holder = entitlements_get(entitlements, task->framework, task->info.role);
        const Resources *resources = task->info.resources;

        entitlements_charge(holder, resources, 1);
        if (!holder->smallest ||
            (resources != holder->smallest &&
             entitlements_share_of(entitlements, resources) < entitlements_share_of(entitlements, holder->smallest)))
            holder->smallest = resources;
    }
    VEC_EACH (executor, *network_executors_on(&master->run->network, agent_id(master, agent)))
        entitlements_charge(entitlements_get(entitlements, executor->framework, executor->role), executor->resources,
                            1);
}

static double weighted_share(const Entitlements *entitlements, const Holder *holder, const Quantities *loss)
{
    Quantities left = holder->used;

    NAMES_EACH (name, loss ? entitlements->base.names : 0)
        left.of[name] -= loss->of[name];
    return dominant_share(&left, &entitlements->base) / holder->weight;
}

static Quantities least_loss(const Holder *subscription)
{
    Quantities loss = {0};

    quantities_count(&loss, subscription->smallest, UNCOUNTED, 1);
    return loss;
}

static void note_least_loss(const Entitlements *entitlements, Holder *subscription)
{
    Quantities loss = least_loss(subscription);

    for (Holder *holder = subscription; holder->parent; holder = holder->parent)
        holder->parent->most_left = MAX(holder->parent->most_left, weighted_share(entitlements, holder, &loss));
}

void entitlements_init(Entitlements *entitlements, Master *master)
{
    *entitlements = (Entitlements){.master = master, .arena = arena_new()};
    VEC_EACH (setting, master->roles)
        if (quota_is_set(setting->quota))
            role_of(entitlements, setting->path);
    VEC_EACH (agent, master->agents)
        if (agent->present)
            count_total(entitlements, agent->total);
    share_base_set(&entitlements->base, &entitlements->total, ~master->run->trace->allocator.unshared_names);
    VEC_EACH (agent, master->agents)
        count_use(entitlements, agent);
    entitlements->in_use = dominant_share(&entitlements->cluster.used, &entitlements->base);
    if (entitlements->in_use == 0)
        entitlements->in_use = 1;
    VEC_EACH (subscription, entitlements->subscriptions)
        if ((*subscription)->smallest)
            note_least_loss(entitlements, *subscription);
}

void entitlements_clear(Entitlements *entitlements)
{
    arena_free(entitlements->arena);
    vec_free(entitlements->roles);
    vec_free(entitlements->guaranteed);
    vec_free(entitlements->subscriptions);
    vec_free(entitlements->frameworks);
}

double entitlements_fill(const Entitlements *entitlements, const Holder *holder)
{
    double fill = dominant_share(&holder->used, &entitlements->base) / entitlements->in_use;

    for (; holder->parent; holder = holder->parent)
        fill *= holder->parent->weight_below / holder->weight;
    return fill;
}

static bool is_within_guarantee(const Holder *taker, unsigned name)
{
    return taker->quota && taker->top->consumed.of[name] <= taker->quota->guarantees.amounts.of[name];
}

bool entitlements_is_guaranteed(const Holder *taker, const Resources *demand)
{
    NameSet names = taker->quota ? taker->quota->guarantees.names & demand->names : 0;

    NAMES_EACH (name, names)
        if (!is_within_guarantee(taker, name))
            return false;
    return names != 0;
}

bool entitlements_keeps_quota(const Entitlements *entitlements, const Holder *taker, const Resources *demand)
{
    NAMES_EACH (name, demand->names) {
        Amount unmet = 0;

        if (taker->quota && taker->quota->limits.names & NAME_BIT(name) &&
            taker->top->consumed.of[name] > taker->quota->limits.amounts.of[name])
            return false;
        VEC_EACH (role, entitlements->guaranteed)
            unmet += rule_unmet((*role)->quota, name, (*role)->consumed.of[name]);
        if (unmet > 0 && !is_within_guarantee(taker, name) &&
            entitlements->total.of[name] - entitlements->cluster.consumed.of[name] < unmet)
            return false;
    }
    return true;
}

/* It is enough that it keeps its guarantee of one resource: tasks take all of them in their own proportions. */
static bool keeps_guarantee(const Holder *role, const Quantities *loss)
{
    bool is_concerned = false;

    NAMES_EACH (name, role->quota ? role->quota->guarantees.names : 0) {
        if (loss->of[name] == 0)
            continue;
        if (role->consumed.of[name] - loss->of[name] >= role->quota->guarantees.amounts.of[name])
            return true;
        is_concerned = true;
    }
    return !is_concerned;
}

/* They are compared where their paths part. The loser must stay level with the taker at least, so that it cannot take
 * the room back. */
static bool is_fairer(const Entitlements *entitlements, const Holder *taker, const Holder *loser,
                      const Quantities *loss)
{
    while (taker->parent && taker->depth > loser->depth)
        taker = taker->parent;
    for (;; loser = loser->parent) {
        if (entitlements_fill(entitlements, loser) <= 1 + SLACK)
            return false;
        if (loser->parent == taker->parent)
            break;
        if (taker->parent && loser->depth == taker->depth)
            taker = taker->parent;
    }
    return weighted_share(entitlements, loser, loss) * (1 + SLACK) >= weighted_share(entitlements, taker, NULL);
}

static bool is_for_fair_share(const Entitlements *entitlements)
{
    return entitlements->master->run->trace->master.preempt == PREEMPT_FOR_FAIR_SHARE;
}

bool entitlements_may_take(const Entitlements *entitlements, const Holder *taker, const Resources *demand,
                           const Holder *loser, const Quantities *loss)
{
    bool is_other_role = loser->top != taker->top;

    if (loser == taker || (is_other_role && !keeps_guarantee(loser->top, loss)))
        return false;
    return (is_other_role && entitlements_is_guaranteed(taker, demand)) ||
           (is_for_fair_share(entitlements) && is_fairer(entitlements, taker, loser, loss));
}

bool entitlements_may_have_loser(const Entitlements *entitlements, const Holder *taker, const Resources *demand)
{
    bool may_have_right = entitlements_is_guaranteed(taker, demand);

    for (const Holder *holder = taker; holder->parent && is_for_fair_share(entitlements); holder = holder->parent)
        may_have_right |= holder->parent->most_left * (1 + SLACK) >= weighted_share(entitlements, holder, NULL);
    for (uint32_t i = 0; may_have_right && i < entitlements->subscriptions.count; i++) {
        const Holder *loser = entitlements->subscriptions.at[i];
        Quantities loss = loser->smallest ? least_loss(loser) : (Quantities){0};

        if (loser->smallest && entitlements_may_take(entitlements, taker, demand, loser, &loss))
            return true;
    }
    return false;
}
