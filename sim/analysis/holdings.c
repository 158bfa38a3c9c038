/* Amounts and shares over time. An offer only marks its subscription as changed; the accounts catch up once an instant.
 */
#include "analysis/bookkeeping.h"

RoleAccount *holdings_role(Measures *measures, const RolePath *path)
{
    vec_cover(measures->roles_by_id, path->id);

    RoleAccount **role = &measures->roles_by_id.at[path->id];
    if (!*role) {
        *role = g_new0(RoleAccount, 1);
        (*role)->account.name = path->text;
        (*role)->account.index = measures->roles.count;
        (*role)->path = path;
        *vec_add(measures->roles) = *role;
    }
    return *role;
}

/* It is likely to be at @index. */
static SubscriptionAccount *subscription_account_in(Measures *measures, FrameworkAccount *framework,
                                                    const RolePath *role, uint32_t index)
{
    if (index < framework->subscriptions.count && framework->subscriptions.at[index]->role->path == role)
        return framework->subscriptions.at[index];
    VEC_EACH (subscription, framework->subscriptions)
        if ((*subscription)->role->path == role)
            return *subscription;

    SubscriptionAccount *subscription = g_new0(SubscriptionAccount, 1);
    *subscription = (SubscriptionAccount){.tally = framework->subscriptions.count > 0 ? g_new0(Tally, 1)
                                                                                      : &framework->account.tally,
                                          .index = measures->subscriptions.count,
                                          .framework = framework,
                                          .role = holdings_role(measures, role)};
    *vec_add(measures->subscriptions) = subscription;
    return *vec_add(framework->subscriptions) = subscription;
}

void holdings_open_accounts(Measures *measures, FrameworkState *framework)
{
    const char *name = framework->info->report_name;
    FrameworkAccount *account = g_hash_table_lookup(measures->frameworks_by_name, name);

    if (!account) {
        account = g_new0(FrameworkAccount, 1);
        account->account.name = name;
        account->entry_name = framework->info->entry_name;
        account->account.index = measures->frameworks.count;
        *vec_add(measures->frameworks) = account;
        g_hash_table_insert(measures->frameworks_by_name, (char *)name, account);
    }
    account->instances++;
    SUBSCRIPTIONS_EACH (subscription, framework) {
        SettledSubscription *settled = g_new0(SettledSubscription, 1);

        settled->account = subscription_account_in(measures, account, subscription->role,
                                                   (uint32_t)(subscription - framework->subscriptions));
        settled->connected_since = -1;
        subscription->account = settled;
    }
}

static double share_of(const Account *account, const ShareBase *base)
{
    Quantities used;

    NAMES_EACH (name, base->names)
        used.of[name] = gauge_level(&account->used, name);
    return dominant_share(&used, base);
}

void holdings_close_share(Measures *measures, Account *account)
{
    SimTime now = measures_span(measures);

    account->share_seconds += account->share * time_seconds(now - account->share_since);
    account->share_since = now;
    account->share = share_of(account, &measures->share_base);
    account->share_is_stale = false;
}

static void touch_share(Measures *measures, Account *account)
{
    if (!account->share_is_stale) {
        account->share_is_stale = true;
        *vec_add(measures->stale_shares) = account;
    }
}

static SettledSubscription *widened(SubscriptionState *subscription, unsigned width)
{
    SettledSubscription *settled = settled_of(subscription);

    if (G_LIKELY(settled->width >= width))
        return settled;
    settled = subscription->account = g_realloc(settled, sizeof *settled + width * sizeof *settled->amounts);
    while (settled->width < width)
        settled->amounts[settled->width++] = (SettledAmounts){0, 0};
    return settled;
}

static void settle_subscription(Measures *measures, SubscriptionState *subscription)
{
    SettledSubscription *settled = widened(subscription, g_bit_storage(measures->state.names));
    Account *framework = &settled->account->framework->account;
    Account *role = &settled->account->role->account;
    SimTime now = measures_span(measures);

    subscription->changed = false;
    NAMES_EACH (name, measures->state.names) {
        Amount used = subscription->used.of[name] - settled->amounts[name].used;
        Amount offered = subscription->offered.of[name] - settled->amounts[name].offered;

        if (used) {
            settled->amounts[name].used += used;
            gauge_change(&framework->used, name, used, now);
            gauge_change(&role->used, name, used, now);
            gauge_change(&measures->cluster.used, name, used, now);
            touch_share(measures, framework);
            touch_share(measures, role);
        }
        if (offered) {
            settled->amounts[name].offered += offered;
            gauge_change(&framework->offered, name, offered, now);
            gauge_change(&role->offered, name, offered, now);
            gauge_change(&measures->cluster.offered, name, offered, now);
        }
    }
}

void holdings_see_executor(Measures *measures, const Event *event)
{
    const SubscriptionState *subscription = state_subscription(&measures->state, event->framework, event->role);
    Gauge *executors = &tally_rare(subscription_account(subscription)->tally)->executors;

    ITEMS_EACH (item, event->resources)
        gauge_change(executors, item->name, event_takes_up(event) ? item->amount : -item->amount,
                     measures_span(measures));
}

/* As in the supply, what stateful tasks have reserved counts as undone. */
static void count_reserved(Measures *measures, const Resources *total, Amount sign)
{
    const Resources *unclaimed = resources_unclaimed(measures->state.pool, total);

    ITEMS_EACH (item, unclaimed)
        if (item->traits & TRAIT_RESERVED) {
            RoleAccount *role = holdings_role(measures, item->kind->reservation->role);

            role->reserved = role->reserved ? role->reserved : g_new0(Quantities, 1);
            role->reserved->of[item->name] += sign * item->amount;
        }
}

static inline void count_idle(Measures *measures, const Item *item, Amount change)
{
    SimTime now = measures_span(measures);

    if (change == 0 || !(item->traits & TRAIT_RESERVED))
        return;
    gauge_change(&holdings_role(measures, item->kind->reservation->role)->reserved_idle, item->name, change, now);
    gauge_change(&measures->cluster.reserved_idle, item->name, change, now);
}

static void change_idle(Measures *measures, const Resources *before, const Resources *after)
{
    const Item *old = before->items;
    const Item *const old_end = old + before->count;

    ITEMS_EACH (item, after) {
        for (; old < old_end && kinds_compare(old->kind, item->kind) < 0; old++)
            count_idle(measures, old, -old->amount);
        count_idle(measures, item,
                   old < old_end && old->kind == item->kind ? item->amount - old++->amount : item->amount);
    }
    for (; old < old_end; old++)
        count_idle(measures, old, -old->amount);
}

static void count_excess(Measures *measures, const Resources *excess, Amount sign)
{
    ITEMS_EACH (item, excess)
        gauge_change(&measures->cluster.excess, item->name, sign * item->amount, measures_span(measures));
}

static SettledAgent unheld_on(const ClusterState *state, AgentId id)
{
    const AgentState *agent = &state->agents.at[id];
    const Resources *held = resources_add(state->pool, agent->used, state_offered(state, id));
    const Resources *idle = resources_subtract(state->pool, agent->total, held);
    bool adds_up = !resources_are_wide(held) && !state->pool->test.no_short_cuts;

    for (size_t name = 0; name < NARROW_NAMES; name++)
        adds_up &= held->amounts[name] + idle->amounts[name] == agent->total->amounts[name];
    return (SettledAgent){agent->total, idle,
                          adds_up ? NO_RESOURCES : resources_subtract(state->pool, held, agent->total)};
}

static void settle_agent(Measures *measures, AgentId id)
{
    SettledAgent now = unheld_on(&measures->state, id);

    while (measures->agents.count <= id)
        *vec_add(measures->agents) = (SettledAgent){NO_RESOURCES, NO_RESOURCES, NO_RESOURCES};

    SettledAgent *settled = &measures->agents.at[id];
    if (settled->total != now.total) {
        count_reserved(measures, settled->total, -1);
        count_reserved(measures, now.total, 1);
    }
    change_idle(measures, settled->idle, now.idle);
    count_excess(measures, settled->excess, -1);
    count_excess(measures, now.excess, 1);
    *settled = now;
    measures->state.agents.at[id].changed = false;
}

static void settle_total(Measures *measures)
{
    ClusterState *state = &measures->state;
    Gauge *total = &measures->cluster.total;
    bool differs = false;

    state->total_changed = false;
    NAMES_EACH (name, state->names) {
        differs |= state->total.of[name] != gauge_level(total, name);
        gauge_change(total, name, state->total.of[name] - gauge_level(total, name), measures_span(measures));
    }
    if (!differs)
        return;
    share_base_set(&measures->share_base, &state->total, state->scalar_names);
    VEC_EACH (framework, measures->frameworks)
        touch_share(measures, &(*framework)->account);
    VEC_EACH (role, measures->roles)
        touch_share(measures, &(*role)->account);
}

void holdings_settle(Measures *measures)
{
    ClusterState *state = &measures->state;

    VEC_EACH (subscription, state->changed_subscriptions)
        settle_subscription(measures, *subscription);
    VEC_EACH (agent, state->changed_agents)
        settle_agent(measures, *agent);
    if (state->total_changed)
        settle_total(measures);
    VEC_EACH (account, measures->stale_shares)
        holdings_close_share(measures, *account);
    state->changed_subscriptions.count = state->changed_agents.count = measures->stale_shares.count = 0;
}

static void check_unheld(const Measures *measures)
{
    const ClusterState *state = &measures->state;
    Quantities reserved_idle = {0};
    Quantities excess = {0};

    for (AgentId id = 0; id < state->agents.count; id++) {
        SettledAgent agent = unheld_on(state, id);

        ITEMS_EACH (item, agent.idle)
            reserved_idle.of[item->name] += item->traits & TRAIT_RESERVED ? item->amount : 0;
        quantities_count(&excess, agent.excess, 0, 1);
    }
    NAMES_EACH (name, state->names) {
        g_assert(gauge_level(&measures->cluster.total, name) == state->total.of[name]);
        g_assert(gauge_level(&measures->cluster.reserved_idle, name) == reserved_idle.of[name]);
        g_assert(gauge_level(&measures->cluster.excess, name) == excess.of[name]);
    }
}

static void check_share(const Account *account, const ShareBase *base)
{
    g_assert(account->share == share_of(account, base));
}

void holdings_check(const Measures *measures)
{
    const ClusterState *state = &measures->state;
    ShareBase base;

    VEC_EACH (framework, state->present)
        SUBSCRIPTIONS_EACH (subscription, *framework)
            NAMES_EACH (name, state->names) {
                const SettledSubscription *settled = settled_of(subscription);
                SettledAmounts amounts = name < settled->width ? settled->amounts[name] : (SettledAmounts){0, 0};

                g_assert(amounts.used == subscription->used.of[name]);
                g_assert(amounts.offered == subscription->offered.of[name]);
            }
    check_unheld(measures);
    share_base_set(&base, &state->total, state->scalar_names);
    VEC_EACH (framework, measures->frameworks)
        check_share(&(*framework)->account, &base);
    VEC_EACH (role, measures->roles)
        check_share(&(*role)->account, &base);
}
