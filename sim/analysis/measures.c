/* The way from an event to the measures that it moves. */
#include "analysis/measures.h"

#include "analysis/agent_groups.h"
#include "analysis/bookkeeping.h"
#include "analysis/deadlocks.h"
#include "analysis/division.h"
#include "analysis/health.h"
#include "analysis/incidents.h"
#include "analysis/observer.h"

Measures *measures_new(ResourcePool *pool, const MeasureSettings *settings, RowReader rows)
{
    Measures *measures = g_new0(Measures, 1);

    measures->settings = *settings;
    measures->rows = rows;
    measures->frameworks_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    state_init(&measures->state, pool);
    measures->demands = demands_new(measures);
    for (Basis basis = 0; basis < BASES; basis++)
        measures->divisions[basis] = division_new(measures->demands, basis);
    measures->observer = observer_new(measures);
    measures->health = g_new0(Health, 1);
    measures->incidents = g_new0(Incidents, 1);
    measures->agent_groups = agent_groups_new();
    measures->deadlocks = g_new0(Deadlocks, 1);
    measures->deadlocks->next_look = TIME_FOREVER;
    samples_begin(measures);
    work_begin(measures);
    return measures;
}

void measures_free(Measures *measures)
{
    for (Basis basis = 0; basis < BASES; basis++)
        division_free(measures->divisions[basis]);
    demands_free(measures->demands);
    observer_free(measures->observer);
    work_free(measures);
    health_free(measures->health);
    incidents_free(measures->incidents);
    agent_groups_free(measures->agent_groups);
    g_free(measures->deadlocks);
    vec_free(measures->contention.agents);
    VEC_EACH (entry, measures->entries)
        if ((*entry)->copies.count > 0)
            framework_account_free(*entry);
    VEC_EACH (framework, measures->frameworks)
        framework_account_free(*framework);
    VEC_EACH (role, measures->roles) {
        account_clear(&(*role)->account);
        vec_free((*role)->reserved_idle);
        g_free((*role)->reserved);
        g_free(*role);
    }
    samples_free(measures);
    cluster_account_clear(&measures->cluster);
    state_clear(&measures->state);
    g_hash_table_unref(measures->frameworks_by_name);
    vec_free(measures->frameworks);
    vec_free(measures->roles);
    vec_free(measures->subscriptions);
    vec_free(measures->roles_by_id);
    vec_free(measures->entries);
    quota_book_clear(&measures->quota);
    vec_free(measures->agents);
    vec_free(measures->stale_shares);
    g_free(measures);
}

void measures_mark(void *object)
{
    const Measures *measures = object;

    state_mark(&measures->state);
    demands_mark(measures->demands);
    observer_mark(measures->observer);
    job_records_mark(measures);
    VEC_EACH (agent, measures->agents) {
        resources_mark(agent->total);
        resources_mark(agent->idle);
        resources_mark(agent->excess);
    }
}

/* The allocator may still speak of a framework that has left. */
static inline void count(Measures *measures, const Event *event, TallyIndex what)
{
    const FrameworkState *framework = measures->state.frameworks.at[event->framework];

    if (event->time < measures->settings.warmup)
        return;
    if (G_LIKELY(framework->subscriptions)) {
        subscription_account(state_subscription(&measures->state, event->framework, event->role))
            ->tally->counts[what] += event_times(event);
        return;
    }
    const FrameworkAccount *account = g_hash_table_lookup(measures->frameworks_by_name, framework->info->report_name);
    VEC_EACH (subscription, account->subscriptions)
        if ((*subscription)->role->path == (event->role ? event->role : framework->info->subscriptions->role))
            (*subscription)->tally->counts[what] += event_times(event);
}

static void see_passes(Measures *measures, const Event *event)
{
    SimTime early = measures->settings.warmup - event->time;
    uint64_t left_out = early > 0 ? (uint64_t)((early - 1) / event->period + 1) : 0;

    samples_count_passes(measures, TIME_FOREVER);
    measures->idle_passes = *event;
    if (event->count > left_out) {
        measures->cluster.passes += event->count - left_out;
        histogram_add(&measures->cluster.pass_length, event->length, event->count - left_out);
    }
}

static inline void see_call(Measures *measures, const Event *event)
{
    Activity *activity = &measures->activity;
    SimTime wait = event->time - event->sent;
    uint64_t mailbox = wait > 0 ? event->backlog + 1 : 0;

    activity->longest_call_wait = MAX(activity->longest_call_wait, wait);
    activity->longest_mailbox = MAX(activity->longest_mailbox, mailbox);
    if (event->time < measures->settings.warmup)
        return;
    histogram_add(&measures->cluster.call_wait, wait, event_times(event));
    measures->cluster.longest_mailbox = MAX(measures->cluster.longest_mailbox, mailbox);
}

static SimTime after_warmup(const Measures *measures, SimTime time)
{
    return MAX(time - measures->settings.warmup, 0);
}

static void see_life(Measures *measures, const Event *event)
{
    SettledSubscription *first = settled_of(state_subscription(&measures->state, event->framework, NULL));

    if (event->type == EVENT_THINK) {
        first->account->framework->thought +=
            after_warmup(measures, time_add(event->time, event->length)) - measures_span(measures);
    } else if (first->connected_since < 0) {
        first->connected_since = event->time;
    }
}

static void end_life(Measures *measures, const FrameworkState *framework)
{
    SettledSubscription *first = settled_of(framework->subscriptions);
    FrameworkAccount *account = first->account->framework;

    if (first->connected_since >= 0)
        account->lived += measures_span(measures) - after_warmup(measures, first->connected_since);
    if (framework->thinks_until > measures->now)
        account->thought -= after_warmup(measures, framework->thinks_until) - measures_span(measures);
}

static void pool_entries(Measures *measures)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);

    VEC_EACH (framework, measures->frameworks) {
        const char *name = (*framework)->entry_name;
        uint32_t place = GPOINTER_TO_UINT(g_hash_table_lookup(places, name));

        if (place == 0) {
            *vec_add(measures->entries) = *framework;
            g_hash_table_insert(places, (char *)name, GUINT_TO_POINTER(measures->entries.count));
            continue;
        }

        FrameworkAccount **entry = &measures->entries.at[place - 1];
        if ((*entry)->copies.count == 0) {
            const FrameworkAccount *first = *entry;

            *entry = g_new0(FrameworkAccount, 1);
            (*entry)->account.name = (*entry)->entry_name = name;
            (*entry)->account.index = first->account.index;
            framework_account_pool(*entry, first);
        }
        framework_account_pool(*entry, *framework);
    }
}

/* A check that fails aborts, which no file may cause. */
static inline bool is_checked(const Measures *measures)
{
    return G_UNLIKELY(measures->state.pool->test.check_caches) && !measures->state.is_from_file;
}

/* Takes up the changes of an instant. The next event is at @next. */
static void settle(Measures *measures, SimTime next)
{
    holdings_settle(measures);
    if (G_UNLIKELY(measures->health->changed.count + measures->health->looks.count > 0))
        health_settle(measures, next);
    if (G_UNLIKELY(measures->deadlocks->next_look <= next))
        deadlocks_look(measures, next);
    supply_settle(measures->demands->supply);
    if (is_checked(measures)) {
        state_check(&measures->state);
        holdings_check(measures);
        supply_check(measures->demands->supply);
    }
}

static void close_accounts(Measures *measures)
{
    settle(measures, measures->now);
    incidents_close(measures);
    health_close(measures);
    deadlocks_close(measures);
    agent_groups_close(measures);
    contention_close(&measures->contention, measures_span(measures));
    samples_close(measures);
    ideal_close(measures);
    work_close(measures);
    observer_close(measures->observer);
    VEC_EACH (framework, measures->state.present)
        if (!(*framework)->left)
            end_life(measures, *framework);
    VEC_EACH (subscription, measures->subscriptions) {
        tally_merge(&(*subscription)->role->account.tally, (*subscription)->tally);
        tally_merge(&measures->cluster.tally, (*subscription)->tally);
    }
    VEC_EACH (subscription, measures->subscriptions)
        if ((*subscription)->tally != &(*subscription)->framework->account.tally)
            tally_merge(&(*subscription)->framework->account.tally, (*subscription)->tally);
    VEC_EACH (framework, measures->frameworks)
        holdings_close_share(measures, &(*framework)->account);
    VEC_EACH (role, measures->roles)
        holdings_close_share(measures, &(*role)->account);
    pool_entries(measures);
}

/* Offers that are dropped with their framework or their master are not rescinded. */
static bool is_rescind(Reason reason)
{
    return reason != REASON_FRAMEWORK_LEFT && reason != REASON_MASTER_FAILED && reason != REASON_INVALID_ACCEPT;
}

/* Whether the event changes what an agent has, or who may use it. A stateful task's reservation is its own business. */
static bool changes_supply(const Event *event)
{
    return event_in(event, CLASS_AGENT) ||
           (event->type == EVENT_CONVERT && !(event->resources->traits & TRAIT_CLAIMED));
}

static void see_agent(Measures *measures, const Event *event)
{
    incidents_see(measures, event);
    agent_groups_see_agent(measures, event);
    if (event->type == EVENT_AGENT_REMOVED)
        contention_set(&measures->contention, event->agent, 1, measures_span(measures));
}

static void see_rare_before(Measures *measures, const Event *event)
{
    switch (event->type) {
    case EVENT_MASTER_FAILED:
        measures->activity.live_filters = 0;
        incidents_see(measures, event);
        break;
    case EVENT_MASTER_RECOVERED:
    case EVENT_DRAIN_STARTED:
    case EVENT_DRAIN_BATCH:
    case EVENT_DRAIN_WAITS:
    case EVENT_DRAIN_ENDED:
        incidents_see(measures, event);
        break;
    case EVENT_REJECTED:
        measures->cluster.operations_rejected += measures_are_warm(measures);
        break;
    case EVENT_QUOTA:
    case EVENT_WEIGHT:
        for (Basis basis = 0; basis < BASES; basis++)
            measures->divisions[basis]->is_stale = true;
        break;
    case EVENT_EXECUTOR_STARTED:
    case EVENT_EXECUTOR_ENDED:
        holdings_see_executor(measures, event);
        agent_groups_see_use(measures, event, -1);
        break;
    case EVENT_AWAITS_DATA:
        demands_see_data_wait(measures->demands, state_job(&measures->state, event->job), event);
        break;
    case EVENT_SLOWDOWN:
        contention_set(&measures->contention, event->agent, event->factor, measures_span(measures));
        break;
    case EVENT_CONFLICT:
        subscription_account(state_job(&measures->state, event->job)->subscription)->tally->counts[TALLY_CONFLICTS] +=
            measures_are_warm(measures);
        break;
    case EVENT_FRAMEWORK_LEFT:
        end_life(measures, measures->state.frameworks.at[event->framework]);
        break;
    case EVENT_END:
        close_accounts(measures);
        break;
    default:
        if (event_in(event, CLASS_AGENT))
            see_agent(measures, event);
        break;
    }
}

static void see_rare(Measures *measures, const Event *event)
{
    see_rare_before(measures, event);
    if (changes_supply(event))
        supply_touch(measures->demands->supply, event->agent);
    observer_see(measures->observer, event);
    outages_see(&measures->outages, &measures->state, event, measures->settings.warmup);
    quota_book_see(&measures->quota, &measures->state, event);
    state_apply(&measures->state, event);
    if (event->type == EVENT_FRAMEWORK_DECLARED)
        holdings_open_accounts(measures, measures->state.frameworks.at[event->framework]);
    else if (event_in(event, CLASS_SERVICE) && event->framework != NO_ID)
        health_see(measures, event);
}

/* The steps of the offer cycle change nothing but counts and offers. */
static void see_cycle(Measures *measures, const Event *event)
{
    switch (event->type) {
    case EVENT_LEFTOVER:
    case EVENT_SUPPRESS:
        break;
    case EVENT_PASS:
        see_passes(measures, event);
        break;
    case EVENT_RESCIND:
        measures->activity.counts[DID_RESCINDS] += is_rescind(event->reason);
        if (is_rescind(event->reason))
            count(measures, event, TALLY_RESCINDS);
        break;
    case EVENT_FILTER_CLEARED:
        measures->activity.live_filters -= event_times(event);
        break;
    case EVENT_INVERSE_OFFER:
        count(measures, event, TALLY_INVERSE_OFFERS);
        break;
    case EVENT_REVIVE:
        if (event->reason == REASON_NONE) /* otherwise it came with a subscription, and was no call */
            count(measures, event, TALLY_REVIVES);
        break;
    case EVENT_THINK:
    case EVENT_FRAMEWORK_CONNECTED:
        if (!measures->state.frameworks.at[event->framework]->left)
            see_life(measures, event);
        break;
    default:
        see_rare(measures, event);
        return;
    }
    state_apply(&measures->state, event);
}

/* Tasks begin to wait, take room or leave it. */
static void see_work(Measures *measures, const Event *event)
{
    if (event->type != EVENT_JOB)
        work_see_task(measures, event);
    observer_see(measures->observer, event);
    if (G_UNLIKELY(measures->state.silent_agents > 0))
        outages_see(&measures->outages, &measures->state, event, measures->settings.warmup);
    quota_book_see(&measures->quota, &measures->state, event);
    state_apply(&measures->state, event);
    if (event->type == EVENT_JOB)
        work_see_job(measures, state_job(&measures->state, event->job));
}

static inline void see_change(Measures *measures, const Event *event)
{
    if (event->type == EVENT_OFFER || event->type == EVENT_DECLINE) {
        measures->activity.counts[event->type == EVENT_OFFER ? DID_OFFERS : DID_DECLINES] += event_times(event);
        count(measures, event, event->type == EVENT_OFFER ? TALLY_OFFERS : TALLY_DECLINES);
        state_apply(&measures->state, event);
    } else if (event_in(event, CLASS_JOB | CLASS_TASK)) {
        see_work(measures, event);
    } else {
        see_cycle(measures, event);
    }
}

static inline void see(Measures *measures, const Event *event)
{
    Activity *activity = &measures->activity;

    /* Where they take time, each of the first three has an instant of its own. They leave nothing to settle. */
    if (event->type == EVENT_CALL) {
        see_call(measures, event);
        if (event->call != CALL_DECLINE)
            state_apply(&measures->state, event);
    } else if (event->type == EVENT_FILTER_SET) {
        activity->counts[DID_FILTERS_SET] += event_times(event);
        activity->live_filters += event_times(event);
        count(measures, event, TALLY_FILTERS_SET);
    } else if (event->type == EVENT_FILTER_EXPIRED) {
        activity->counts[DID_FILTERS_EXPIRED] += event_times(event);
        activity->live_filters -= event_times(event);
        if (event->reason == REASON_UNSEEN)
            count(measures, event, TALLY_FILTERS_UNSEEN);
    } else {
        measures->quiet_until = 0;
        measures->is_as_sampled = false;
        see_change(measures, event);
    }
}

static inline void pass_time(Measures *measures, SimTime time)
{
    observer_advance(measures->observer, time);
    while (measures->ideal_until <= time)
        ideal_step(measures, time);
    while (measures->next_sample <= time)
        samples_take(measures);
}

static SimTime next_due(const Measures *measures)
{
    const Health *health = measures->health;
    SimTime due = MIN(measures->observer->due, MIN(measures->ideal_until, measures->next_sample));

    due = MIN(due, MIN(demands_next_lapse(measures->demands), measures->deadlocks->next_look));
    return health->looks.count > 0 ? MIN(due, fifo_first(health->looks)->time) : due;
}

static void move_clock(Measures *measures, SimTime time)
{
    settle(measures, time);
    for (SimTime lapse; (lapse = demands_next_lapse(measures->demands)) <= time;) {
        pass_time(measures, lapse);
        demands_lapse(measures->demands);
        observer_touch(measures->observer, lapse);
    }
    pass_time(measures, time);
    measures->now = time;
    if (!measures->state.pool->test.no_short_cuts)
        measures->quiet_until = next_due(measures);
}

void measures_read(void *object, const Event *events, size_t count)
{
    Measures *measures = object;

    for (size_t i = 0; is_checked(measures) && i < count; i++)
        event_check(&events[i]);
    fingerprint_read(&measures->fingerprint, events, count);
    for (const Event *event = events; event < events + count; event++)
        if (event->type == EVENT_FINISH)
            state_prefetch_task(&measures->state, event);
    for (const Event *event = events; event < events + count; event++) {
        if (event->time < measures->quiet_until)
            measures->now = event->time;
        else if (event->time != measures->now)
            move_clock(measures, event->time);
        measures->events_read += event_times(event);
        see(measures, event);
    }
}
