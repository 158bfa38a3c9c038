#include "report/harm.h"

#include "analysis/health.h"

#include <stdlib.h>

const char *const harm_names[HARM_NONE + 1] = {"never_started", "lost", "left_short", "starved", "late", NULL};

/* Time below its fair share counts by how far below it was. */
static double starved_seconds(const FrameworkAccount *framework)
{
    const Starvation *how = &framework->starvation;
    double missing = how->fair_seconds > 0 ? 1 - how->share_seconds / how->fair_seconds : 0;

    return MIN(time_seconds(how->beside_idle_room) + time_seconds(how->below_fair_share) * missing,
               time_seconds(framework->account.starved));
}

/* It must be a fair part of the time in which the framework waited. And a few seconds behind its own default filter,
 * again and again, add up but harm nobody. */
static bool starved_noticeably(const Measures *measures, const FrameworkAccount *framework)
{
    const Account *account = &framework->account;
    SimTime long_wait = measures_long_wait(measures);

    return starved_seconds(framework) >= time_seconds(MAX(long_wait / 2, account->waited / 10)) &&
           (account->tally.spans[SPAN_WAIT].max >= MIN(long_wait, CHURN_TIME) ||
            framework_get_harm(framework)->has_backlog);
}

const FrameworkAccount *most_starved_copy(const Measures *measures, const FrameworkAccount *framework)
{
    const FrameworkAccount *worst = NULL;

    VEC_EACH (copy, framework->copies)
        if (starved_noticeably(measures, *copy) && (!worst || (*copy)->account.starved > worst->account.starved))
            worst = *copy;
    return worst ? worst : framework;
}

double harm_size(const Measures *measures, const FrameworkAccount *framework, HarmKind kind)
{
    const Harm *harm = framework_get_harm(framework);
    const Tally *tally = &framework->account.tally;
    /* By what they add to its mean wait, so that a small framework is not lost behind a large one. */
    double tasks = (double)MAX(tally->spans[SPAN_WAIT].count, 1);
    bool was_dropped = harm->given_up.count + harm->torn_down.count > 0;

    switch (kind) {
    case HARM_NEVER_STARTED:
        return (harm->given_up.seconds + harm->torn_down.seconds + harm->overdue.seconds + was_dropped) / tasks;
    case HARM_LOST:
        return (double)tally->counts[TALLY_TASKS_LOST] + harm->not_restarted.seconds;
    case HARM_LEFT_SHORT:
        return harm->missing.total >= measures_long_wait(measures) ? time_seconds(harm->missing.total) : 0;
    case HARM_STARVED:
        framework = most_starved_copy(measures, framework);
        return starved_noticeably(measures, framework) ? starved_seconds(framework) : 0;
    case HARM_LATE:
        return harm->late.seconds / tasks;
    case HARM_NONE:
        break;
    }
    return framework->account.fair_seconds;
}

HarmKind worst_harm(const Measures *measures, const FrameworkAccount *framework)
{
    HarmKind kind = 0;

    while (kind < HARM_NONE && harm_size(measures, framework, kind) <= 0)
        kind++;
    return kind;
}

typedef struct {
    const FrameworkAccount *entry;
    HarmKind kind;
    double size;
} Ranked;

static int compare_ranked(const void *a, const void *b)
{
    const Ranked *left = a;
    const Ranked *right = b;

    if (left->kind != right->kind)
        return COMPARE(left->kind, right->kind);
    return left->size != right->size ? COMPARE(right->size, left->size)
                                     : COMPARE(left->entry->account.index, right->entry->account.index);
}

/* Each by its worst harm from @first to @last. */
static GPtrArray *dup_ranked(const Measures *measures, HarmKind first, HarmKind last)
{
    VEC(Ranked) ranked = {0};
    GPtrArray *entries = g_ptr_array_new();

    VEC_EACH (entry, measures->entries)
        for (HarmKind kind = first; kind <= last; kind++)
            if (kind == HARM_NONE || harm_size(measures, *entry, kind) > 0) {
                *vec_add(ranked) = (Ranked){*entry, kind, harm_size(measures, *entry, kind)};
                break;
            }
    vec_sort(ranked, compare_ranked);
    VEC_EACH (each, ranked)
        g_ptr_array_add(entries, (FrameworkAccount *)each->entry);
    vec_free(ranked);
    return entries;
}

GPtrArray *entries_dup_harmed(const Measures *measures, HarmKind kind)
{
    return dup_ranked(measures, kind, kind);
}

GPtrArray *entries_dup_by_harm(const Measures *measures)
{
    return dup_ranked(measures, HARM_NEVER_STARTED, HARM_NONE);
}

bool service_is_eventful(const ServiceAccount *service)
{
    return service->tasks_lost + service->deployments.count + service->figures.services_short > 0 ||
           service->figures.below_target > 0;
}

static int compare_services(const void *a, const void *b)
{
    const ServiceFigures *left = &(*(const ServiceAccount *const *)a)->figures;
    const ServiceFigures *right = &(*(const ServiceAccount *const *)b)->figures;
    int order = COMPARE(right->services_short + right->deployments_unfinished,
                        left->services_short + left->deployments_unfinished);

    return order ? order : COMPARE(right->below_target, left->below_target);
}

GPtrArray *services_dup_worst(const Measures *measures, guint most)
{
    GPtrArray *services = g_ptr_array_new();

    VEC_EACH (service, measures->health->all)
        if (service_is_eventful(*service))
            g_ptr_array_add(services, *service);
    g_ptr_array_sort(services, compare_services);
    g_ptr_array_set_size(services, (gint)MIN(services->len, most));
    VEC_EACH (service, measures->health->all)
        if (services->len < most && !service_is_eventful(*service))
            g_ptr_array_add(services, *service);
    return services;
}
