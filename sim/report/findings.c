/* What stands out in a run, in words: who came to harm, worst first, or else that nobody did. */
#include "report/overview.h"

#include "analysis/health.h"
#include "base/words.h"
#include "report/harm.h"
#include "report/holdup.h"
#include "report/incident_words.h"

#include <math.h>

enum { MOST_OBSTACLES = 20, FEW_TASKS = 10 };

/* Of the busiest resource. */
#define LITTLE_USE 0.01
#define LIGHT_USE 0.25
#define FULL_USE 0.9

static void append_tasks(GString *out, uint64_t count)
{
    g_string_append_printf(out, "%s task%s", number_grouped(count).text, words_plural((double)count));
}

static void append_name(GString *out, const FrameworkAccount *entry)
{
    g_string_append(out, entry->account.name);
    if (entry->copies.count > 0)
        g_string_append_printf(out, " (%s copies)", number_grouped(entry->copies.count).text);
}

void findings_append_obstacles(GString *out, const Measures *measures)
{
    g_autoptr(GPtrArray) jobs = state_dup_jobs(&measures->state);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < jobs->len; i++) {
        const JobState *job = jobs->pdata[i];
        const FrameworkAccount *framework = subscription_account(job->subscription)->framework;

        if (job->waiting == 0 || !g_hash_table_add(named, (FrameworkAccount *)framework) ||
            g_hash_table_size(named) > MOST_OBSTACLES)
            continue;
        g_string_append_printf(out, "%s ends with ", framework->account.name);
        append_tasks(out, framework->account.tally.counts[TALLY_TASKS_WAITING]);
        holdup_append(g_string_append(out, " waiting: "), measures, job);
        g_string_append(out, ".\n");
    }
    if (g_hash_table_size(named) > MOST_OBSTACLES)
        g_string_append_printf(out, "So do %u more frameworks.\n", g_hash_table_size(named) - MOST_OBSTACLES);
}

static void tell_never_started(GString *out, const Measures *measures, const FrameworkAccount *entry)
{
    const Harm *harm = framework_get_harm(entry);
    uint64_t count = entry->account.tally.counts[TALLY_TASKS_NEVER_STARTED];
    uint64_t waiting = count - harm->given_up.count - harm->torn_down.count;

    append_name(out, entry);
    g_string_append_printf(out, ": %s of ", number_grouped(count).text);
    append_tasks(out, entry->account.tally.counts[TALLY_TASKS_STARTED] + count);
    g_string_append(out, " never started.");
    if (harm->given_up.count > 0)
        g_string_append_printf(out, " It gave up on %s.", number_grouped(harm->given_up.count).text);
    if (harm->torn_down.count > 0)
        g_string_append_printf(out, " It stopped with %s waiting.", number_grouped(harm->torn_down.count).text);
    if (harm->overdue.count == 0)
        return;
    g_string_append(out, " At the end ");
    if (waiting < count)
        g_string_append_printf(out, "%s had waited", number_grouped(waiting).text);
    else
        g_string_append(out, count == 1 ? "it had waited" : "they had waited");
    g_string_append_printf(out, " %s%s: ", waiting > 1 ? "up to " : "", time_rounded(harm->overdue.longest).text);
    holdup_append(out, measures, harm->oldest_overdue);
    g_string_append_c(out, '.');
}

static void append_first_loss(GString *out, const Harm *harm)
{
    static const char *const clauses[REASONS] = {
        [REASON_AGENT_UNREACHABLE] = "the master gave up on an unreachable agent",
        [REASON_FRAMEWORK_DISCONNECTED] = "its failover timeout ran out",
        [REASON_PREEMPTED] = "it was preempted",
        [REASON_MOVED] = "it left an agent under maintenance",
        [REASON_PEER_LOST] = "a gang or group was broken",
    };
    const char *clause = clauses[harm->first_loss_reason];

    if (harm->first_incident && (!clause || harm->first_incident->agents.count > 1))
        incident_append_clause(out, harm->first_incident);
    else
        g_string_append(out, clause ? clause : "an agent was removed");
    g_string_append_printf(out, " at %s", time_rounded(harm->first_loss).text);
}

static void append_lost_work(GString *out, double seconds)
{
    if (seconds >= 1)
        g_string_append_printf(out, " That threw away %s of work.", seconds_rounded(seconds).text);
}

static void tell_lost(GString *out, const Measures *measures, const FrameworkAccount *entry)
{
    const Harm *harm = framework_get_harm(entry);
    uint64_t lost = entry->account.tally.counts[TALLY_TASKS_LOST];

    append_name(out, entry);
    append_tasks(g_string_append(out, " lost "), lost);
    if (lost > 0)
        append_first_loss(g_string_append(out, lost > 1 ? ", first when " : " when "), harm);
    else
        g_string_append(out, " after the warm-up");
    if (harm->not_restarted.count == 0) {
        g_string_append_printf(out, "; %s within %s", lost > 1 ? "all ran again" : "it ran again",
                               time_rounded(harm->restarted.longest).text);
    } else {
        append_tasks(g_string_append(out, "; "), harm->not_restarted.count);
        g_string_append(out, " never ran again");
    }
    if (harm->oldest_not_restarted)
        holdup_append(g_string_append(out, ": "), measures, harm->oldest_not_restarted);
    g_string_append_c(out, '.');
    append_lost_work(out, entry->account.tally.task_seconds[RAN_AND_LOST]);
}

/* Takes those whose tasks all ran again out of @entries, and gives them one sentence. */
static void append_recovered(GString *out, GPtrArray *entries)
{
    g_autoptr(GString) names = g_string_new(NULL);
    SimTime longest = 0;
    uint64_t count = 0;
    uint64_t lost = 0;
    double work = 0;
    guint kept = 0;

    for (guint i = 0; i < entries->len; i++) {
        const FrameworkAccount *entry = entries->pdata[i];

        if (framework_get_harm(entry)->not_restarted.count > 0) {
            entries->pdata[kept++] = entries->pdata[i];
            continue;
        }
        if (count++ < MOST_OF_A_KIND)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", entry->account.name);
        longest = MAX(longest, framework_get_harm(entry)->restarted.longest);
        lost += entry->account.tally.counts[TALLY_TASKS_LOST];
        work += entry->account.tally.task_seconds[RAN_AND_LOST];
    }
    g_ptr_array_set_size(entries, (gint)kept);
    if (count == 0)
        return;
    if (count > MOST_OF_A_KIND)
        g_string_append_printf(names, " and %s more", number_grouped(count - MOST_OF_A_KIND).text);
    g_string_append_printf(out, "Frameworks that recovered (%s) lost ", names->str);
    append_tasks(out, lost);
    g_string_append_printf(out, "; all ran again within %s.", time_rounded(longest).text);
    append_lost_work(out, work);
    g_string_append_c(out, '\n');
}

/* Its length is told only where the time that the framework ran short does not stand for it. */
static void append_longest_spell(GString *out, const Measures *measures, const FrameworkAccount *entry)
{
    const ServiceAccount *service = framework_get_harm(entry)->worst_service;
    const Spell *spell = &service->longest_spell;
    g_autofree char *name = service_dup_full_name(service);

    g_string_append_printf(out, " %s %s, %s ", spell->is_growth ? "At" : "From", time_rounded(spell->from).text, name);
    if (spell->is_growth)
        g_string_append_printf(out, "was scaled up to %s tasks", number_grouped(spell->expected).text);
    else
        g_string_append_printf(out, "fell as low as %s of %s healthy tasks", number_grouped(spell->fewest).text,
                               number_grouped(spell->expected).text);
    if (spell->from + spell->length == measures->now)
        g_string_append(out, ", and it stayed short to the end");
    else if (spell->length < framework_get_harm(entry)->missing.total / 10 * 9)
        g_string_append_printf(out, ", and it stayed short for %s", time_rounded(spell->length).text);
    else if (spell->holdup.kind)
        g_string_append(out, ", and it stayed short");
    holdup_append_cause(out, spell->holdup);
    g_string_append_c(out, '.');
}

static void tell_left_short(GString *out, const Measures *measures, const FrameworkAccount *entry)
{
    const Presence *missing = &framework_get_harm(entry)->missing;

    g_string_append(out, entry->copies.count > 0 ? "A copy of " : "");
    g_string_append_printf(out, "%s ran its services short for %s (%s of the run)", entry->account.name,
                           time_rounded(missing->total).text,
                           percent_text(measures_per_second(measures, time_seconds(missing->total))).text);
    /* The mean includes the services' first start, so the longest spell says more. */
    if (framework_get_harm(entry)->worst_service) {
        append_longest_spell(g_string_append_c(out, '.'), measures, entry);
        return;
    }
    append_tasks(g_string_append(out, ", by "),
                 (uint64_t)llround(missing->task_seconds / time_seconds(missing->total)));
    g_string_append(out, " on average.");
}

static void tell_starved(GString *out, const Measures *measures, const FrameworkAccount *entry)
{
    const FrameworkAccount *worst = most_starved_copy(measures, entry);
    const Starvation *how = &worst->starvation;
    double starved = time_seconds(worst->account.starved);
    uint64_t others = 0;

    g_string_append_printf(out, "%s starved for %s (%s of the run)", worst->account.name,
                           time_rounded(worst->account.starved).text,
                           percent_text(measures_per_second(measures, starved)).text);
    if (how->beside_idle_room >= how->below_fair_share) {
        g_string_append_printf(out, ", while %s of the %s stood idle",
                               percent_text(how->idle_seconds / time_seconds(how->beside_idle_room)).text,
                               measures_resource_name(measures, how->resource));
    } else {
        g_string_append_printf(out, ": it had %s of the cluster when it was due %s",
                               percent_text(how->share_seconds / time_seconds(how->below_fair_share)).text,
                               percent_text(how->fair_seconds / time_seconds(how->below_fair_share)).text);
        if (how->rival)
            g_string_append_printf(out, ", and %s had more than its due", how->rival->account.name);
    }
    VEC_EACH (copy, entry->copies)
        others += *copy != worst && harm_size(measures, *copy, HARM_STARVED) > 0;
    if (others > 0)
        g_string_append_printf(out, "; %s more cop%s of %s starved too", number_grouped(others).text,
                               others == 1 ? "y" : "ies", entry->account.name);
    g_string_append_c(out, '.');
}

static void tell_late(GString *out, const Measures *measures, const FrameworkAccount *entry)
{
    append_name(out, entry);
    g_string_append_printf(out, ": %s of ", number_grouped(framework_get_harm(entry)->late.count).text);
    append_tasks(out, entry->account.tally.spans[SPAN_WAIT].count);
    g_string_append_printf(out, " started after waiting %s or more; the longest of those waits was %s.",
                           time_rounded(measures_long_wait(measures)).text,
                           time_rounded(framework_get_harm(entry)->late.longest).text);
}

/* Whether an earlier sentence has as good as said it. After the story of an incident, less is said of the rest. */
static bool goes_without_saying(const Measures *measures, const FrameworkAccount *entry, HarmKind kind, bool is_brief)
{
    bool never_started = harm_size(measures, entry, HARM_NEVER_STARTED) > 0;

    if (kind == HARM_NEVER_STARTED)
        return entry->account.tally.counts[TALLY_TASKS_NEVER_STARTED] <= framework_get_harm(entry)->tasks_told;
    if (kind == HARM_LEFT_SHORT)
        return never_started && harm_size(measures, entry, HARM_LOST) == 0;
    return kind == HARM_LATE && (never_started || harm_size(measures, entry, HARM_LEFT_SHORT) > 0 ||
                                 (is_brief && harm_size(measures, entry, HARM_STARVED) > 0));
}

/* Returns whether anyone came to that harm. */
static bool append_harm(GString *out, const Measures *measures, HarmKind kind, bool is_brief)
{
    static const struct {
        void (*tell)(GString *, const Measures *, const FrameworkAccount *);
        const char *summary;
    } kinds[HARM_NONE] = {
        [HARM_NEVER_STARTED] = {tell_never_started, "had tasks that never started"},
        [HARM_LOST] = {tell_lost, "lost tasks"},
        [HARM_LEFT_SHORT] = {tell_left_short, "had services left short"},
        [HARM_STARVED] = {tell_starved, "starved"},
        [HARM_LATE] = {tell_late, "had long waits"},
    };
    g_autoptr(GPtrArray) entries = entries_dup_harmed(measures, kind);
    g_autoptr(GString) recovered = g_string_new(NULL);
    bool is_anyone_harmed = entries->len > 0;
    uint64_t told = 0;

    if (kind == HARM_LOST && is_brief && entries->len > MOST_OF_A_KIND)
        append_recovered(recovered, entries);
    for (guint i = 0; i < entries->len; i++)
        if (!goes_without_saying(measures, entries->pdata[i], kind, is_brief) && told++ < MOST_OF_A_KIND) {
            kinds[kind].tell(out, measures, entries->pdata[i]);
            g_string_append_c(out, '\n');
        }
    if (told > MOST_OF_A_KIND)
        g_string_append_printf(out, "%s more framework%s %s.\n", number_grouped(told - MOST_OF_A_KIND).text,
                               words_plural((double)(told - MOST_OF_A_KIND)), kinds[kind].summary);
    g_string_append(out, recovered->str);
    return is_anyone_harmed;
}

/* Returns its mean use. */
static double find_busiest(const Measures *measures, unsigned *busiest)
{
    double most = -1;

    NAMES_EACH (name, measures->state.names)
        if (measures_part(measures, STATE_USED, name) > most) {
            most = measures_part(measures, STATE_USED, name);
            *busiest = name;
        }
    return most;
}

static const FrameworkAccount *longest_waiting(const Measures *measures)
{
    const FrameworkAccount *longest = measures->entries.at[0];

    VEC_EACH (entry, measures->entries)
        if ((*entry)->account.tally.spans[SPAN_WAIT].max > longest->account.tally.spans[SPAN_WAIT].max)
            longest = *entry;
    return longest;
}

/* For a run in which nobody came to harm. */
static void append_health(GString *out, const Measures *measures, double use, const char *resource)
{
    const Histogram *waits = &measures->cluster.tally.spans[SPAN_WAIT];

    if (measures_span(measures) == 0 && waits->count == 0) {
        g_string_append(out, "Nothing was measured: the run had no work that ends, or ended within its warm-up.\n");
        return;
    }
    if (waits->count == 0) {
        g_string_append_printf(out,
                               "There was almost no work to place: no task had to wait for an offer%s. The run says "
                               "nothing about waits.\n",
                               measures->settings.warmup > 0 ? " after the warm-up" : "");
        return;
    }

    const FrameworkAccount *longest = longest_waiting(measures);
    uint64_t waiting = measures->cluster.tally.counts[TALLY_TASKS_NEVER_STARTED];
    if (use < (waits->count < FEW_TASKS ? LIGHT_USE : LITTLE_USE)) {
        append_tasks(g_string_append(out, "There was almost no work: "), waits->count);
        g_string_append_printf(
            out, " asked for room, and tasks used %s of the %s. The run says little about a busy cluster.\n",
            percent_text(use).text, resource);
    }
    if (waits->max >= measures_long_wait(measures) && !framework_get_harm(longest)->has_backlog &&
        framework_get_harm(longest)->late.count == 0 && waiting == 0) {
        g_string_append_printf(
            out,
            "%s had tasks that waited up to %s and were then withdrawn, as happens when a task cannot move off an "
            "agent under maintenance. No task was lost.\n",
            longest->account.name, time_rounded(waits->max).text);
        return;
    }
    g_string_append_printf(out, "The run looks healthy: %s, no task was lost, and the longest wait was %s (%s%s).\n",
                           measures->cluster.starved == 0 ? "no framework starved"
                                                          : "no framework was held up for long",
                           time_rounded(waits->max).text, longest->account.name,
                           framework_get_harm(longest)->has_backlog ? ", which keeps a backlog" : "");
    if (waiting > 0) {
        append_tasks(out, waiting);
        g_string_append(out, " had yet to start when the run ended, none of them overdue.\n");
    }
}

void findings_append(GString *out, const Measures *measures)
{
    HarmKind worst = HARM_NONE;
    unsigned busiest = 0;
    double use = find_busiest(measures, &busiest);
    size_t start = out->len;
    bool has_trouble = operations_append_trouble(out, measures);
    bool is_brief = out->len > start;

    for (HarmKind kind = 0; kind < HARM_NONE; kind++)
        if (append_harm(out, measures, kind, is_brief))
            worst = MIN(worst, kind);
    has_trouble |= overheads_append_trouble(out, measures);
    if (worst == HARM_NONE && !has_trouble)
        append_health(out, measures, MAX(use, 0), measures_resource_name(measures, busiest));
    else if (worst == HARM_LATE && measures->cluster.starved == 0)
        g_string_append(
            out, "No framework starved: none waited beside idle room that it could use, or below its fair share.\n");
    operations_append_rest(out, measures);
    overheads_append_rest(out, measures);
    if (use >= FULL_USE)
        g_string_append_printf(out, "Tasks used %s of the %s, on average.\n", percent_text(use).text,
                               measures_resource_name(measures, busiest));
    symptoms_append(out, measures, worst != HARM_NONE);
}
