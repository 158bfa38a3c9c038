/* The reference's calls and timers. */
#include "reference.h"

Reference *reference_new(const AllocatorConfig *config, ResourcePool *pool, const RolePath *const *roles)
{
    Reference *reference = g_new0(Reference, 1);

    reference->config = config;
    reference->pool = pool;
    reference->tick = config->interval;
    reference->order = 1;
    reference->log = g_string_new(NULL);
    for (; *roles; roles++)
        reference->roles[(*roles)->id] = (RefRole){.path = *roles, .weight = 1};
    return reference;
}

void reference_free(Reference *reference)
{
    vec_free(reference->holdings);
    vec_free(reference->filters);
    g_string_free(reference->log, TRUE);
    g_free(reference);
}

const Resources *reference_free_on(const Reference *reference, AgentId agent)
{
    const Resources *free = reference->agents[agent].total;

    VEC_EACH (holding, reference->holdings)
        if (holding->agent == agent)
            free = resources_subtract(reference->pool, resources_subtract(reference->pool, free, holding->offered),
                                      holding->used);
    return free;
}

RefHolding *reference_holding(Reference *reference, FrameworkId framework, const RolePath *role, AgentId agent)
{
    VEC_EACH (holding, reference->holdings)
        if (holding->framework == framework && holding->role == role && holding->agent == agent)
            return holding;
    *vec_add(reference->holdings) = (RefHolding){framework, role, agent, NO_RESOURCES, NO_RESOURCES};
    return &vec_last(reference->holdings);
}

const Subscription *reference_subscription(const Reference *reference, FrameworkId framework, const RolePath *role)
{
    const FrameworkInfo *info = reference->frameworks[framework].info;

    for (uint32_t i = 0; info && i < info->subscription_count; i++)
        if (info->subscriptions[i].role == role)
            return &info->subscriptions[i];
    return NULL;
}

/* Whether any framework is tracked under @role itself, if @own, or under a descendant, if @below. */
bool reference_has_tracked(const Reference *reference, const RolePath *role, bool own, bool below)
{
    for (const RefRole *other = reference->roles; other->path; other++)
        if (other->path == role ? own : below && role_is_within(other->path, role))
            for (size_t f = 0; f < REFERENCE_MOST; f++)
                if (reference->frameworks[f].tracked[other->path->id])
                    return true;
    return false;
}

void reference_count_grant(Reference *reference, FrameworkId framework, const RolePath *role)
{
    reference->frameworks[framework].count[role->id]++;
    reference->roles[role->id].own_count++;
    for (; role; role = role->parent)
        reference->roles[role->id].count++;
}

static void track(Reference *reference, FrameworkId framework, const RolePath *role)
{
    if (!reference_has_tracked(reference, role, true, false))
        reference->roles[role->id].own_count = 0;
    for (const RolePath *above = role->parent; above; above = above->parent)
        if (!reference_has_tracked(reference, above, false, true))
            reference->roles[above->id].own_count = reference->roles[above->id].count;
    reference->frameworks[framework].tracked[role->id] = true;
}

static void drop_what_is_gone(Reference *reference)
{
    for (uint32_t i = reference->holdings.count; i-- > 0;) {
        const RefHolding *holding = &reference->holdings.at[i];

        if ((holding->offered == NO_RESOURCES && holding->used == NO_RESOURCES) ||
            !reference->agents[holding->agent].info || !reference->frameworks[holding->framework].info)
            vec_remove(reference->holdings, i);
    }
    for (const RefRole *role = reference->roles; role->path; role++)
        for (FrameworkId f = 0; f < REFERENCE_MOST; f++) {
            bool stays = reference_subscription(reference, f, role->path) != NULL;

            VEC_EACH (holding, reference->holdings)
                stays |= holding->framework == f && holding->role == role->path;
            reference->frameworks[f].tracked[role->path->id] &= stays;
            reference->frameworks[f].count[role->path->id] *= stays;
        }
    for (RefRole *role = reference->roles; role->path; role++)
        role->count *= reference_has_tracked(reference, role->path, true, true);
}

/* NO_ID and NULL match any. */
static void clear_filters(Reference *reference, FrameworkId framework, const RolePath *role, AgentId agent)
{
    for (uint32_t i = reference->filters.count; i-- > 0;) {
        const Grant *place = &reference->filters.at[i].place;

        if ((framework == NO_ID || place->framework == framework) && (!role || place->role == role) &&
            (agent == NO_ID || place->agent == agent))
            vec_remove(reference->filters, i);
    }
}

static void clear_inverse_filters(Reference *reference, FrameworkId framework)
{
    for (size_t a = 0; a < REFERENCE_MOST; a++)
        reference->agents[a].inverse_filtered_until[framework] = 0;
}

static void request_full_pass(Reference *reference)
{
    for (size_t a = 0; a < REFERENCE_MOST; a++)
        reference->agents[a].candidate = true;
}

static void describe_framework(Reference *reference, FrameworkId id, const FrameworkInfo *info)
{
    RefFramework *framework = &reference->frameworks[id];
    bool was_subscribed[REFERENCE_MOST] = {0};

    for (const RefRole *role = reference->roles; role->path; role++)
        was_subscribed[role->path->id] = reference_subscription(reference, id, role->path) != NULL;
    framework->info = info;
    for (uint32_t i = 0; i < info->subscription_count; i++)
        track(reference, id, info->subscriptions[i].role);
    for (const RefRole *role = reference->roles; role->path; role++) {
        const Subscription *now = reference_subscription(reference, id, role->path);

        if (was_subscribed[role->path->id] && (!now || (framework->suppressed[role->path->id] && !now->suppressed)))
            clear_filters(reference, id, role->path, NO_ID);
        framework->suppressed[role->path->id] = now && now->suppressed;
    }
    clear_inverse_filters(reference, id);
}

static void handle_for_framework(Reference *reference, const Call *call)
{
    RefFramework *framework = &reference->frameworks[call->framework];
    CallType type = call->type;

    if (type == CALL_ADD_FRAMEWORK || type == CALL_UPDATE_FRAMEWORK)
        describe_framework(reference, call->framework, call->framework_info);
    for (const RefRole *role = reference->roles; (type == CALL_SUPPRESS || type == CALL_REVIVE) && role->path; role++)
        if (reference_subscription(reference, call->framework, role->path) &&
            (!call->role || call->role == role->path)) {
            framework->suppressed[role->path->id] = type == CALL_SUPPRESS;
            if (type == CALL_REVIVE)
                clear_filters(reference, call->framework, role->path, NO_ID);
        }
    if (type == CALL_REMOVE_FRAMEWORK || type == CALL_DEACTIVATE_FRAMEWORK) {
        clear_filters(reference, call->framework, NULL, NO_ID);
        framework->active = false;
        framework->info = type == CALL_REMOVE_FRAMEWORK ? NULL : framework->info;
    }
    if (type == CALL_REVIVE || type == CALL_DEACTIVATE_FRAMEWORK)
        clear_inverse_filters(reference, call->framework);
    framework->active |= type == CALL_ADD_FRAMEWORK || type == CALL_ACTIVATE_FRAMEWORK;
    if (type == CALL_ADD_FRAMEWORK || type == CALL_ACTIVATE_FRAMEWORK || type == CALL_REVIVE)
        request_full_pass(reference);
}

static void handle_for_agent(Reference *reference, const Call *call)
{
    RefAgent *agent = &reference->agents[call->agent];

    if (call->type == CALL_ADD_AGENT) {
        *agent = (RefAgent){.info = call->agent_info, .total = call->resources, .active = true, .candidate = true};
    } else if (call->type == CALL_UPDATE_AGENT) {
        if (call->agent_info->attributes != agent->info->attributes) {
            clear_filters(reference, NO_ID, NULL, call->agent);
            memset(agent->inverse_filtered_until, 0, sizeof agent->inverse_filtered_until);
        }
        agent->candidate |= call->agent_info->attributes != agent->info->attributes || call->resources != agent->total;
        agent->info = call->agent_info;
        agent->total = call->resources;
    } else if (call->type == CALL_REMOVE_AGENT) {
        *agent = (RefAgent){0};
        clear_filters(reference, NO_ID, NULL, call->agent);
    } else if (call->type == CALL_ACTIVATE_AGENT || call->type == CALL_DEACTIVATE_AGENT) {
        agent->active = call->type == CALL_ACTIVATE_AGENT;
    } else {
        *agent = (RefAgent){.info = agent->info,
                            .total = agent->total,
                            .active = agent->active,
                            .candidate = true,
                            .under_maintenance = call->type == CALL_START_MAINTENANCE};
    }
}

static SimTime bounded(SimTime refuse)
{
    return refuse < 0 ? 5 * TIME_SECOND : MIN(refuse, 365 * TIME_DAY);
}

static void handle_at_place(Reference *reference, const Call *call)
{
    ResourcePool *pool = reference->pool;
    RefHolding *holding = reference_holding(reference, call->framework, call->role, call->agent);

    if (call->type == CALL_ADD_USED) {
        track(reference, call->framework, call->role);
        reference_count_grant(reference, call->framework, call->role);
    }
    if (call->type == CALL_DECLINE || call->type == CALL_LAUNCH)
        holding->offered = resources_subtract(pool, holding->offered, call->resources);
    if (call->type == CALL_LAUNCH || call->type == CALL_ADD_USED)
        holding->used = resources_add(pool, holding->used, call->resources);
    if (call->type == CALL_FINISH)
        holding->used = resources_subtract(pool, holding->used, call->resources);
    if (call->type == CALL_DECLINE && call->refuse != 0)
        *vec_add(reference->filters) =
            (RefFilter){{call->framework, call->agent, call->role, call->resources},
                        reference->now + MAX(bounded(call->refuse), reference->config->interval),
                        reference->order++};
}

static bool convert(Reference *reference, const Call *call)
{
    Conversion conversion = conversion_of(reference->pool, call->conversion, call->resources);

    if (call->framework != NO_ID) {
        RefHolding *holding = reference_holding(reference, call->framework, call->role, call->agent);

        holding->offered = conversion_apply(reference->pool, conversion, holding->offered);
    } else if (!resources_contain(reference_free_on(reference, call->agent), conversion.consumed)) {
        return false;
    }
    reference->agents[call->agent].total =
        conversion_apply(reference->pool, conversion, reference->agents[call->agent].total);
    return true;
}

bool reference_handle(Reference *reference, const Call *call)
{
    CallType type = call->type;

    if (type == CALL_CONVERT)
        return convert(reference, call);
    if (call_in(type, CLASS_OFFER | CLASS_TASK)) {
        handle_at_place(reference, call);
    } else if (type == CALL_ANSWER_INVERSE_OFFER) {
        reference->agents[call->agent].inverse_outstanding[call->framework] = false;
        reference->agents[call->agent].inverse_filtered_until[call->framework] = reference->now + bounded(call->refuse);
    } else if (type == CALL_SET_QUOTA) {
        reference->roles[call->role->id].quota = *call->quota;
    } else if (type == CALL_SET_WEIGHT) {
        reference->roles[call->role->id].weight = call->weight;
    } else {
        (call->agent != NO_ID ? handle_for_agent : handle_for_framework)(reference, call);
    }
    drop_what_is_gone(reference);
    return true;
}

static void expire_before(Reference *reference, SimTime time, uint64_t order)
{
    for (uint32_t i = reference->filters.count; i-- > 0;) {
        const RefFilter *filter = &reference->filters.at[i];

        if (filter->due < time || (filter->due == time && filter->order < order))
            vec_remove(reference->filters, i);
    }
}

void reference_run(Reference *reference, SimTime until)
{
    reference_pass(reference);
    while (reference->tick <= until) {
        reference->now = reference->tick;
        expire_before(reference, reference->tick, reference->tick_order);
        request_full_pass(reference);
        reference_pass(reference);
        reference->tick += reference->config->interval;
        reference->tick_order = reference->order++;
    }
    expire_before(reference, reference->now = until, UINT64_MAX);
}

void reference_adopt_pass(Reference *reference, const PassResult *pass)
{
    VEC_EACH (grant, pass->grants) {
        RefHolding *holding = reference_holding(reference, grant->framework, grant->role, grant->agent);

        holding->offered = resources_add(reference->pool, holding->offered, grant->resources);
    }
    VEC_EACH (offer, pass->inverse_offers)
        reference->agents[offer->agent].inverse_outstanding[offer->framework] = true;
}
