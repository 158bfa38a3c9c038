#include "allocator/filters.h"

#include "allocator/agents.h"

/* Logs a row of changes that have been made. Until all such rows are logged, the filters are in flux. */
static inline void log_row(EventLog *log, EventType type, const SubscriptionNode *subscription,
                           AgentResourcesList per_agent, SimTime length, Reason reason)
{
    log->filters_in_flux = true;

    Event *event = event_log_row(log, type, subscription->framework_id, subscription->path, per_agent);
    event->reason = (uint8_t)reason;
    event->length = length;
}

static uint32_t open_group(Allocator *allocator, SimTime length, SimTime now)
{
    uint32_t index = allocator->groups.count;

    if (allocator->spare_groups.count > 0)
        index = allocator->spare_groups.at[--allocator->spare_groups.count];
    else
        (void)vec_add(allocator->groups);
    allocator->groups.at[index] = (FilterGroup){length, time_add(now, length), allocator->pass, 0};
    return allocator->open_group = index;
}

static inline uint32_t group_for(Allocator *allocator, SimTime length, SimTime now)
{
    if (allocator->open_group == NO_ID)
        return open_group(allocator, length, now);

    const FilterGroup *last = &allocator->groups.at[allocator->open_group];
    bool is_alike =
        last->length == length && last->deadline == time_add(now, length) && last->set_after_pass == allocator->pass;
    return is_alike ? allocator->open_group : open_group(allocator, length, now);
}

static inline void spend_timer(Allocator *allocator, FilterTimer timer)
{
    if (--allocator->groups.at[timer.group].timers == 0)
        *vec_add(allocator->spare_groups) = timer.group;
}

static ALWAYS_INLINE void set_filters(Allocator *allocator, SubscriptionNode *subscription,
                                      AgentResourcesList per_agent, bool are_first, SimTime length, SimTime now)
{
    if (length <= 0)
        return;

    Agent *const agents = allocator->agents.at;
    const uint32_t index = subscription->index;
    uint32_t group = group_for(allocator, length, now);
    uint64_t on_open_agents = 0;
    FilterTimer *timer = allocator->config->filter_policy->clock == CLOCK_BETWEEN_PASSES
                             ? vec_extend(allocator->expiries.unstarted, per_agent.count)
                             : expiry_queue_start(&allocator->expiries, per_agent.count, now, length);

    allocator->groups.at[group].timers += per_agent.count;
    PER_AGENT_EACH (on_agent, per_agent) {
        Agent *agent = &agents[on_agent->agent];

        if (G_UNLIKELY(!are_first && agent->filters.count > 0 && vec_last(agent->filters).group == group)) {
            uint32_t left = (uint32_t)(on_agent_end - on_agent);

            allocator->groups.at[group].timers -= left;
            group = open_group(allocator, length, now);
            allocator->groups.at[group].timers = left;
        }
        *vec_add(agent->filters) = (Filter){on_agent->resources, index, group & INT32_MAX, false};
        *timer++ = (FilterTimer){on_agent->agent, group};
        on_open_agents += agent->is_open;
    }
    allocator->full_work.filters += on_open_agents;
    if (per_agent.count > 1)
        subscription->first_filtered = 0;
    else if (subscription->filter_count == 0 || per_agent.at->agent < subscription->first_filtered)
        subscription->first_filtered = per_agent.at->agent;
    subscription->filter_count += per_agent.count;
    if (allocator->log) {
        log_row(allocator->log, EVENT_FILTER_SET, subscription, per_agent, length, REASON_NONE);
        allocator->log->filters_in_flux = false;
    }
}

/* With @are_first, no filter has been set on these agents since the last pass. @refuse is within its bounds. */
void filters_add(Allocator *allocator, SubscriptionNode *subscription, AgentResourcesList per_agent, bool are_first,
                 SimTime refuse, SimTime now)
{
    const FilterPolicy *policy = allocator->config->filter_policy;
    Decline decline = {now, subscription->framework_id, subscription->path, NO_ID, NULL, refuse};
    uint32_t first = 0; /* of the last ones that have one length */
    const PluginContext *context = context_of(allocator, SLOT_FILTER_POLICY);
    SimTime length = mesos_filter_length(context, &decline);

    for (uint32_t i = 0; policy->filter_length && i < per_agent.count; i++) {
        decline.agent = per_agent.at[i].agent;
        decline.resources = per_agent.at[i].resources;

        SimTime answer = policy->filter_length(context, &decline);
        if (i > 0 && answer != length) {
            set_filters(allocator, subscription, (AgentResourcesList){per_agent.at + first, i - first}, are_first,
                        length, now);
            first = i;
        }
        length = answer;
    }
    set_filters(allocator, subscription, (AgentResourcesList){per_agent.at + first, per_agent.count - first}, are_first,
                length, now);
}

void filters_add_one(Allocator *allocator, SubscriptionNode *subscription, AgentResources on_agent, SimTime refuse,
                     SimTime now)
{
    const FilterPolicy *policy = allocator->config->filter_policy;
    const PluginContext *context = context_of(allocator, SLOT_FILTER_POLICY);
    SimTime length = mesos_filter_length(context, &(Decline){.refuse = refuse});

    if (G_UNLIKELY(policy->filter_length))
        length = policy->filter_length(context, &(Decline){now, subscription->framework_id, subscription->path,
                                                           on_agent.agent, on_agent.resources, refuse});
    set_filters(allocator, subscription, (AgentResourcesList){&on_agent, 1}, false, length, now);
}

bool filters_note_lapse(const Allocator *allocator, Filter *filter, SimTime reached)
{
    if (!filter_has_lapsed(allocator, filter, reached))
        return false;
    filter->lapsed_unseen |= allocator->groups.at[filter->group].set_after_pass + 1 == allocator->pass;
    return true;
}

void filters_describe(const void *object, EventLog *log)
{
    const Allocator *allocator = object;

    for (AgentId id = 0; id < allocator->agents.count; id++)
        VEC_EACH (filter, agent_of(allocator, id)->filters) {
            const SubscriptionNode *subscription = allocator->subscriptions.at[filter->subscription];

            event_log_place(log, EVENT_FILTER_SET, subscription->framework_id, subscription->path, id,
                            filter->resources)
                ->length = allocator->groups.at[filter->group].deadline - log->now;
        }
}

/* The last filters that have ended, which are alike but for their agents and resources. It is too large to initialize
 * as a whole. */
typedef struct {
    EventType type;
    Reason reason;
    SubscriptionNode *subscription;
    uint32_t count;
    AgentResources per_agent[LONGEST_ROW];
} Endings;

static void endings_begin(Allocator *allocator, Endings *endings, EventType type)
{
    allocator->open_group = NO_ID;
    endings->type = type;
    endings->reason = REASON_NONE;
    endings->subscription = NULL;
    endings->count = 0;
}

static ALWAYS_INLINE void endings_log(Allocator *allocator, Endings *endings)
{
    if (endings->count > 0)
        log_row(allocator->log, endings->type, endings->subscription,
                (AgentResourcesList){endings->per_agent, endings->count}, 0, endings->reason);
    endings->count = 0;
}

static ALWAYS_INLINE void endings_finish(Allocator *allocator, Endings *endings)
{
    if (endings->count == 0)
        return;
    endings_log(allocator, endings);
    allocator->log->filters_in_flux = false;
}

static ALWAYS_INLINE void end_filter(Allocator *allocator, Endings *endings, Agent *agent, AgentId id, Filter *filter,
                                     Reason reason)
{
    SubscriptionNode *subscription = allocator->subscriptions.at[filter->subscription];

    if (allocator->log) {
        if (G_UNLIKELY(endings->subscription != subscription || endings->reason != reason ||
                       endings->count == LONGEST_ROW)) {
            endings_log(allocator, endings);
            endings->subscription = subscription;
            endings->reason = reason;
        }
        endings->per_agent[endings->count++] = (AgentResources){filter->resources, id};
    }
    subscription->filter_count--;
    *filter = agent->filters.at[--agent->filters.count];
    agent->keeps_filters = false;
    allocator->full_work.filters -= agent->is_open;
    agent_wake(allocator, agent, id);
}

void filters_clear_subscription(Allocator *allocator, SubscriptionNode *subscription, Reason reason)
{
    const uint32_t index = subscription->index;
    Endings endings;

    endings_begin(allocator, &endings, EVENT_FILTER_CLEARED);
    for (AgentId id = subscription->first_filtered; subscription->filter_count > 0; id++) {
        Agent *agent = agent_of(allocator, id);
        Filter *const filters = agent->filters.at;

        if (id + PARTS_LEAD < allocator->agents.count)
            agent_prefetch_filters(agent + PARTS_LEAD);
        for (size_t i = agent->filters.count; i-- > 0;)
            if (filters[i].subscription == index)
                end_filter(allocator, &endings, agent, id, &filters[i], reason);
    }
    endings_finish(allocator, &endings);
}

void filters_clear_agent(Allocator *allocator, AgentId id, Reason reason)
{
    Agent *agent = agent_of(allocator, id);
    Endings endings;

    endings_begin(allocator, &endings, EVENT_FILTER_CLEARED);
    while (agent->filters.count > 0)
        end_filter(allocator, &endings, agent, id, &vec_last(agent->filters), reason);
    endings_finish(allocator, &endings);
}

/* For CLOCK_BETWEEN_PASSES, at the end of a pass: starts the timers on the agents that it covered. */
void filters_start_waiting(Allocator *allocator, SimTime now)
{
    ExpiryQueue *queue = &allocator->expiries;
    uint32_t kept = 0;

    allocator->open_group = NO_ID;
    VEC_EACH (timer, queue->unstarted) {
        const Agent *agent = agent_of(allocator, timer->agent);

        if (agent_was_covered_after(allocator, agent, timer->agent, allocator->pass - 1))
            *expiry_queue_start(queue, 1, now, allocator->groups.at[timer->group].length) = *timer;
        else if (agent->filters.count > 0)
            queue->unstarted.at[kept++] = *timer;
        else
            spend_timer(allocator, *timer);
    }
    queue->unstarted.count = kept;
}

static inline bool was_seen(const Allocator *allocator, const Agent *agent, AgentId id, const Filter *filter)
{
    return !filter->lapsed_unseen &&
           agent_was_covered_after(allocator, agent, id, allocator->groups.at[filter->group].set_after_pass);
}

void filters_expire(Allocator *allocator, uint32_t count)
{
    Agent *const agents = allocator->agents.at;
    const FilterTimer *const first = fifo_first(allocator->expiries.fired);
    const FilterTimer *const end = first + allocator->expiries.fired.count;
    Endings endings;

    endings_begin(allocator, &endings, EVENT_FILTER_EXPIRED);
    for (const FilterTimer *timer = first; timer != first + count; timer++) {
        Agent *agent = &agents[timer->agent];

        if (end - timer > AGENT_LEAD) {
            __builtin_prefetch(&agents[timer[AGENT_LEAD].agent]);
            agent_prefetch_filters(&agents[timer[PARTS_LEAD].agent]);
        }
        VEC_EACH (filter, agent->filters)
            if (filter->group == timer->group) {
                bool is_unseen = allocator->log && !was_seen(allocator, agent, timer->agent, filter);

                end_filter(allocator, &endings, agent, timer->agent, filter, is_unseen ? REASON_UNSEEN : REASON_NONE);
                allocator->idle_until = 0;
                break;
            }
        spend_timer(allocator, *timer);
    }
    fifo_drop(allocator->expiries.fired, count);
    endings_finish(allocator, &endings);
}
