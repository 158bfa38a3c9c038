#include "report/overview.h"

#include "base/words.h"
#include "report/grid.h"
#include "report/harm.h"

#include <math.h>

enum { MOST_ROWS = 12 };

ShortText percent_text(double part)
{
    ShortText result;

    if (isnan(part))
        return (ShortText){"-"};
    g_snprintf(result.text, sizeof result.text, "%s%%", number_fixed(llround(part * 1000), 1).text);
    return part > 0 && part < 0.0005 ? (ShortText){"<0.1%"} : result;
}

static void add_framework_row(Grid *grid, const Measures *measures, const FrameworkAccount *entry)
{
    const Account *account = &entry->account;
    const uint64_t *counts = account->tally.counts;
    const Histogram *wait = &account->tally.spans[SPAN_WAIT];

    if (entry->copies.count > 0)
        grid_cell(grid, "%s (%s)", account->name, number_grouped(entry->copies.count).text);
    else
        grid_cell(grid, "%s", account->name);
    grid_cell(grid, "%s", number_grouped(counts[TALLY_OFFERS]).text);
    grid_cell(grid, "%s", number_grouped(counts[TALLY_DECLINES]).text);
    grid_cell(grid, "%s/%s", number_grouped(counts[TALLY_TASKS_STARTED]).text,
              number_grouped(counts[TALLY_TASKS_STARTED] + counts[TALLY_TASKS_NEVER_STARTED]).text);
    grid_cell(grid, "%s", percent_text(measures_per_second(measures, account->share_seconds)).text);
    grid_cell(grid, "%s", percent_text(measures_per_second(measures, account->fair_seconds)).text);
    grid_cell(grid, "%s", wait->count ? time_rounded(histogram_mean(wait)).text : "-");
    grid_cell(grid, "%s", wait->count ? time_rounded(histogram_percentile(wait, 95)).text : "-");
    grid_cell(grid, "%s", account->starved ? time_rounded(account->starved).text : "-");
}

static void append_frameworks(GString *out, const Measures *measures)
{
    g_autoptr(Grid) grid = grid_new((const char *const[]){"framework", "offers", "declined", "tasks started", "share",
                                                          "fair", "mean wait", "p95 wait", "starved", NULL});
    g_autoptr(GPtrArray) frameworks = entries_dup_by_harm(measures);
    guint shown = frameworks->len <= MOST_ROWS ? frameworks->len : MOST_ROWS - 2;

    for (guint i = 0; i < shown; i++)
        add_framework_row(grid, measures, frameworks->pdata[i]);
    grid_append(out, grid);
    if (shown < frameworks->len)
        g_string_append_printf(out, "and %s more in summary.json\n", number_grouped(frameworks->len - shown).text);
}

static void append_resources(GString *out, const Measures *measures)
{
    bool any_excess = false;

    NAMES_EACH (name, measures->state.names)
        any_excess |= measures_part(measures, STATE_EXCESS, name) > 0;

    g_autoptr(Grid) grid = grid_new((const char *const[]){"resource", "used", "offered", "reserved idle", "free",
                                                          any_excess ? "excess" : NULL, NULL});
    NAMES_EACH (name, measures->state.names) {
        grid_cell(grid, "%s", measures->state.pool->vocabulary.names[name]);
        for (StateIndex state = STATE_USED; state < (any_excess ? STATE_COUNT : STATE_EXCESS); state++)
            grid_cell(grid, "%s", percent_text(measures_part(measures, state, name)).text);
    }
    grid_append(out, grid);
}

void overview_append(GString *out, const RunLabel *label, const Measures *measures)
{
    const ClusterAccount *cluster = &measures->cluster;
    uint64_t offers = cluster->tally.counts[TALLY_OFFERS];

    g_string_append_printf(
        out, "%s, seed %" G_GUINT64_FORMAT ": %s, %s agent%s, %s framework%s, %s offer%s", label->name, label->seed,
        time_rounded(measures->now).text, number_grouped(measures->state.agents.count).text,
        words_plural(measures->state.agents.count), number_grouped(measures->state.frameworks.count).text,
        words_plural(measures->state.frameworks.count), number_grouped(offers).text, words_plural((double)offers));
    if (!isnan(measures_fairness(measures)))
        g_string_append_printf(out, ", fairness %.3f", measures_fairness(measures));
    append_frameworks(g_string_append(out, "\n\n"), measures);
    append_resources(g_string_append_c(out, '\n'), measures);
    if (cluster->pass_length.max > 0)
        g_string_append_printf(
            out, "\nallocator: a pass takes %s (at most %s); a call waits %s (at most %s); the mailbox reaches %s\n",
            time_rounded(histogram_mean(&cluster->pass_length)).text, time_rounded(cluster->pass_length.max).text,
            time_rounded(histogram_mean(&cluster->call_wait)).text, time_rounded(cluster->call_wait.max).text,
            number_grouped(cluster->longest_mailbox).text);
}
