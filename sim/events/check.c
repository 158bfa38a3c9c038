/* For tests: holds events against their table, and works out every sum of a state afresh. */
#include "events/state.h"

static void check_field(const EventKind *kind, unsigned fields, bool is_set)
{
    g_assert(!is_set || (kind->fields | kind->optional) & fields);
}

void event_check(const Event *event)
{
    EventKind kind = {.fields = event_fields(event),
                      .optional =
                          (event->type == EVENT_CALL ? call_kinds[event->call] : event_kinds[event->type]).optional};

    g_assert(!event_has(event, event_lacks(event)));
    g_assert(!event->per_agent || event_has_trait(event, COMES_IN_ROWS));
    g_assert(!(HAS_PLACE & ~event_lacks(event) & ~kind.fields & ~kind.optional));
    check_field(&kind, HAS_JOB, event->job);
    check_field(&kind, HAS_REASON, event->reason);
    check_field(&kind, HAS_CALL, event->call);
    check_field(&kind, HAS_CONVERSION, event->conversion);
    check_field(&kind, HAS_COUNT | HAS_TASK | HAS_BACKLOG, event->count);
    check_field(&kind, HAS_LENGTH | HAS_REFUSE | HAS_WEIGHT | HAS_FACTOR | HAS_ATTACHMENT, event->length);
    check_field(&kind, HAS_SENT | HAS_PERIOD | HAS_NUMBER, event->sent);
}

static SubscriptionState *recount_of(GHashTable *recounts, const SubscriptionState *subscription)
{
    if (!g_hash_table_contains(recounts, subscription))
        g_hash_table_insert(recounts, (SubscriptionState *)subscription, g_new0(SubscriptionState, 1));
    return g_hash_table_lookup(recounts, subscription);
}

static void check_equal(const Quantities *kept, const Quantities *fresh)
{
    g_assert(memcmp(kept, fresh, sizeof *kept) == 0);
}

static void check_job(const ClusterState *state, const JobState *job, const Resources **used, GHashTable *recounts)
{
    uint32_t counts[TASK_IS_OVER + 1] = {0};
    uint32_t waiting_for_home = 0;

    for (uint32_t i = 0; i < job->task_count; i++) {
        TaskState task = job_task(job, i);

        counts[task.is]++;
        waiting_for_home += task.is == TASK_IS_WAITING && task.has_home;
        if (task.is != TASK_IS_RUNNING)
            continue;

        SubscriptionState *recount = recount_of(recounts, state_subscription(state, job->framework, task.role));
        recount->running++;
        quantities_count(&recount->used, task.resources, 0, 1);
        used[task.agent] = resources_add(state->pool, used[task.agent], task.resources);
    }
    g_assert(job->waiting == counts[TASK_IS_WAITING] && job->waiting_for_home == waiting_for_home);
    g_assert(job->open == job->task_count - counts[TASK_IS_OVER]);
    recount_of(recounts, job->subscription)->waiting += job->waiting;
    recount_of(recounts, job->subscription)->waiting_for_home += job->waiting_for_home;
}

/* Takes each task away from its service's counts, in @rests, which then must be 0. */
static void check_services(const ClusterState *state, const GPtrArray *jobs)
{
    g_autoptr(GPtrArray) services = state_dup_services(state);
    g_autoptr(GHashTable) rests = g_hash_table_new_full(NULL, NULL, NULL, g_free);

    for (guint i = 0; i < services->len; i++)
        g_hash_table_insert(rests, services->pdata[i], g_memdup2(services->pdata[i], sizeof(ServiceState)));
    for (guint i = 0; i < jobs->len; i++) {
        const JobState *job = jobs->pdata[i];
        ServiceState *rest = g_hash_table_lookup(rests, job->service);

        for (uint32_t index = 0; rest && index < job->task_count; index++) {
            TaskState task = job_task(job, index);

            rest->waiting -= task.is == TASK_IS_WAITING;
            rest->running -= task.is == TASK_IS_RUNNING;
            rest->healthy -= task.is == TASK_IS_RUNNING && task.is_healthy;
        }
    }
    for (guint i = 0; i < services->len; i++) {
        const ServiceState *rest = g_hash_table_lookup(rests, services->pdata[i]);

        g_assert(rest->waiting == 0 && rest->running == 0 && rest->healthy == 0);
    }
}

static void check_agents(const ClusterState *state, const Resources **used, GHashTable *recounts)
{
    Quantities total = {0};
    uint32_t silent = 0;
    uint32_t unregistered = 0;

    for (AgentId id = 0; id < state->agents.count; id++) {
        const AgentState *agent = &state->agents.at[id];

        VEC_EACH (executor, agent->executors) {
            used[id] = resources_add(state->pool, used[id], executor->resources);
            quantities_count(
                &recount_of(recounts, state_subscription(state, executor->framework, executor->role))->used,
                executor->resources, 0, 1);
        }
        g_assert(agent->used == used[id]);
        g_assert(state->first_offers.at[id].needs_agent || (!agent->irregular && agent->more_offers.count == 0));
        quantities_count(&total, agent->total, 0, 1);
        silent += agent->silent;
        unregistered += agent->unregistered;
        for (uint32_t i = 0; i < state_offer_count(state, id); i++) {
            const OfferState *offer = state_offer(state, id, i);

            quantities_count(&recount_of(recounts, state_subscription(state, offer->framework, offer->role))->offered,
                             offer->resources, 0, 1);
        }
    }
    check_equal(&state->total, &total);
    g_assert(state->silent_agents == silent && state->unregistered_agents == unregistered);
}

void state_check(const ClusterState *state)
{
    g_autoptr(GHashTable) recounts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) jobs = state_dup_jobs(state);
    g_autofree const Resources **used = g_new(const Resources *, state->agents.count + 1);

    for (AgentId id = 0; id <= state->agents.count; id++)
        used[id] = NO_RESOURCES;
    for (guint i = 0; i < jobs->len; i++)
        check_job(state, jobs->pdata[i], used, recounts);
    check_agents(state, used, recounts);
    check_services(state, jobs);
    VEC_EACH (framework, state->present)
        SUBSCRIPTIONS_EACH (subscription, *framework) {
            const SubscriptionState *recount = recount_of(recounts, subscription);

            check_equal(&subscription->offered, &recount->offered);
            check_equal(&subscription->used, &recount->used);
            g_assert(subscription->waiting_for_home == recount->waiting_for_home);
            g_assert(subscription->waiting == recount->waiting && subscription->running == recount->running);
        }
}
