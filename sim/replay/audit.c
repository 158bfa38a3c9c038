#include "replay/audit.h"

#include "events/filter_book.h"
#include "replay/bag.h"

typedef struct {
    FrameworkId framework;
    const RolePath *role;
    Bag offered, used;
} Holder;

typedef struct {
    /* Most offers come back whole, and the same is then offered again. Such an offer stays out of the bags. */
    const Resources *fits; /* it was found to be free, and the bags have not changed since; or NULL */
    const RolePath *role;  /* in which that is on offer; NULL if it is not */
    FrameworkId framework;

    uint32_t unheard_updates; /* until the allocator has heard of a new total, it may offer from the old one */
    bool silent, unregistered;
    Bag total, held;
    VEC(Holder) holders;
} AuditedAgent;

/* The roles in which the allocator may offer to a framework. */
typedef struct {
    const FrameworkInfo *info; /* NULL while the allocator does not have it */
    bool active;
    bool *suppressed;
} AuditedFramework;

struct Audit {
    ResourcePool *pool;
    bool filters_lapse, is_paused;
    VEC(AuditedAgent) agents;
    VEC(AuditedFramework) frameworks;
    FilterBook filters;
    SimTime slack; /* the longest pass: one takes itself to move at the pace of an earlier one */
    Bag scratch;
};

Audit *audit_new(ResourcePool *pool, bool filters_lapse)
{
    Audit *audit = g_new0(Audit, 1);

    audit->pool = pool;
    audit->filters_lapse = filters_lapse;
    return audit;
}

void audit_free(Audit *audit)
{
    VEC_EACH (agent, audit->agents) {
        VEC_EACH (holder, agent->holders) {
            vec_free(holder->offered);
            vec_free(holder->used);
        }
        vec_free(agent->holders);
        vec_free(agent->total);
        vec_free(agent->held);
    }
    VEC_EACH (framework, audit->frameworks)
        g_free(framework->suppressed);
    filter_book_clear(&audit->filters);
    vec_free(audit->agents);
    vec_free(audit->frameworks);
    vec_free(audit->scratch);
    g_free(audit);
}

void audit_mark(const Audit *audit)
{
    filter_book_mark(&audit->filters);
    VEC_EACH (agent, audit->agents)
        resources_mark(agent->fits);
}

static Holder *holder_of(AuditedAgent *agent, const Event *event)
{
    Holder *vacant = NULL;

    VEC_EACH (holder, agent->holders) {
        if (holder->framework == event->framework && holder->role == event->role)
            return holder;
        if (holder->offered.count + holder->used.count == 0)
            vacant = holder;
    }
    if (!vacant)
        *(vacant = vec_add(agent->holders)) = (Holder){0};
    vacant->framework = event->framework;
    vacant->role = event->role;
    return vacant;
}

static bool takes_offers(const Audit *audit, const Event *offer)
{
    const AuditedFramework *framework =
        offer->framework < audit->frameworks.count ? &audit->frameworks.at[offer->framework] : NULL;

    for (uint32_t i = 0; framework && framework->info && i < framework->info->subscription_count; i++)
        if (framework->info->subscriptions[i].role == offer->role)
            return framework->active && !framework->suppressed[i];
    return false;
}

static bool is_filtered(Audit *audit, const Event *offer)
{
    LiveFilters filters = filter_book_of(&audit->filters, offer->agent);

    VEC_EACH (filter, filters) {
        if (filter->framework != offer->framework || filter->role != offer->role ||
            (audit->filters_lapse && filter->due <= offer->time + audit->slack))
            continue;
        audit->scratch.count = 0;
        bag_put(&audit->scratch, filter->resources);
        if (bag_take(&audit->scratch, offer->resources))
            return true;
    }
    return false;
}

static void update_bags(AuditedAgent *agent)
{
    if (agent->role) {
        bag_put(&holder_of(agent, &(Event){.framework = agent->framework, .role = agent->role})->offered, agent->fits);
        bag_put(&agent->held, agent->fits);
    }
    agent->role = NULL;
    agent->fits = NULL;
}

static bool is_free(AuditedAgent *agent, const Resources *resources, bool within_total)
{
    bool has_room =
        bag_put(&agent->held, resources) && (!within_total || bag_has_room(&agent->total, &agent->held, resources));

    bag_take(&agent->held, resources);
    return has_room;
}

static const char *see_offer(Audit *audit, AuditedAgent *agent, const Event *offer)
{
    if (agent->role || agent->fits != offer->resources) {
        update_bags(agent);
        if (!is_free(agent, offer->resources, agent->unheard_updates == 0))
            return "it offers what is already held, or what the agent does not have";
    }
    agent->fits = offer->resources;
    agent->role = offer->role;
    agent->framework = offer->framework;
    if (audit->is_paused || agent->unregistered)
        return audit->is_paused ? "allocation is paused" : "the agent has yet to register";
    if (!takes_offers(audit, offer))
        return "the framework is suppressed, or not active";
    return is_filtered(audit, offer) ? "a live filter contains it" : NULL;
}

static bool convert(Audit *audit, Bag *bag, ConversionType type, const Resources *named)
{
    Conversion conversion = conversion_of(audit->pool, type, named);
    bool had_all = bag_take(bag, conversion.consumed);

    bag_put(bag, conversion.produced);
    return had_all;
}

static const char *see_conversion(Audit *audit, AuditedAgent *agent, const Event *event)
{
    if (event->framework == NO_ID) {
        const Resources *consumed = conversion_of(audit->pool, event->conversion, event->resources).consumed;
        bool was_free = is_free(agent, consumed, true);

        convert(audit, &agent->total, event->conversion, event->resources);
        return was_free ? NULL : "it converts what is not free";
    }
    convert(audit, &agent->total, event->conversion, event->resources);
    convert(audit, &agent->held, event->conversion, event->resources);
    return convert(audit, &holder_of(agent, event)->offered, event->conversion, event->resources)
               ? NULL
               : "it converts what is not on offer";
}

static bool is_suppressed_in(const FrameworkInfo *info, const RolePath *role)
{
    for (uint32_t i = 0; i < info->subscription_count; i++)
        if (info->subscriptions[i].role == role)
            return info->subscriptions[i].suppressed;
    return true;
}

static void see_framework_call(Audit *audit, const Event *call)
{
    vec_cover(audit->frameworks, call->framework);

    AuditedFramework *framework = &audit->frameworks.at[call->framework];
    if (call->call == CALL_ADD_FRAMEWORK) {
        g_free(framework->suppressed);
        *framework =
            (AuditedFramework){call->framework_info, true, g_new(bool, call->framework_info->subscription_count)};
    } else if (call_in(call->call, CLASS_FRAMEWORK) && call->call != CALL_UPDATE_FRAMEWORK) {
        framework->active = call->call == CALL_ACTIVATE_FRAMEWORK;
    }
    for (uint32_t i = 0; framework->info && i < framework->info->subscription_count; i++)
        if (event_attachment(call) == HAS_FRAMEWORK_INFO)
            framework->suppressed[i] = is_suppressed_in(call->framework_info, framework->info->subscriptions[i].role);
        else if (call_in(call->call, CLASS_SUPPRESSION) &&
                 (!call->role || call->role == framework->info->subscriptions[i].role))
            framework->suppressed[i] = call->call == CALL_SUPPRESS;
}

static void see_call(Audit *audit, AuditedAgent *agent, const Event *call)
{
    if (call_in(call->call, CLASS_SUPPRESSION | CLASS_FRAMEWORK)) {
        see_framework_call(audit, call);
    } else if (call->call == CALL_UPDATE_AGENT && agent->unheard_updates > 0) {
        update_bags(agent);
        agent->unheard_updates--;
    } else if (call->call == CALL_PAUSE || call->call == CALL_RESUME) {
        audit->is_paused = call->call == CALL_PAUSE;
    }
}

static const char *see_launch(AuditedAgent *agent, const Event *event)
{
    Holder *holder = holder_of(agent, event);

    bag_put(&holder->used, event->resources);
    if (event->reason == REASON_PLACED)
        return bag_put(&agent->held, event->resources) ? NULL : "it uses what is already held";
    return bag_take(&holder->offered, event->resources) ? NULL : "it uses what is not on offer";
}

static const char *see_change_of_bags(Audit *audit, AuditedAgent *agent, const Event *event)
{
    update_bags(agent);
    switch (event->type) {
    case EVENT_DECLINE:
    case EVENT_LEFTOVER:
    case EVENT_RESCIND:
        bag_take(&agent->held, event->resources);
        return bag_take(&holder_of(agent, event)->offered, event->resources) ? NULL
                                                                             : "it gives back what is not on offer";
    case EVENT_LAUNCH:
        return see_launch(agent, event);
    case EVENT_FINISH:
    case EVENT_LOST:
    case EVENT_KILL:
        if (event->type == EVENT_FINISH && agent->silent)
            return "a silent agent cannot report it";
        bag_take(&agent->held, event->resources);
        return bag_take(&holder_of(agent, event)->used, event->resources) ? NULL : "it frees what is not in use";
    case EVENT_CONVERT:
        return see_conversion(audit, agent, event);
    case EVENT_AGENT_ADDED:
    case EVENT_AGENT_UPDATED:
        agent->unheard_updates += event->type == EVENT_AGENT_UPDATED && !agent->unregistered;
        agent->total.count = 0;
        bag_put(&agent->total, event->resources);
        return NULL;
    case EVENT_AGENT_SILENT:
    case EVENT_AGENT_HEARD:
        agent->silent = event->type == EVENT_AGENT_SILENT;
        return NULL;
    case EVENT_AGENT_UNREGISTERED:
    case EVENT_AGENT_REREGISTERED:
        agent->unregistered = event->type == EVENT_AGENT_UNREGISTERED;
        return NULL;
    case EVENT_AGENT_REMOVED:
        agent->silent = agent->unregistered = false;
        return agent->held.count == 0 ? NULL : "something is still held there";
    default:
        return NULL;
    }
}

static inline const char *see(Audit *audit, const Event *event)
{
    AgentId id = event->agent == NO_ID ? 0 : event->agent;

    vec_cover(audit->agents, id);
    filter_book_apply(&audit->filters, event);

    AuditedAgent *agent = &audit->agents.at[id];
    switch (event->type) {
    case EVENT_OFFER:
        return see_offer(audit, agent, event);
    case EVENT_DECLINE:
        if (agent->fits != event->resources || agent->role != event->role || agent->framework != event->framework)
            break;
        agent->role = NULL;
        return NULL;
    case EVENT_CALL:
        see_call(audit, agent, event);
        return NULL;
    case EVENT_FILTER_SET:
    case EVENT_FILTER_EXPIRED:
    case EVENT_FILTER_CLEARED:
        return NULL;
    case EVENT_PASS:
        audit->slack = MAX(audit->slack, event->length);
        return NULL;
    case EVENT_MASTER_RECOVERED:
        audit->is_paused = false;
        VEC_EACH (each, audit->agents) {
            update_bags(each);
            each->unheard_updates = 0;
        }
        return NULL;
    default:
        break;
    }
    return see_change_of_bags(audit, agent, event);
}

const char *audit_see(Audit *audit, const Event *event, AgentId *where)
{
    enum { LEAD = 8 };
    AgentResources room;
    AgentResourcesList per_agent = event_per_agent(event, &room);
    Event one = *event;

    PER_AGENT_EACH (on_agent, per_agent) {
        if (per_agent.count > LEAD && on_agent_end - on_agent > LEAD && event->type != EVENT_CALL)
            filter_book_prefetch(&audit->filters, on_agent[LEAD].agent);
        *where = one.agent = on_agent->agent;
        one.resources = on_agent->resources;

        const char *fault = see(audit, &one);
        if (fault)
            return fault;
    }
    return NULL;
}
