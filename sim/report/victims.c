#include "report/victims.h"

#include "report/harm.h"

double mean_wait_of(const FrameworkAccount *entry)
{
    return time_seconds(histogram_mean(&entry->account.tally.spans[SPAN_WAIT]));
}

/* A backlog waits however large the cluster is, so only its starving counts. */
bool has_problem(const Measures *measures, const FrameworkAccount *entry)
{
    bool starved = harm_size(measures, entry, HARM_STARVED) > 0;

    if (harm_size(measures, entry, HARM_NEVER_STARTED) > 0 ||
        framework_get_harm(entry)->not_restarted.longest >= TIME_MINUTE)
        return true;
    if (framework_get_harm(entry)->has_backlog)
        return starved;
    return mean_wait_of(entry) >=
           (starved || harm_size(measures, entry, HARM_LATE) > 0 ? PROBLEM_WAIT / 2 : PROBLEM_WAIT);
}

static int compare_victims(const void *a, const void *b, void *measures)
{
    const FrameworkAccount *left = *(const FrameworkAccount *const *)a;
    const FrameworkAccount *right = *(const FrameworkAccount *const *)b;
    int order = COMPARE(has_problem(measures, right), has_problem(measures, left));

    return order ? order : COMPARE(mean_wait_of(right), mean_wait_of(left));
}

GPtrArray *victims_dup(const Measures *measures)
{
    GPtrArray *victims = g_ptr_array_new();

    VEC_EACH (entry, measures->entries)
        if (mean_wait_of(*entry) > 0)
            g_ptr_array_add(victims, *entry);
    g_ptr_array_sort_with_data(victims, compare_victims, (void *)measures);
    return victims;
}

const char *victims_get_worst(const Measures *measures)
{
    g_autoptr(GPtrArray) victims = victims_dup(measures);

    return victims->len > 0 ? ((const FrameworkAccount *)victims->pdata[0])->account.name : NULL;
}
