/* The series. A sample at T is the state just before T's events. No measure depends on them. */
#include "analysis/agent_groups.h"
#include "analysis/bookkeeping.h"
#include "analysis/division.h"

#include <math.h>

enum { MOST_CHOSEN_SAMPLES = 1250 };

SimTime round_interval(SimTime length)
{
    static const SimTime seconds[] = {1,   2,    5,    10,   20,   30,    60,    120,  300,
                                      600, 1200, 1800, 3600, 7200, 14400, 21600, 43200};
    SimTime least = (length + MOST_CHOSEN_SAMPLES - 2) / (MOST_CHOSEN_SAMPLES - 1);

    for (size_t i = 0; least > TIME_SECOND / 2 && i < G_N_ELEMENTS(seconds); i++)
        if (seconds[i] * TIME_SECOND >= least)
            return seconds[i] * TIME_SECOND;
    for (SimTime unit = least > TIME_SECOND ? TIME_DAY : 1;; unit *= 10)
        for (SimTime multiple = 1; multiple <= 5; multiple = 3 * multiple - 1)
            if (unit * multiple >= least)
                return unit * multiple;
}

void samples_begin(Measures *measures)
{
    const MeasureSettings *settings = &measures->settings;

    measures->sample_amounts = arena_new();
    if (settings->sample)
        measures->sample_interval = settings->sample;
    else if (settings->duration != TIME_FOREVER)
        measures->sample_interval = round_interval(settings->duration);
    else /* one that doubles to whole seconds */
        measures->sample_interval =
            settings->least_length > 500 * TIME_SECOND ? round_interval(settings->least_length) : TIME_SECOND / 64;
}

/* What a sample sums over the subscriptions of a subscription, a framework or a role. */
typedef struct {
    uint64_t waiting, running;
    double *fair; /* by name */
    HeldAmounts *amounts;
} Sums;

/* Each of the sums is NULL until something is added to it. */
typedef struct {
    Measures *measures;
    unsigned width; /* the number of names */
    Sums **subscriptions, **frameworks, **roles;
    Arena *arena;
} SampleCounts;

static Sums *open_sums(const SampleCounts *census, Sums **sums)
{
    if (!*sums) {
        *sums = arena_array(census->arena, Sums, 1);
        (*sums)->fair = arena_array(census->arena, double, census->width);
        (*sums)->amounts = arena_array(census->arena, HeldAmounts, census->width);
    }
    return *sums;
}

static void add_claim(const SampleCounts *census, Sums **to, const Claimant *claimant)
{
    Sums *sums = open_sums(census, to);

    NAMES_EACH (name, census->measures->state.names)
        sums->fair[name] += claimant->part * claimant->demand[name];
}

static void add_subscription(const SampleCounts *census, Sums **to, const SubscriptionState *subscription)
{
    Sums *sums = open_sums(census, to);

    sums->waiting += subscription->waiting;
    sums->running += subscription->running;
    NAMES_EACH (name, census->measures->state.names) {
        sums->amounts[name].of[HELD_USED] += subscription->used.of[name];
        sums->amounts[name].of[HELD_OFFERED] += subscription->offered.of[name];
    }
}

static void add_reserved_idle(const SampleCounts *census, const RoleAccount *role)
{
    for (unsigned name = 0; name < role->reserved_idle.count; name++)
        if (gauge_level(&role->reserved_idle, name) != 0)
            open_sums(census, &census->roles[role->account.index])->amounts[name].of[HELD_RESERVED_IDLE] =
                gauge_level(&role->reserved_idle, name);
}

static bool has_any(const Measures *measures, const Quantities *amounts)
{
    NAMES_EACH (name, measures->state.names)
        if (amounts->of[name])
            return true;
    return false;
}

static SampleCounts take_census(Measures *measures, Arena *arena)
{
    SampleCounts census = {measures,
                           g_bit_storage(measures->state.names),
                           arena_array(arena, Sums *, measures->subscriptions.count),
                           arena_array(arena, Sums *, measures->frameworks.count),
                           arena_array(arena, Sums *, measures->roles.count),
                           arena};

    VEC_EACH (claim, measures->divisions[BASIS_PRESENT]->claims)
        if (claim_wants_anything(*claim)) {
            const SubscriptionAccount *subscription = (*claim)->subscription;

            add_claim(&census, &census.subscriptions[subscription->index], &(*claim)->claimant);
            add_claim(&census, &census.frameworks[subscription->framework->account.index], &(*claim)->claimant);
            add_claim(&census, &census.roles[subscription->role->account.index], &(*claim)->claimant);
        }
    VEC_EACH (framework, measures->state.present)
        SUBSCRIPTIONS_EACH (subscription, *framework) {
            const SubscriptionAccount *account = subscription_account(subscription);

            if (subscription->waiting + subscription->running == 0 && !has_any(measures, &subscription->offered))
                continue;
            add_subscription(&census, &census.subscriptions[account->index], subscription);
            add_subscription(&census, &census.frameworks[account->framework->account.index], subscription);
            add_subscription(&census, &census.roles[account->role->account.index], subscription);
        }
    VEC_EACH (role, measures->roles)
        add_reserved_idle(&census, *role);
    return census;
}

/* Its amounts are those of @sums, which may be NULL. */
static SampleRow row_of(const SampleCounts *census, uint32_t index, const Sums *sums)
{
    const ShareBase *base = &census->measures->share_base;
    double used = 0;
    double held = 0;
    double fair = 0;

    if (!sums)
        return (SampleRow){.index = index};
    NAMES_EACH (name, base->names) {
        const Amount *amounts = sums->amounts[name].of;
        double total = base->of[name] * AMOUNT_UNIT;

        used = MAX(used, (double)amounts[HELD_USED] / total);
        held = MAX(held, (double)(amounts[HELD_USED] + amounts[HELD_OFFERED]) / total);
        fair = MAX(fair, sums->fair[name] / total);
    }
    return (SampleRow){index,         (float)used,   (float)held,   (float)fair,
                       sums->waiting, sums->running, census->width, sums->amounts};
}

static void keep_changed_rows(const SampleCounts *census, Sample *sample, RowKind kind, Sums *const *sums,
                              uint32_t count)
{
    SampleRows *latest = &census->measures->latest_rows[kind];

    vec_cover(*latest, count);
    for (uint32_t index = 0; index < count; index++) {
        SampleRow *last = &latest->at[index];

        if (!sums[index] && last->width == 0)
            continue;

        SampleRow row = row_of(census, index, sums[index]);
        size_t size = row.width * sizeof *row.amounts;
        bool has_same_amounts = row.width == last->width && memcmp(row.amounts, last->amounts, size) == 0;
        if (has_same_amounts && sample_rows_have_same_shares(&row, last))
            continue;
        if (size > 0)
            row.amounts = has_same_amounts
                              ? last->amounts
                              : memcpy(arena_alloc(census->measures->sample_amounts, size), row.amounts, size);
        *vec_add(sample->rows[kind]) = *last = row;
    }
}

static double fairness_of(const SampleCounts *census)
{
    double fair = 0;
    double shortfall = 0;

    for (uint32_t index = 0; index < census->measures->frameworks.count; index++) {
        SampleRow row = row_of(census, index, census->frameworks[index]);

        fair += row.fair_share;
        shortfall += MAX((double)row.fair_share - row.share, 0);
    }
    return fair > 0 ? 1 - shortfall / fair : 1;
}

static void keep_cluster(const SampleCounts *census, Sample *sample)
{
    const ClusterAccount *cluster = &census->measures->cluster;
    Amount **states = sample->cluster;

    for (StateIndex state = 0; state < STATE_COUNT; state++)
        states[state] = arena_array(census->measures->sample_amounts, Amount, census->width);
    for (unsigned name = 0; name < census->width; name++) {
        states[STATE_TOTAL][name] = gauge_level(&cluster->total, name);
        states[STATE_USED][name] = gauge_level(&cluster->used, name);
        states[STATE_OFFERED][name] = gauge_level(&cluster->offered, name);
        states[STATE_RESERVED_IDLE][name] = gauge_level(&cluster->reserved_idle, name);
        states[STATE_EXCESS][name] = gauge_level(&cluster->excess, name);
        states[STATE_FREE][name] = states[STATE_TOTAL][name] + states[STATE_EXCESS][name] - states[STATE_USED][name] -
                                   states[STATE_OFFERED][name] - states[STATE_RESERVED_IDLE][name];
    }
}

/* Moves the passes of the last event that begin before @before into the activity. */
void samples_count_passes(Measures *measures, SimTime before)
{
    Event *passes = &measures->idle_passes;

    if (passes->count == 0 || passes->time >= before)
        return;

    uint64_t count = MIN(passes->count, (uint64_t)((before - passes->time - 1) / passes->period + 1));
    measures->activity.counts[DID_PASSES] += count;
    measures->activity.longest_pass = MAX(measures->activity.longest_pass, passes->length);
    passes->count -= count;
    passes->time += (SimTime)count * passes->period;
}

static Sample *add_sample(Measures *measures)
{
    Sample *sample = vec_add(measures->samples);

    samples_count_passes(measures, MAX(measures->next_sample, 1));
    *sample = (Sample){.time = measures->next_sample, .names = measures->state.names, .activity = measures->activity};
    measures->activity = (Activity){.live_filters = measures->activity.live_filters};
    return sample;
}

static void fill_sample(Measures *measures, Sample *sample)
{
    Division *division = measures->divisions[BASIS_PRESENT];

    division_update(division);
    if (measures->is_as_sampled && measures->sampled_divisions == division->divisions) {
        memcpy(sample->cluster, sample[-1].cluster, sizeof sample->cluster);
        sample->fairness = sample[-1].fairness;
        return;
    }

    g_autoptr(Arena) arena = arena_new();
    SampleCounts census = take_census(measures, arena);

    sample->fairness = fairness_of(&census);
    keep_cluster(&census, sample);
    keep_changed_rows(&census, sample, SUBSCRIPTION_ROWS, census.subscriptions, measures->subscriptions.count);
    keep_changed_rows(&census, sample, ROLE_ROWS, census.roles, measures->roles.count);
    measures->sampled_divisions = division->divisions;
    measures->is_as_sampled = true;
}

void samples_free(Measures *measures)
{
    for (RowKind kind = 0; kind < ROW_KINDS; kind++) {
        VEC_EACH (sample, measures->samples)
            vec_free(sample->rows[kind]);
        vec_free(measures->latest_rows[kind]);
    }
    vec_free(measures->samples);
    arena_free(measures->sample_amounts);
}

/* Empties @earlier into @later, whose own rows win. */
static void take_rows(SampleRows *later, SampleRows *earlier)
{
    SampleRows both = {0};
    uint32_t old = 0;

    VEC_EACH (row, *later) {
        for (; old < earlier->count && earlier->at[old].index <= row->index; old++)
            if (earlier->at[old].index < row->index)
                *vec_add(both) = earlier->at[old];
        *vec_add(both) = *row;
    }
    while (old < earlier->count)
        *vec_add(both) = earlier->at[old++];
    vec_free(*earlier);
    vec_free(*later);
    *later = both;
}

static void add_activity(Activity *later, const Activity *earlier)
{
    for (size_t i = 0; i < DID_COUNT; i++)
        later->counts[i] += earlier->counts[i];
    later->longest_pass = MAX(later->longest_pass, earlier->longest_pass);
    later->longest_call_wait = MAX(later->longest_call_wait, earlier->longest_call_wait);
    later->longest_mailbox = MAX(later->longest_mailbox, earlier->longest_mailbox);
}

/* Keeps every other sample, of an odd number. */
static void double_interval(Measures *measures)
{
    Sample *samples = measures->samples.at;

    for (uint32_t i = 2; i < measures->samples.count; i += 2) {
        add_activity(&samples[i].activity, &samples[i - 1].activity);
        for (RowKind kind = 0; kind < ROW_KINDS; kind++)
            take_rows(&samples[i].rows[kind], &samples[i - 1].rows[kind]);
        samples[i / 2] = samples[i];
    }
    measures->samples.count = (measures->samples.count + 1) / 2;
    measures->sample_interval *= 2;
}

void samples_take(Measures *measures)
{
    uint32_t most = measures->settings.sample ? MAX_SAMPLES : MOST_CHOSEN_SAMPLES;

    if (!measures->is_as_sampled)
        state_retire_frameworks(&measures->state);
    if (measures->skips_series) {
        *vec_add(measures->samples) = (Sample){.time = measures->next_sample};
    } else {
        fill_sample(measures, add_sample(measures));
        agent_groups_sample(measures, measures->next_sample);
    }
    if (measures->settings.duration == TIME_FOREVER && measures->samples.count > most)
        double_interval(measures);
    measures->next_sample += measures->sample_interval;
}

void samples_close(Measures *measures)
{
    if (measures->samples.count == 0)
        samples_take(measures);
}
