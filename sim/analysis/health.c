#include "analysis/health.h"

#include "analysis/bookkeeping.h"
#include "resources/text.h"

/* Looks at what holds services up may cost this many agents, and one more for every few events. */
enum { FREE_WORK = 200000, EVENTS_PER_WORK = 16 };

void health_free(Health *health)
{
    VEC_EACH (deployment, health->deployments) {
        g_free((*deployment)->demand);
        g_free(*deployment);
    }
    vec_free(health->all);
    vec_free(health->changed);
    vec_free(health->changed_frameworks);
    vec_free(health->deployments);
    fifo_free(health->looks);
    g_free(health);
}

const char *service_name(const ServiceAccount *service, ShortText *room)
{
    if (service->state->name)
        return service->state->name;
    *room = number_fixed(service->job_number, 0);
    return room->text;
}

char *service_dup_full_name(const ServiceAccount *service)
{
    ShortText room;

    return g_strconcat(service->subscription->framework->account.name, "/", service_name(service, &room), NULL);
}

static void touch(Health *health, ServiceAccount *service)
{
    if (!service->changed)
        *vec_add(health->changed) = service;
    service->changed = true;
}

static void look_later(const Measures *measures, ServiceAccount *service)
{
    *fifo_add(measures->health->looks) = (ServiceLook){measures->now + measures_long_wait(measures), service};
}

void health_see_job(Measures *measures, const JobState *job)
{
    ServiceAccount *service = job->service->account;

    if (!service) {
        service = job->service->account = g_new(ServiceAccount, 1);
        *service = (ServiceAccount){job->service,          subscription_account(job->subscription),
                                    job->number,           .began = measures->now,
                                    .first_whole = -1,     .changed_at = measures->now,
                                    .figures = NO_FIGURES, .spell.from = -1,
                                    .growth.from = -1};
        *vec_add(measures->health->all) = service;
    }
    service->newest_job = service->latest_job = job->id;
    if (!service->deployment)
        ideal_see_service(measures, &service->ideal, job->service, job);
    touch(measures->health, service);
}

void health_see_task(Measures *measures, const JobState *job, const Event *event)
{
    ServiceAccount *service = job->service->account;

    touch(measures->health, service);
    service->has_ended |= event->reason == REASON_FRAMEWORK_LEFT;
    if (event->type != EVENT_LOST)
        return;
    service->latest_job = job->id;
    if (event->reason == REASON_REPLACED)
        return;
    service->tasks_lost += measures_are_warm(measures);
    if (service->spell.from < 0) {
        service->spell = (Spell){measures->now, .fewest = UINT64_MAX};
        look_later(measures, service);
    }
}

static bool is_stalled(const ServiceAccount *service)
{
    return service->deployment && service->counts.waiting > 0 && service->counts.running == service->counts.healthy;
}

/* The counts have been as they are until now. That is a stall if it has been @least or longer. */
static void end_stall(const Measures *measures, const ServiceAccount *service, SimTime least)
{
    Deployment *deployment = service->deployment;
    SimTime from = MAX(service->changed_at, deployment->started);
    SimTime length = measures->now - from;

    if (is_stalled(service) && length >= least) {
        deployment->stalled += length;
        if (length > deployment->longest_stall.length)
            deployment->longest_stall = (Stall){from, length, deployment->holdup, service->counts};
    }
    deployment->holdup = (Holdup){0};
}

static void end_deployment(const Measures *measures, ServiceAccount *service, DeploymentOutcome outcome)
{
    Deployment *deployment = service->deployment;

    end_stall(measures, service,
              outcome == DEPLOYMENT_UNFINISHED ? measures_long_wait_at_end(measures) : measures_long_wait(measures));
    deployment->outcome = outcome;
    deployment->length = measures->now - deployment->started;
    service->deployment = NULL;
    if (!measures_are_warm(measures))
        return;
    waits_add(&service->deployments, deployment->length, 1);
    histogram_add(&tally_rare(service->subscription->tally)->deployments, deployment->length, 1);
    service->figures.deployments_unfinished += outcome == DEPLOYMENT_UNFINISHED;
}

static void see_scale(Measures *measures, ServiceAccount *service)
{
    ideal_see_service(measures, &service->ideal, service->state, NULL);
    if (service->state->target > service->counts.target && service->growth.from < 0) {
        service->growth = (Spell){measures->now, .expected = service->state->target, .is_growth = true};
        look_later(measures, service);
    }
}

void health_see(Measures *measures, const Event *event)
{
    const ServiceState *state = event->type == EVENT_HEALTHY ? state_job(&measures->state, event->job)->service
                                                             : state_service(&measures->state, event->number);
    ServiceAccount *service = state ? state->account : NULL;

    if (!service)
        return;
    touch(measures->health, service);
    if (event->type == EVENT_SCALE)
        see_scale(measures, service);
    if (event->type == EVENT_DEPLOY_ENDED && event->reason == REASON_NONE)
        ideal_see_service(measures, &service->ideal, state, state_job(&measures->state, service->newest_job));
    if (event->type == EVENT_SCALE || event->type == EVENT_HEALTHY)
        return;
    if (service->deployment)
        end_deployment(measures, service,
                       event->type == EVENT_DEPLOY_STARTED || event->reason == REASON_REPLACED ? DEPLOYMENT_REPLACED
                       : event->reason == REASON_NONE                                          ? DEPLOYMENT_FINISHED
                                                                                               : DEPLOYMENT_STOPPED);
    if (event->type == EVENT_DEPLOY_STARTED) {
        service->deployment = *vec_add(measures->health->deployments) = g_new(Deployment, 1);
        *service->deployment = (Deployment){service, event->count, event->time, .fewest_healthy = UINT64_MAX};
        service->has_rows = true;
        look_later(measures, service);
    }
}

static void count_health(ServiceFigures *figures, uint64_t healthy, uint64_t expected)
{
    figures->fewest_healthy = MIN(figures->fewest_healthy, healthy);
    figures->least_healthy_part =
        MIN(figures->least_healthy_part, healthy < expected ? (double)healthy / (double)expected : 1);
}

/* Weighs the counts, which have been as they are until now. A service that has yet to be whole is judged only where it
 * falls back. */
static void weigh(const Measures *measures, ServiceAccount *service)
{
    const HealthCounts *counts = &service->counts;

    if (!measures_are_warm(measures))
        return;
    service->figures.most_running = MAX(service->figures.most_running, counts->running);
    if (service->first_whole >= 0 || counts->healthy < service->expected)
        count_health(&service->figures, counts->healthy, service->expected);
    if (counts->healthy < counts->target)
        service->figures.below_target += measures->now - MAX(service->changed_at, measures->settings.warmup);
}

static void end_spell(const Measures *measures, ServiceAccount *service, Spell *spell)
{
    spell->length = measures->now - spell->from;
    if (measures_are_warm(measures) && !spell->is_growth) {
        waits_add(&service->recoveries, spell->length, 1);
        histogram_add(&tally_rare(service->subscription->tally)->recoveries, spell->length, 1);
    }
    if (measures_are_warm(measures) && spell->length > service->longest_spell.length)
        service->longest_spell = *spell;
    spell->from = -1;
}

static void settle_spells(const Measures *measures, ServiceAccount *service, HealthCounts now)
{
    if (service->spell.from >= 0 && (now.healthy >= service->expected || service->has_ended)) {
        end_spell(measures, service, &service->spell);
    } else if (service->spell.from >= 0 && now.healthy < service->spell.fewest) {
        service->spell.fewest = now.healthy;
        service->spell.expected = service->expected;
    }
    if (service->growth.from >= 0 && (now.healthy >= now.target || service->has_ended))
        end_spell(measures, service, &service->growth);
}

static uint64_t count_missing(HealthCounts counts)
{
    return counts.running < counts.target ? MIN(counts.target - counts.running, counts.waiting) : 0;
}

static void write_health(const Measures *measures, const FrameworkAccount *framework, const char *service,
                         HealthCounts counts)
{
    if (measures->rows.read_health)
        measures->rows.read_health(measures->rows.reader,
                                   &(HealthRow){measures->now, framework->account.name, service, counts});
}

static void change_counts(const Measures *measures, ServiceAccount *service, HealthCounts now)
{
    Health *health = measures->health;
    FrameworkAccount *framework = service->subscription->framework;
    HealthCounts old = service->counts;
    HealthCounts *sum = &framework->health;
    ShortText room;

    if (count_missing(now) != count_missing(old))
        presence_change(&framework_harm(framework)->missing, (int64_t)(count_missing(now) - count_missing(old)),
                        measures_span(measures));
    if (old.healthy >= old.target && now.healthy < now.target) {
        list_append(&health->short_ones, &service->link, service);
    } else if (old.healthy < old.target && now.healthy >= now.target) {
        list_remove(&health->short_ones, &service->link);
        health->last_whole = service;
    }
    *sum = (HealthCounts){sum->target + now.target - old.target, sum->healthy + now.healthy - old.healthy,
                          sum->running + now.running - old.running, sum->waiting + now.waiting - old.waiting};
    if (!framework->health_has_changed)
        *vec_add(health->changed_frameworks) = framework;
    framework->health_has_changed = true;
    service->has_rows |= now.target > 1;
    if (service->has_rows)
        write_health(measures, framework, service_name(service, &room), now);
    service->counts = now;
    service->changed_at = measures->now;
}

static void settle_service(const Measures *measures, ServiceAccount *service)
{
    const ServiceState *state = service->state;
    HealthCounts now = {state->target, state->healthy, state->running, state->waiting};
    Deployment *deployment = service->deployment;

    service->changed = false;
    if (service->has_ended && service->counts.target + service->counts.running == 0)
        return;
    weigh(measures, service);
    if (deployment)
        end_stall(measures, service, measures_long_wait(measures));
    change_counts(measures, service, service->has_ended ? (HealthCounts){0} : now);
    service->expected = MIN(now.target, MAX(service->expected, now.healthy));
    settle_spells(measures, service, now);
    if (service->first_whole < 0 && now.healthy >= now.target && !service->has_ended) {
        service->first_whole = measures->now;
        service->figures.fewest_healthy = NO_FIGURES.fewest_healthy;
        service->figures.least_healthy_part = NO_FIGURES.least_healthy_part;
        service->figures.below_target = 0;
    }
    if (deployment) {
        deployment->fewest_healthy = MIN(deployment->fewest_healthy, now.healthy);
        deployment->most_running = MAX(deployment->most_running, now.running);
    }
    if (is_stalled(service))
        look_later(measures, service);
}

/* NULL if it has none, or if too much has been spent on looks. The caller looks at every agent. */
static const JobState *afford_waiting_job(Measures *measures, const ServiceAccount *service)
{
    Health *health = measures->health;
    const JobState *latest = state_job(&measures->state, service->latest_job);

    if (service->counts.waiting == 0 || health->work > FREE_WORK + measures->events_read / EVENTS_PER_WORK)
        return NULL;
    health->work += measures->state.agents.count;
    if (latest && latest->waiting > 0)
        return latest;
    LIST_EACH (const JobState, job, measures->state.frameworks.at[service->state->framework]->waiting_jobs) {
        health->work++;
        if (job->service == service->state)
            return job;
    }
    return NULL;
}

static void look_at_stall(Measures *measures, const ServiceAccount *service)
{
    const JobState *job = afford_waiting_job(measures, service);

    if (!job)
        return;
    service->deployment->holdup = holdup_of(measures, job);
    g_free(service->deployment->demand);
    service->deployment->demand = g_strdup(resources_get_text(measures->state.pool, job->demand));
}

static void look(Measures *measures, ServiceLook due)
{
    ServiceAccount *service = due.service;
    SimTime since = due.time - measures_long_wait(measures);
    Spell *spell = service->spell.from == since && !service->spell.holdup.kind ? &service->spell : &service->growth;
    const JobState *job = spell->from == since ? afford_waiting_job(measures, service) : NULL;

    if (job)
        spell->holdup = holdup_of(measures, job);
    if (is_stalled(service) && service->changed_at == since && !service->deployment->holdup.kind)
        look_at_stall(measures, service);
}

void health_settle(Measures *measures, SimTime next)
{
    Health *health = measures->health;

    VEC_EACH (service, health->changed)
        settle_service(measures, *service);
    VEC_EACH (framework, health->changed_frameworks) {
        write_health(measures, *framework, "", (*framework)->health);
        (*framework)->health_has_changed = false;
    }
    health->changed.count = health->changed_frameworks.count = 0;
    for (; health->looks.count > 0 && fifo_first(health->looks)->time <= next; fifo_drop_first(health->looks))
        look(measures, *fifo_first(health->looks));
}

/* A service that was never whole is judged by how it ended, unless it may only have begun late. */
static void close_service(Measures *measures, ServiceAccount *service)
{
    ServiceFigures *figures = &service->figures;
    Harm *harm = framework_harm(service->subscription->framework);
    SimTime long_wait = measures_long_wait_at_end(measures);
    bool lacks_tasks = service->counts.running < service->counts.target;
    bool is_overdue = service->first_whole < 0 && measures->now - service->began >= long_wait && lacks_tasks;

    if (!service->has_ended)
        weigh(measures, service);
    if (is_overdue)
        count_health(figures, service->counts.healthy, service->counts.target);
    else if (service->first_whole < 0 && !service->has_ended)
        figures->below_target = 0;
    figures->services = 1;
    figures->services_short =
        is_overdue || (service->first_whole >= 0 && service->counts.healthy < service->counts.target);
    if (service->spell.from >= 0) {
        figures->recoveries_unfinished = lacks_tasks && measures->now - service->spell.from >= long_wait;
        end_spell(measures, service, &service->spell);
    }
    if (service->growth.from >= 0)
        end_spell(measures, service, &service->growth);
    if (is_stalled(service) && measures->now - service->changed_at >= long_wait) {
        look_at_stall(measures, service);
        harm->tasks_told += service->counts.waiting;
    }
    if (service->deployment)
        end_deployment(measures, service, DEPLOYMENT_UNFINISHED);
    service_figures_merge(&tally_rare(service->subscription->tally)->services, figures);
    presence_change(&harm->missing, 0, measures_span(measures));

    /* Of thousands, only some were looked at, and one of those makes the better example. */
    SimTime weight = service->longest_spell.length * (service->longest_spell.holdup.kind ? 2 : 1);
    if (service->longest_spell.length >= measures_long_wait(measures) && weight > harm->worst_service_weight) {
        harm->worst_service_weight = weight;
        harm->worst_service = service;
    }
}

void health_close(Measures *measures)
{
    measures->health->work = 0;
    VEC_EACH (service, measures->health->all)
        close_service(measures, *service);
}
