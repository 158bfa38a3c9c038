#include "explain/watch.h"

#include "explain/history.h"

static Candidate candidate_of(const Watch *watch, const View *view)
{
    const RoleGroup *group = &watch->groups.at[view - watch->views];
    Candidate candidate = {applicant_of_job(watch->framework->info, watch->job), group};

    candidate.applicant.subscription = &watch->framework->info->subscriptions[group->first];
    return candidate;
}

static void judge_again(Watch *watch, AgentId id, Staleness staleness)
{
    watch->look_holds = false;
    VIEWS_EACH (view, watch) {
        Candidate candidate = candidate_of(watch, view);
        AgentView *seen = view_get_agent(view, id);
        Obstacle obstacle = staleness == STALE_OFFERS
                                ? judge_offers_again(watch->judge, &candidate, id, &seen->history, seen->obstacle)
                                : judge_agent(watch->judge, &candidate, id, &seen->history);

        watch->blame->judgements++;
        view_set_obstacle(view, watch->blame, id, obstacle);
        if (obstacle.cause < CAUSE_HELD || obstacle.cause == CAUSE_MESSAGES)
            seen->history.passed_to = NULL;
        if (id < watch->is_new.count && watch->is_new.at[id] && !cause_closes_agent(obstacle.cause))
            shut_out_blame_agent(&watch->shut_out, watch->blame, id);
    }
}

static void drop_views(Watch *watch)
{
    VIEWS_EACH (view, watch)
        view_empty(view, watch->blame);
    g_clear_pointer(&watch->views, g_free);
    g_clear_pointer(&watch->stretch, g_free);
    role_groups_clear(&watch->groups);
    watch->with_history.count = 0;
}

void watch_stop(Watch *watch)
{
    drop_views(watch);
    vec_free(watch->stale);
    vec_free(watch->staleness);
    vec_free(watch->with_history);
    watch->shape = (JobState){0};
    watch->job_is_stale = watch->all_stale = true;
}

static bool is_in_question(const Watch *watch, const RolePath *role)
{
    return !watch->role || !role || role_answers_to(role, watch->role);
}

static const JobState *find_oldest_job(const Watch *watch)
{
    const JobState *oldest = NULL;

    /* The list is by when they began to wait, which differs from their age only for those with restarts. */
    LIST_EACH (const JobState, job, watch->framework->waiting_jobs) {
        if ((!oldest || job->id < oldest->id) && is_in_question(watch, job->role))
            oldest = job;
        if (oldest && !watch->has_lost_tasks && !state_of(watch)->pool->test.no_short_cuts)
            break;
    }
    return oldest;
}

static uint32_t tasks_at_once(const JobState *job)
{
    return job->info.is_gang ? job->waiting : job_tasks_together(job);
}

static bool have_same_obstacles(const JobState *a, const JobState *b)
{
    return a->demand == b->demand && a->role == b->role && a->info.constraints == b->info.constraints &&
           a->info.is_stateful == b->info.is_stateful && job_waits_only_for_homes(a) == job_waits_only_for_homes(b) &&
           a->volume_agent == b->volume_agent && a->info.volume == b->info.volume &&
           tasks_at_once(a) == tasks_at_once(b) &&
           (a->id == b->id ||
            (a->waiting_for_home + b->waiting_for_home == 0 && !a->peers && a->volume_agent == NO_ID));
}

static void follow_oldest_job(Watch *watch)
{
    const JobState *job = watch->job = watch->waiting > 0 ? find_oldest_job(watch) : NULL;
    const SpecialRoles *special = &watch->judge->special_roles;

    watch->job_is_stale = watch->look_holds = false;
    if (!job)
        return;

    bool is_taken_up = !watch->views;
    bool is_alike = have_same_obstacles(job, &watch->shape);
    bool has_other_groups = job->role != watch->shape.role || job->info.is_stateful != watch->shape.info.is_stateful ||
                            special->count != watch->special_roles;
    if (!watch->views || (has_other_groups && watch->framework->info->subscription_count > 1)) {
        drop_views(watch);
        watch->groups = role_groups_new(special, watch->framework->info, job, watch->role);
        watch->views = g_new0(View, watch->groups.count);
        watch->stretch = g_new(Stretch, 1);
        watch->special_roles = special->count;
        is_alike = false;
    }
    if (!is_alike || watch->is_at_rest)
        history_forget(watch, watch->is_at_rest);
    watch->all_stale |= !is_alike;
    watch->is_at_rest = false;
    watch->shape = *job;
    if (is_taken_up)
        history_recall(watch);
}

const JobState *watch_get_job(Watch *watch)
{
    if (watch->job_is_stale)
        follow_oldest_job(watch);
    if (!watch->job)
        return NULL;
    for (AgentId id = 0; watch->all_stale && id < state_of(watch)->agents.count; id++)
        judge_again(watch, id, STALE_ALL);
    VEC_EACH (id, watch->stale) {
        if (!watch->all_stale)
            judge_again(watch, *id, watch->staleness.at[*id]);
        watch->staleness.at[*id] = STALE_NOTHING;
    }
    watch->stale.count = watch->is_new.count = 0;
    watch->all_stale = false;
    return watch->job;
}

static Cause nearness_of(const Stretch *stretch)
{
    return stretch->fractions.at[0].cause >= AGENT_CAUSES ? CAUSE_FULL : stretch->fractions.at[0].cause;
}

/* From the roles in which the task comes nearest to launching. */
static void look(Watch *watch, SimTime now)
{
    Stretch *nearest = watch->stretch;
    Stretch other;

    watch->blame->judgements += watch->groups.count;
    if (watch->look_holds && !watch->judge->has_seen_quota)
        return;
    watch->look_holds = !state_of(watch)->pool->test.no_short_cuts;
    nearest->view = NULL;
    VIEWS_EACH (view, watch) {
        Stretch *stretch = nearest->view ? &other : nearest;
        bool is_crowded = census_agents(&view->census, CAUSE_CROWDED_OUT) > 0;

        watch->look_holds &= !is_crowded; /* that goes by shares */
        stretch->judge = watch->judge;
        stretch->blame = watch->blame;
        stretch->shut_out = &watch->shut_out;
        stretch->view = view;
        stretch->applicant = candidate_of(watch, view).applicant;
        stretch->waiting = watch->waiting;
        stretch->quota = judge_quota(watch->judge, &stretch->applicant, now, &view->holder);
        stretch->fractions = census_divide(&view->census, &stretch->quota,
                                           is_crowded ? history_find_crowder(watch) : NULL, watch->job, watch->waiting);
        if (nearness_of(stretch) > nearness_of(nearest))
            *nearest = other;
    }
    g_assert(nearest->view);
}

/* To judge every agent anew is as much work as to follow so many events. */
static bool is_worth_keeping(const Watch *watch)
{
    return watch->views && watch->events_at_rest < 4 * state_of(watch)->agents.count && !watch->framework->left &&
           !state_of(watch)->pool->test.no_short_cuts;
}

bool watch_charge(Watch *watch, SimTime start, SimTime end, double weight)
{
    if (!watch_get_job(watch)) {
        watch->events_at_rest = watch->is_at_rest ? watch->events_at_rest + 1 : 0;
        watch->is_at_rest = true;
        return is_worth_keeping(watch);
    }
    if (weight == 0)
        return true;
    look(watch, start);
    watch->stretch->weight = weight;
    if (watch->stretch->view->census.open_agents > 0)
        watch->shut_out = (ShutOut){0};
    for (SimTime time = MAX(start, watch->judge->recording->facts.settings.warmup); time < end;)
        time = stretch_charge(watch->stretch, time, end);
    return true;
}

/* Brings the view of one agent up to date. False if no task waits. */
static bool refresh_agent(Watch *watch, AgentId id)
{
    if (watch->job_is_stale || watch->all_stale)
        watch_get_job(watch);
    if (watch->job && id < watch->staleness.count && watch->staleness.at[id] != STALE_NOTHING)
        judge_again(watch, id, watch->staleness.at[id]);
    return watch->job != NULL;
}

static Staleness staleness_after(const Watch *watch, const Event *event)
{
    return event_in(event, CLASS_OFFER | CLASS_FILTER) && !state_of(watch)->pool->test.no_short_cuts ? STALE_OFFERS
                                                                                                     : STALE_ALL;
}

static bool is_foreign(const Watch *watch, const Event *event)
{
    VEC_EACH (group, watch->groups)
        if (!resources_are_plainly_foreign(event->resources, watch->framework->subscriptions[group->first].role))
            return false;
    return watch->judge->is_set_aside.count == 0; /* any offer ends that */
}

/* Offers and filters change nothing on an agent that has no room for the task, and nor do those of others'
 * reservations. */
static bool is_unmoved_by(const Watch *watch, const Event *event)
{
    if (staleness_after(watch, event) == STALE_ALL || watch->job_is_stale || watch->all_stale || !watch->job)
        return false;
    if (is_foreign(watch, event))
        return true;
    VIEWS_EACH (view, watch)
        if (cause_leaves_room(view->agents.at[event->agent].obstacle.cause))
            return false;
    return event->agent >= watch->staleness.count || watch->staleness.at[event->agent] == STALE_NOTHING;
}

void watch_see_agent(Watch *watch, const Event *event)
{
    const ClusterState *state = state_of(watch);

    watch->events_at_rest++;
    if (is_unmoved_by(watch, event))
        return;
    if (event->framework != watch->id && event->type == EVENT_OFFER && refresh_agent(watch, event->agent))
        history_note_offer(watch, event);
    else if (event->framework != watch->id && event_in(event, CLASS_TASK) && refresh_agent(watch, event->agent))
        history_note_task(watch, event);
    if (event->type == EVENT_AGENT_ADDED) {
        watch->all_stale = true;
        vec_cover(watch->is_new, event->agent);
        watch->is_new.at[event->agent] =
            watch->waiting > 0 && (event->agent >= state->agents.count || !state->agents.at[event->agent].info);
    }
    mark_stale(watch, event->agent, staleness_after(watch, event));
}

void watch_see_all_agents(Watch *watch)
{
    watch->job_is_stale = watch->all_stale = true;
}

/* Whether it can open or close agents other than its own to the task. */
static bool moves_a_peer(const Watch *watch, const Event *event, const JobState *job)
{
    const ClusterState *state = state_of(watch);

    if (!watch->shape.peers || (event->type != EVENT_CONVERT && (!job || job->peers != watch->shape.peers)))
        return false;
    VEC_EACH (constraint, watch->shape.info.constraints->of_peers)
        if (constraint->test != PEERS_MAX_PER || !g_str_equal(constraint->attribute, HOSTNAME) ||
            event->agent == NO_ID || attributes_find(state->agents.at[event->agent].info->attributes, HOSTNAME))
            return true;
    return state->pool->test.no_short_cuts;
}

static void count_waiting(Watch *watch, const Event *event, const JobState *job)
{
    if (!is_in_question(watch, job ? job->role : event->role))
        return;
    if (watch->waiting == 0)
        watch->waits_since = event->time;
    if (job && event->type != EVENT_LOST)
        history_note_stop(watch, job->demand, event->time);
    watch->waiting += event->type == EVENT_JOB ? event->count : event->type == EVENT_LOST ? 1 : (uint64_t)-1;
    if (watch->waiting > watch->most_waiting) {
        watch->blame->most_waiting += watch->waiting - watch->most_waiting;
        watch->most_waiting = watch->waiting;
    }
}

void watch_see_own(Watch *watch, const Event *event)
{
    if (!event_in(event, CLASS_JOB | CLASS_TASK | CLASS_CONVERSION))
        return;

    const JobState *job = event_has(event, HAS_TASK) ? state_job(state_of(watch), event->job) : NULL;
    watch->framework = state_of(watch)->frameworks.at[watch->id];
    watch->look_holds = false;
    watch->all_stale |= moves_a_peer(watch, event, job);
    watch->job_is_stale |= event->type == EVENT_CONVERT;
    if (event->type == EVENT_CONVERT || event->type == EVENT_FINISH || event->type == EVENT_KILL)
        return;
    count_waiting(watch, event, job);
    watch->has_lost_tasks |= event->type == EVENT_LOST || watch->judge->recording->in_snapshot;
    /* The oldest job changes only if there was none, an older one waits again, or its last waiting task goes. */
    watch->job_is_stale |=
        !watch->job || event->type == EVENT_LOST ||
        (job == watch->job && (job->waiting == 1 || job->waiting_for_home > 0 || tasks_at_once(job) > 1));
}

bool watch_has_looked(const Watch *watch)
{
    return watch->views != NULL;
}

uint64_t watch_get_waiting(const Watch *watch)
{
    return watch->waiting;
}

Obstacle watch_get_obstacle(Watch *watch, AgentId agent, SimTime at)
{
    Obstacle nearest = {.cause = CAUSE_NO_AGENT};
    Applicant nearest_applicant = candidate_of(watch, watch->views).applicant;
    SimTime until = TIME_FOREVER;

    VIEWS_EACH (view, watch) {
        Applicant applicant = candidate_of(watch, view).applicant;
        Obstacle obstacle = view->agents.at[agent].obstacle;
        QuotaObstacles quota = judge_quota(watch->judge, &applicant, at, &view->holder);

        if (obstacle.needs_plain && quota.allowed == 0 && quota_comes_before(obstacle.cause))
            obstacle = quota.beyond;
        else if (obstacle.needs_plain && offers_come_before(&quota, obstacle.cause))
            obstacle = quota.by_offers;
        else if (obstacle.cause == CAUSE_CROWDED_OUT)
            obstacle = (Obstacle){.cause = history_find_crowder(watch) ? CAUSE_CROWDED_OUT : CAUSE_FULL,
                                  .culprit = history_find_crowder(watch)};
        if (obstacle.cause > nearest.cause) {
            nearest = obstacle;
            nearest_applicant = applicant;
        }
    }
    if (nearest.cause == CAUSE_MESSAGES && watch->job->info.is_gang)
        return (Obstacle){.cause = CAUSE_GANG};

    Cause cause = cause_leaves_room(nearest.cause)
                      ? judge_in_context(watch->judge, &nearest_applicant, nearest.cause, at, &until)
                      : nearest.cause;
    return cause == nearest.cause ? nearest : (Obstacle){.cause = (uint8_t)cause};
}

Watch *watch_new(const Judge *judge, Blame *blame, FrameworkId id, const char *role)
{
    Watch *watch = g_new(Watch, 1);

    *watch = (Watch){.judge = judge, .blame = blame, .id = id, .role = role, .job_is_stale = true};
    return watch;
}

void watch_mark(const Watch *watch)
{
    resources_mark(watch->shape.demand);
    resources_mark(watch->last_demand);
    VIEWS_EACH (view, watch)
        view_mark(view);
}

void watch_free(Watch *watch)
{
    watch_stop(watch);
    vec_free(watch->is_new);
    g_free(watch);
}
