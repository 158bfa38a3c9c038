/* A verdict is kept for every agent while the framework waits, and is made again only where an event has touched. */
#include "explain/inquiry.h"

#include "resources/text.h"

typedef struct {
    Verdict verdict;
    FrameworkId passed_to;
    double entered; /* the lens's clock for its cause, when it got its culprit */
} Finding;

/* The view from one of the framework's roles. */
typedef struct {
    VEC(Finding) agents;
    uint32_t counts[AGENT_CAUSES][2]; /* of agents, by cause and by whether they need plain resources */
    /* Seconds charged to each kind of culprit, divided by the number of agents that shared the blame at the time */
    double clocks[2];
} Lens;

struct Watch {
    FrameworkId id;
    const FrameworkState *framework;
    Lens *lenses; /* one for each subscription */
    bool is_waiting, job_is_stale, all_stale;
    const JobState *job; /* the oldest */
    JobState shape;      /* that the verdicts are for */
    VEC(AgentId) stale;
    VEC(bool) is_stale;
};

static bool has_culprit(Cause cause)
{
    return cause == CAUSE_HELD || cause == CAUSE_PASSED_ROUND;
}

static bool uses_role(const Watch *watch, uint32_t role)
{
    return !watch->job->role || watch->job->role == watch->framework->info->subscriptions[role].role;
}

static Applicant applicant_of(const Watch *watch, uint32_t role)
{
    Applicant applicant = applicant_of_job(watch->framework->info, watch->job);

    applicant.subscription = &watch->framework->info->subscriptions[role];
    return applicant;
}

static void withdraw(Inquiry *inquiry, Lens *lens, const Finding *finding)
{
    const Verdict *verdict = &finding->verdict;
    bool passed = verdict->cause == CAUSE_PASSED_ROUND;

    lens->counts[verdict->cause][verdict->needs_plain]--;
    if (has_culprit(verdict->cause) && lens->clocks[passed] > finding->entered) {
        vec_cover(inquiry->blame[passed], verdict->culprit);
        inquiry->blame[passed].at[verdict->culprit] += lens->clocks[passed] - finding->entered;
    }
}

static void judge_again(Inquiry *inquiry, Watch *watch, AgentId id)
{
    for (uint32_t role = 0; role < watch->framework->info->subscription_count; role++) {
        Lens *lens = &watch->lenses[role];
        Applicant applicant = applicant_of(watch, role);

        for (; lens->agents.count <= id; lens->counts[CAUSE_NO_AGENT][0]++)
            *vec_add(lens->agents) = (Finding){.verdict.cause = CAUSE_NO_AGENT, .passed_to = NO_ID};

        Finding *finding = &lens->agents.at[id];
        withdraw(inquiry, lens, finding);
        finding->verdict = uses_role(watch, role) ? judge_agent(&inquiry->judge, &applicant, id, finding->passed_to)
                                                  : (Verdict){.cause = CAUSE_NO_AGENT};
        if (finding->verdict.cause < CAUSE_HELD || finding->verdict.cause == CAUSE_MESSAGES)
            finding->passed_to = NO_ID;
        finding->entered = lens->clocks[finding->verdict.cause == CAUSE_PASSED_ROUND];
        lens->counts[finding->verdict.cause][finding->verdict.needs_plain]++;
    }
}

static void forget_agents(Inquiry *inquiry, Watch *watch)
{
    for (uint32_t role = 0; role < watch->framework->info->subscription_count; role++) {
        VEC_EACH (finding, watch->lenses[role].agents)
            withdraw(inquiry, &watch->lenses[role], finding);
        vec_free(watch->lenses[role].agents);
    }
    vec_free(watch->stale);
    vec_free(watch->is_stale);
}

static const JobState *oldest_job(const FrameworkState *framework)
{
    const JobState *oldest = NULL;

    /* The list is by when they began to wait, which differs from their age only for those with restarts. */
    LIST_EACH (const JobState, job, framework->waiting_jobs)
        if (!oldest || job->id < oldest->id)
            oldest = job;
    return oldest;
}

static bool have_same_verdicts(const JobState *a, const JobState *b)
{
    return a->demand == b->demand && a->role == b->role && a->info.constraints == b->info.constraints &&
           a->info.is_stateful == b->info.is_stateful && job_waits_only_for_homes(a) == job_waits_only_for_homes(b) &&
           (a->id == b->id || a->waiting_for_home + b->waiting_for_home == 0);
}

static void follow_oldest_job(Watch *watch)
{
    watch->job = oldest_job(watch->framework);
    watch->job_is_stale = false;
    if (!watch->job)
        return;
    watch->all_stale |= !have_same_verdicts(watch->job, &watch->shape);
    watch->shape = *watch->job;
}

/* Returns whether it waits. */
static bool refresh(Inquiry *inquiry, Watch *watch)
{
    if (watch->job_is_stale)
        follow_oldest_job(watch);
    if (!watch->job)
        return false;
    for (AgentId id = 0; watch->all_stale && id < inquiry->judge.recording->state.agents.count; id++)
        judge_again(inquiry, watch, id);
    VEC_EACH (id, watch->stale) {
        watch->is_stale.at[*id] = false;
        if (!watch->all_stale)
            judge_again(inquiry, watch, *id);
    }
    watch->stale.count = 0;
    watch->all_stale = false;
    return true;
}

static Cause nearest_in_role(Inquiry *inquiry, const Watch *watch, uint32_t role)
{
    Applicant applicant = applicant_of(watch, role);
    QuotaVerdict quota = judge_quota(&inquiry->judge, &applicant);
    Cause nearest = CAUSE_NO_AGENT;

    for (Cause cause = 0; cause < AGENT_CAUSES; cause++)
        for (int plain = 0; plain < 2; plain++)
            if (watch->lenses[role].counts[cause][plain] > 0)
                nearest = MAX(nearest, cause_under_quota(cause, plain, quota));
    return nearest;
}

static const char *reservation_owner(const Inquiry *inquiry, const Lens *lens)
{
    for (AgentId id = 0; id < lens->agents.count; id++)
        if (lens->agents.at[id].verdict.cause == CAUSE_RESERVED)
            ITEMS_EACH (item, inquiry->judge.recording->state.agents.at[id].total)
                if (item->traits & TRAIT_RESERVED)
                    return item->kind->reservation->role->text;
    return NULL;
}

static void keep_sample(Inquiry *inquiry, Cause cause, const Applicant *applicant, const Lens *lens)
{
    ResourcePool *pool = inquiry->judge.recording->pool;

    inquiry->samples[cause].framework = applicant->framework->report_name;
    inquiry->samples[cause].role = applicant->subscription->role->text;
    inquiry->samples[cause].owner = reservation_owner(inquiry, lens);
    inquiry->samples[cause].demand = arena_strdup(pool->arena, resources_get_text(pool, applicant->job->demand));
}

static void charge(Inquiry *inquiry, Watch *watch, SimTime end)
{
    Cause nearest = CAUSE_NO_AGENT;
    uint32_t best = NO_ID;

    for (uint32_t role = 0; role < watch->framework->info->subscription_count; role++) {
        Cause cause = uses_role(watch, role) ? nearest_in_role(inquiry, watch, role) : CAUSE_NO_AGENT;

        if (uses_role(watch, role) && (best == NO_ID || cause > nearest)) {
            nearest = cause;
            best = role;
        }
    }

    Applicant applicant = applicant_of(watch, best);
    Lens *lens = &watch->lenses[best];
    for (SimTime time = MAX(inquiry->now, inquiry->judge.recording->facts.settings.warmup), until; time < end;
         time = until) {
        Cause cause = judge_in_context(&inquiry->judge, &applicant, nearest, time, &until);

        until = MIN(until, end);
        if (inquiry->by_cause[cause] == 0)
            keep_sample(inquiry, cause, &applicant, lens);
        inquiry->by_cause[cause] += until - time;
        inquiry->waited += until - time;
        if (has_culprit(cause))
            lens->clocks[cause == CAUSE_PASSED_ROUND] +=
                time_seconds(until - time) / (lens->counts[cause][0] + lens->counts[cause][1]);
    }
}

static void advance(Inquiry *inquiry, SimTime time)
{
    for (uint32_t i = inquiry->waiting.count; i-- > 0;) {
        Watch *watch = inquiry->waiting.at[i];

        if (refresh(inquiry, watch)) {
            charge(inquiry, watch, time);
            continue;
        }
        forget_agents(inquiry, watch);
        watch->is_waiting = false;
        vec_remove(inquiry->waiting, i);
    }
    inquiry->now = time;
}

/* Where the task could have had the agent but another gets it, the time until the next pass is that other's doing. */
static void note_offer(Inquiry *inquiry, Watch *watch, const Event *offer)
{
    if (watch->job_is_stale || watch->all_stale)
        refresh(inquiry, watch);
    if (!watch->job || offer->framework == watch->id)
        return;
    if (offer->agent < watch->is_stale.count && watch->is_stale.at[offer->agent])
        judge_again(inquiry, watch, offer->agent);
    for (uint32_t role = 0; role < watch->framework->info->subscription_count; role++) {
        Finding *finding = &watch->lenses[role].agents.at[offer->agent];
        bool could_have = finding->verdict.cause == CAUSE_NEXT_PASS || finding->verdict.cause == CAUSE_PASSED_ROUND;

        finding->passed_to = could_have && !watch->framework->subscriptions[role].suppressed ? offer->framework : NO_ID;
    }
}

static inline void touch(Inquiry *inquiry, Watch *watch, const Event *event)
{
    if (event->type == EVENT_OFFER)
        note_offer(inquiry, watch, event);
    watch->all_stale |= event->type == EVENT_AGENT_ADDED;
    vec_cover(watch->is_stale, event->agent);
    if (!watch->is_stale.at[event->agent]) {
        watch->is_stale.at[event->agent] = true;
        *vec_add(watch->stale) = event->agent;
    }
}

static void see_own(Inquiry *inquiry, Watch *watch, const Event *event)
{
    filter_book_apply(&inquiry->judge.filters, event);
    watch->job_is_stale |= event->type == EVENT_CONVERT;
    if (event->type < EVENT_JOB || event->type > EVENT_ABANDON || event->type == EVENT_FINISH ||
        event->type == EVENT_KILL)
        return;
    if (!watch->framework) {
        watch->framework = inquiry->judge.recording->state.frameworks.at[watch->id];
        watch->lenses = g_new0(Lens, watch->framework->info->subscription_count);
    }

    /* The oldest job changes only if there was none, an older one waits again, or its last waiting task goes. */
    const JobState *job = watch->job_is_stale ? NULL : watch->job;
    watch->job_is_stale =
        !job || event->type == EVENT_LOST ||
        (event->type != EVENT_JOB && event->job == job->id && (job->waiting == 1 || job->waiting_for_home > 0));
    if (!watch->is_waiting) {
        watch->is_waiting = watch->all_stale = true;
        *vec_add(inquiry->waiting) = watch;
    }
}

static void see(void *object, const Event *event)
{
    Inquiry *inquiry = object;
    Watch *own = event->framework < inquiry->watches.count ? inquiry->watches.at[event->framework] : NULL;
    bool is_filter = event->type >= EVENT_FILTER_SET && event->type <= EVENT_FILTER_CLEARED;

    if (inquiry->judge.recording->in_snapshot)
        inquiry->now = MAX(inquiry->now, event->time);
    else if (event->time != inquiry->now)
        advance(inquiry, event->time);
    judge_see(&inquiry->judge, event);
    if (event->agent != NO_ID && event->type != EVENT_CALL && (own || !is_filter))
        VEC_EACH (watch, inquiry->waiting)
            touch(inquiry, *watch, event);
    if (own) {
        see_own(inquiry, own, event);
    } else if (event->type == EVENT_MASTER_FAILED) {
        filter_book_clear(&inquiry->judge.filters);
        VEC_EACH (watch, inquiry->waiting)
            (*watch)->all_stale = true;
    } else if (event->type == EVENT_FRAMEWORK_DECLARED && framework_answers_to(event->framework_info, inquiry->name)) {
        vec_cover(inquiry->watches, event->framework);
        inquiry->watches.at[event->framework] = g_new0(Watch, 1);
        inquiry->watches.at[event->framework]->id = event->framework;
    }
}

/* Those that touch no verdict. */
static bool takes_row(void *object, const Event *row)
{
    const Inquiry *inquiry = object;
    bool is_own = row->framework < inquiry->watches.count && inquiry->watches.at[row->framework];

    return row->type == EVENT_CALL || (!is_own && (row->type >= EVENT_FILTER_SET || inquiry->waiting.count == 0));
}

static void mark(void *object)
{
    const Inquiry *inquiry = object;

    filter_book_mark(&inquiry->judge.filters);
    VEC_EACH (watch, inquiry->watches)
        if (*watch)
            resources_mark((*watch)->shape.demand);
}

Inquiry *inquiry_new(Recording *recording, const char *name)
{
    Inquiry *inquiry = g_new0(Inquiry, 1);

    inquiry->name = name;
    inquiry->judge.recording = recording;
    return inquiry;
}

void inquiry_free(Inquiry *inquiry)
{
    VEC_EACH (watch, inquiry->watches) {
        if (*watch && (*watch)->framework) {
            forget_agents(inquiry, *watch);
            g_free((*watch)->lenses);
        }
        g_free(*watch);
    }
    judge_clear(&inquiry->judge);
    vec_free(inquiry->watches);
    vec_free(inquiry->waiting);
    vec_free(inquiry->blame[0]);
    vec_free(inquiry->blame[1]);
    g_free(inquiry);
}

bool inquiry_play(Inquiry *inquiry, SimTime at, GError **error)
{
    Recording *recording = inquiry->judge.recording;
    Listener listener = {see, mark, inquiry, takes_row};

    /* Who was passed over needs the last passes, not only a snapshot. */
    if (at == TIME_FOREVER
            ? !recording_play(recording, 0, at, &listener, error)
            : !recording_check_time(recording, at, error) ||
                  !recording_play(recording, at - 2 * recording->facts.allocator.interval, at, &listener, error))
        return false;
    if (at == TIME_FOREVER)
        VEC_EACH (watch, inquiry->waiting)
            forget_agents(inquiry, *watch);
    return recording_check_selection(recording, inquiry->name, NULL, error);
}

static int compare_culprits(const void *a, const void *b)
{
    const Culprit *left = a;
    const Culprit *right = b;
    double difference = right->seconds[0] + right->seconds[1] - left->seconds[0] - left->seconds[1];

    return difference != 0 ? COMPARE(difference, 0) : strcmp(left->name, right->name);
}

GArray *inquiry_dup_culprits(const Inquiry *inquiry)
{
    GArray *culprits = g_array_new(FALSE, TRUE, sizeof(Culprit));
    g_autoptr(GHashTable) indexes = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t kind = 0; kind < 2; kind++)
        for (FrameworkId id = 0; id < inquiry->blame[kind].count; id++) {
            const char *name = recording_framework(inquiry->judge.recording, id)->report_name;

            if (inquiry->blame[kind].at[id] == 0)
                continue;
            if (!g_hash_table_contains(indexes, name))
                g_hash_table_insert(
                    indexes, (char *)name,
                    GUINT_TO_POINTER(g_array_append_vals(culprits, &(Culprit){.name = name}, 1)->len - 1));
            g_array_index(culprits, Culprit, GPOINTER_TO_UINT(g_hash_table_lookup(indexes, name))).seconds[kind] +=
                inquiry->blame[kind].at[id];
        }
    g_array_sort(culprits, compare_culprits);
    return culprits;
}

const JobState *inquiry_oldest_job(Inquiry *inquiry)
{
    const JobState *oldest = NULL;

    VEC_EACH (watch, inquiry->waiting)
        if (refresh(inquiry, *watch) && (!oldest || (*watch)->job->id < oldest->id))
            oldest = (*watch)->job;
    return oldest;
}

Verdict inquiry_verdict(Inquiry *inquiry, const JobState *job, AgentId agent, SimTime at)
{
    const Watch *watch = inquiry->watches.at[job->framework];
    Verdict nearest = {.cause = CAUSE_NO_AGENT};
    Applicant nearest_applicant = applicant_of(watch, 0);
    SimTime until;

    for (uint32_t role = 0; role < watch->framework->info->subscription_count; role++) {
        Applicant applicant = applicant_of(watch, role);
        Verdict verdict = watch->lenses[role].agents.at[agent].verdict;
        QuotaVerdict quota = judge_quota(&inquiry->judge, &applicant);

        verdict.cause = (uint8_t)cause_under_quota(verdict.cause, verdict.needs_plain, quota);
        if (verdict.cause > nearest.cause) {
            nearest = verdict;
            nearest_applicant = applicant;
        }
    }
    /* Of one agent, "full" says more than what all have in sum. */
    if (nearest.cause > CAUSE_FULL)
        nearest.cause = (uint8_t)judge_in_context(&inquiry->judge, &nearest_applicant, nearest.cause, at, &until);
    if (!has_culprit(nearest.cause))
        nearest.culprit = NO_ID;
    return nearest;
}
