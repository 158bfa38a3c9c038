/* The way from an event to the measures that it moves. */
#include "analysis/bookkeeping.h"

Measures *measures_new(ResourcePool *pool, const MeasureSettings *settings, TaskReader read_task, void *task_reader)
{
    Measures *measures = g_new0(Measures, 1);

    measures->settings = *settings;
    measures->read_task = read_task;
    measures->task_reader = task_reader;
    measures->frameworks_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    state_init(&measures->state, pool);
    samples_begin(measures);
    return measures;
}

void measures_free(Measures *measures)
{
    VEC_EACH (framework, measures->frameworks) {
        tally_clear(&(*framework)->account.tally);
        vec_free((*framework)->tenancies);
        g_free(*framework);
    }
    VEC_EACH (role, measures->roles) {
        tally_clear(&(*role)->account.tally);
        g_free(*role);
    }
    VEC_EACH (tenancy, measures->tenancies) {
        tally_clear(&(*tenancy)->tally);
        g_free(*tenancy);
    }
    VEC_EACH (sample, measures->samples)
        sample_clear(sample);
    tally_clear(&measures->cluster.tally);
    histogram_clear(&measures->cluster.pass_length);
    histogram_clear(&measures->cluster.call_wait);
    state_clear(&measures->state);
    g_hash_table_unref(measures->frameworks_by_name);
    vec_free(measures->frameworks);
    vec_free(measures->roles);
    vec_free(measures->tenancies);
    vec_free(measures->samples);
    vec_free(measures->roles_by_id);
    vec_free(measures->consumed);
    vec_free(measures->agents);
    vec_free(measures->stale_shares);
    g_free(measures);
}

void measures_mark(void *object)
{
    const Measures *measures = object;

    state_mark(&measures->state);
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
    if (G_LIKELY(framework->seats)) {
        account_of_seat(state_seat(&measures->state, event->framework, event->role))->tenancy->tally.counts[what] +=
            event_times(event);
        return;
    }
    const FrameworkAccount *account = g_hash_table_lookup(measures->frameworks_by_name, framework->info->report_name);
    VEC_EACH (tenancy, account->tenancies)
        if ((*tenancy)->role->path == (event->role ? event->role : framework->info->subscriptions->role))
            (*tenancy)->tally.counts[what] += event_times(event);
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
    uint64_t mailbox = wait > 0 ? event->count + 1 : 0;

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
    SeatAccount *first = account_of_seat(state_seat(&measures->state, event->framework, NULL));

    if (event->type == EVENT_THINK) {
        first->tenancy->framework->thought +=
            after_warmup(measures, time_add(event->time, event->length)) - measures_span(measures);
    } else if (first->connected_since < 0) {
        first->connected_since = event->time;
    }
}

static void end_life(Measures *measures, const FrameworkState *framework)
{
    SeatAccount *first = account_of_seat(framework->seats);
    FrameworkAccount *account = first->tenancy->framework;

    if (first->connected_since >= 0)
        account->lived += measures_span(measures) - after_warmup(measures, first->connected_since);
    if (framework->thinks_until > measures->now)
        account->thought -= after_warmup(measures, framework->thinks_until) - measures_span(measures);
}

static void close_accounts(Measures *measures)
{
    holdings_settle(measures);
    samples_close(measures);
    starvation_name_obstacles(measures);
    work_close(measures);
    VEC_EACH (framework, measures->state.present)
        if (!(*framework)->left)
            end_life(measures, *framework);
    VEC_EACH (tenancy, measures->tenancies) {
        tally_merge(&(*tenancy)->framework->account.tally, &(*tenancy)->tally);
        tally_merge(&(*tenancy)->role->account.tally, &(*tenancy)->tally);
        tally_merge(&measures->cluster.tally, &(*tenancy)->tally);
    }
    VEC_EACH (framework, measures->frameworks)
        holdings_close_share(measures, &(*framework)->account);
    VEC_EACH (role, measures->roles)
        holdings_close_share(measures, &(*role)->account);
}

/* Offers that are dropped with their framework or their master are not rescinded. */
static bool is_rescind(Reason reason)
{
    return reason != REASON_FRAMEWORK_LEFT && reason != REASON_MASTER_FAILED && reason != REASON_INVALID_ACCEPT;
}

static void see_rare(Measures *measures, const Event *event)
{
    switch (event->type) {
    case EVENT_PASS:
        see_passes(measures, event);
        break;
    case EVENT_RESCIND:
        measures->activity.counts[DID_RESCINDS] += is_rescind(event->reason);
        if (is_rescind(event->reason))
            count(measures, event, TALLY_RESCINDS);
        break;
    case EVENT_FILTER_CLEARED:
    case EVENT_MASTER_FAILED:
        measures->activity.live_filters =
            event->type == EVENT_FILTER_CLEARED ? measures->activity.live_filters - event_times(event) : 0;
        break;
    case EVENT_INVERSE_OFFER:
        count(measures, event, TALLY_INVERSE_OFFERS);
        break;
    case EVENT_REVIVE:
        count(measures, event, TALLY_REVIVES);
        break;
    case EVENT_REJECTED:
        measures->cluster.operations_rejected += event->time >= measures->settings.warmup;
        break;
    case EVENT_JOB:
        work_see_job(measures, event);
        break;
    case EVENT_LAUNCH:
    case EVENT_FINISH:
    case EVENT_LOST:
    case EVENT_KILL:
    case EVENT_ABANDON:
        work_see_task(measures, event);
        break;
    case EVENT_THINK:
    case EVENT_FRAMEWORK_CONNECTED:
        if (!measures->state.frameworks.at[event->framework]->left)
            see_life(measures, event);
        break;
    case EVENT_FRAMEWORK_LEFT:
        end_life(measures, measures->state.frameworks.at[event->framework]);
        break;
    case EVENT_END:
        close_accounts(measures);
        break;
    default:
        break;
    }
    state_apply(&measures->state, event);
    if (event->type == EVENT_FRAMEWORK_DECLARED)
        holdings_open_accounts(measures, measures->state.frameworks.at[event->framework]);
}

static inline void see(Measures *measures, const Event *event)
{
    Activity *activity = &measures->activity;

    if (event->type == EVENT_OFFER || event->type == EVENT_DECLINE) {
        activity->counts[event->type == EVENT_OFFER ? DID_OFFERS : DID_DECLINES] += event_times(event);
        count(measures, event, event->type == EVENT_OFFER ? TALLY_OFFERS : TALLY_DECLINES);
        state_apply(&measures->state, event);
    } else if (event->type == EVENT_CALL) {
        see_call(measures, event);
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
        see_rare(measures, event);
    }
}

void measures_read(void *object, const Event *events, size_t count)
{
    Measures *measures = object;

    fingerprint_read(&measures->fingerprint, events, count);
    for (const Event *event = events; event < events + count; event++)
        if (event->type == EVENT_FINISH)
            state_prefetch_task(&measures->state, event);
    for (const Event *event = events; event < events + count; event++) {
        if (event->time != measures->now) {
            holdings_settle(measures);
            while (measures->next_sample <= event->time)
                samples_take(measures);
            measures->now = event->time;
        }
        see(measures, event);
    }
}

double measures_mean(const Measures *measures, const Gauge *gauge, unsigned name)
{
    SimTime span = measures_span(measures);

    return (span ? (double)gauge_area(gauge, name, span) / (double)span : (double)gauge->level.of[name]) / AMOUNT_UNIT;
}

double measures_mean_state(const Measures *measures, StateIndex state, unsigned name)
{
    const ClusterAccount *cluster = &measures->cluster;
    const Gauge *const gauges[STATE_COUNT] = {&cluster->total,         &cluster->used, &cluster->offered,
                                              &cluster->reserved_idle, NULL,           &cluster->excess};
    double free = 0;

    if (state != STATE_FREE)
        return measures_mean(measures, gauges[state], name);
    for (StateIndex other = 0; other < STATE_COUNT; other++)
        if (other != STATE_FREE)
            free +=
                (other == STATE_TOTAL || other == STATE_EXCESS ? 1 : -1) * measures_mean(measures, gauges[other], name);
    return MAX(free, 0);
}

double measures_part(const Measures *measures, StateIndex state, unsigned name)
{
    double total = measures_mean_state(measures, STATE_TOTAL, name);

    return total > 0 ? measures_mean_state(measures, state, name) / total : 0;
}

double measures_per_second(const Measures *measures, double seconds)
{
    return measures_span(measures) ? seconds / time_seconds(measures_span(measures)) : 0;
}

double measures_fairness(const Measures *measures)
{
    const ClusterAccount *cluster = &measures->cluster;

    return cluster->fair_seconds > 0 ? 1 - cluster->shortfall_seconds / cluster->fair_seconds : 1;
}

double measures_jain(const Measures *measures)
{
    const ClusterAccount *cluster = &measures->cluster;

    return cluster->demand_seconds > 0 ? cluster->jain_seconds / cluster->demand_seconds : 1;
}
