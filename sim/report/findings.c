/* What stands out in a run, in words. Each finding appends one sentence or nothing; the first two that speak are shown.
 */
#include "report/overview.h"

#include "base/words.h"

enum { MOST_FINDINGS = 2, MOST_OBSTACLES = 20 };

static const char *const obstacle_texts[] = {
    [OBSTACLE_NOT_OFFERED] = "an agent has room for the oldest, but that room is not offered to it",
    [OBSTACLE_LIMIT] = "its role has reached its limit",
    [OBSTACLE_FULL] = "running tasks leave no room for the oldest",
    [OBSTACLE_TOO_LARGE] = "the oldest fits on no active agent that it may use, even an empty one",
};

static const char *resource_name(const Measures *measures, unsigned name)
{
    return measures->state.pool->vocabulary.names[name];
}

static void append_obstacle(GString *out, const FrameworkAccount *framework)
{
    uint64_t waiting = framework->account.tally.counts[TALLY_TASKS_WAITING];

    g_string_append_printf(out, "%s ends with %s task%s waiting: %s.\n", framework->account.name,
                           number_grouped(waiting).text, words_plural((double)waiting),
                           obstacle_texts[framework->obstacle]);
}

void findings_append_obstacles(GString *out, const Measures *measures)
{
    unsigned count = 0;

    VEC_EACH (framework, measures->frameworks)
        if ((*framework)->obstacle && count++ < MOST_OBSTACLES)
            append_obstacle(out, *framework);
    if (count > MOST_OBSTACLES)
        g_string_append_printf(out, "So do %u more frameworks.\n", count - MOST_OBSTACLES);
}

/* The framework with the highest @score, if that is above @least. */
static const FrameworkAccount *highest(const Measures *measures,
                                       double (*score)(const Measures *, const FrameworkAccount *), double least)
{
    const FrameworkAccount *best = NULL;

    VEC_EACH (framework, measures->frameworks)
        if (score(measures, *framework) > least) {
            least = score(measures, *framework);
            best = *framework;
        }
    return best;
}

static double starved_part(const Measures *measures, const FrameworkAccount *framework)
{
    return measures_per_second(measures, time_seconds(framework->account.starved));
}

static void find_starvation(GString *out, const Measures *measures)
{
    const FrameworkAccount *worst = highest(measures, starved_part, 0);
    unsigned others = 0;

    if (!worst)
        return;
    VEC_EACH (framework, measures->frameworks)
        others += *framework != worst && (*framework)->account.starved > 0;
    g_string_append_printf(out, "%s starved for %s (%s of the run), while %s of the %s stood idle", worst->account.name,
                           time_rounded(worst->account.starved).text, percent_text(starved_part(measures, worst)).text,
                           percent_text(worst->idle_seconds / time_seconds(worst->account.starved)).text,
                           resource_name(measures, worst->starved_of));
    if (others)
        g_string_append_printf(out, "; %u other%s starved too", others, words_plural(others));
    g_string_append(out, ".\n");
}

static double misfit_tasks(const Measures *measures G_GNUC_UNUSED, const FrameworkAccount *framework)
{
    return framework->obstacle == OBSTACLE_TOO_LARGE ? (double)framework->account.tally.counts[TALLY_TASKS_WAITING] : 0;
}

static void find_misfit(GString *out, const Measures *measures)
{
    const FrameworkAccount *framework = highest(measures, misfit_tasks, 0);

    if (framework)
        append_obstacle(out, framework);
}

static void find_rejections(GString *out, const Measures *measures)
{
    uint64_t rejected = measures->cluster.operations_rejected;

    if (rejected)
        g_string_append_printf(out, "%s operator's conversion%s rejected: what %s needed was not free.\n",
                               number_grouped(rejected).text, rejected == 1 ? " was" : "s were",
                               rejected == 1 ? "it" : "they");
}

static void find_unseen_filters(GString *out, const Measures *measures)
{
    const uint64_t *counts = measures->cluster.tally.counts;

    if (counts[TALLY_FILTERS_UNSEEN] * 10 > counts[TALLY_FILTERS_SET])
        g_string_append_printf(out, "%s of %s filters ended before any pass saw them.\n",
                               number_grouped(counts[TALLY_FILTERS_UNSEEN]).text,
                               number_grouped(counts[TALLY_FILTERS_SET]).text);
}

static void find_slow_allocator(GString *out, const Measures *measures)
{
    const ClusterAccount *cluster = &measures->cluster;

    if (histogram_mean(&cluster->pass_length) >= TIME_SECOND || histogram_mean(&cluster->call_wait) >= TIME_SECOND)
        g_string_append_printf(out, "The allocator is slow: a pass takes %s and a call waits %s, on average.\n",
                               time_rounded(histogram_mean(&cluster->pass_length)).text,
                               time_rounded(histogram_mean(&cluster->call_wait)).text);
}

static double offered_part(const Measures *measures, const FrameworkAccount *framework)
{
    double most = 0;

    NAMES_EACH (name, measures->state.scalar_names)
        if (measures_mean_state(measures, STATE_TOTAL, name) > 0)
            most = MAX(most, measures_mean(measures, &framework->account.offered, name) /
                                 measures_mean_state(measures, STATE_TOTAL, name));
    return most;
}

static void find_hoarding(GString *out, const Measures *measures)
{
    const FrameworkAccount *framework = highest(measures, offered_part, 0.1);

    if (framework)
        g_string_append_printf(out, "%s sat on offers of %s of the cluster, on average.\n", framework->account.name,
                               percent_text(offered_part(measures, framework)).text);
}

static void find_idle_declines(GString *out, const Measures *measures)
{
    uint64_t offers = measures->cluster.tally.counts[TALLY_OFFERS];
    uint64_t wasted = 0;
    unsigned idle = 0;

    VEC_EACH (framework, measures->frameworks) {
        const Account *account = &(*framework)->account;

        if (account->fair_seconds == 0 && account->tally.counts[TALLY_TASKS_SUBMITTED] == 0 &&
            account->tally.counts[TALLY_OFFERS] > 0) {
            wasted += account->tally.counts[TALLY_OFFERS];
            idle++;
        }
    }
    if (measures->cluster.starved > 0 && wasted * 2 > offers)
        g_string_append_printf(out, "%s of all offers went to %u framework%s with no work.\n",
                               percent_text((double)wasted / (double)offers).text, idle, words_plural(idle));
}

static void find_idle_reservations(GString *out, const Measures *measures)
{
    NAMES_EACH (name, measures->state.scalar_names)
        if (measures_part(measures, STATE_RESERVED_IDLE, name) >= 0.1) {
            g_string_append_printf(out, "%s of the %s stood reserved and idle, on average.\n",
                                   percent_text(measures_part(measures, STATE_RESERVED_IDLE, name)).text,
                                   resource_name(measures, name));
            return;
        }
}

static double mean_wait(const Measures *measures G_GNUC_UNUSED, const FrameworkAccount *framework)
{
    return (double)histogram_mean(&framework->account.tally.spans[SPAN_WAIT]);
}

static void find_longest_wait(GString *out, const Measures *measures)
{
    const FrameworkAccount *framework = highest(measures, mean_wait, 0);

    if (measures->cluster.starved > 0)
        return;
    g_string_append(out, "No framework starved");
    if (framework)
        g_string_append_printf(out, "; %s waited longest, %s a task on average", framework->account.name,
                               time_rounded(histogram_mean(&framework->account.tally.spans[SPAN_WAIT])).text);
    g_string_append(out, ".\n");
}

void findings_append(GString *out, const Measures *measures)
{
    static void (*const findings[])(GString *, const Measures *) = {
        find_misfit,         find_starvation, find_rejections,    find_longest_wait,      find_unseen_filters,
        find_slow_allocator, find_hoarding,   find_idle_declines, find_idle_reservations,
    };
    unsigned shown = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(findings) && shown < MOST_FINDINGS; i++) {
        size_t before = out->len;

        findings[i](out, measures);
        shown += out->len > before;
    }
}
