#include "advise/outcome.h"

#include "explain/victims.h"

/* A wait that no setting of the offer cycle is worth changing for, in seconds. */
#define SHORT_WAIT 2.0

/* How an entry fared in one run. */
typedef struct {
    double wait, started, lost;
} Fate;

static const json_t *entries_of(const json_t *result)
{
    return json_object_get(result_get_summary(result), "entries");
}

static const char *name_of(const json_t *entry)
{
    return json_string_value(json_object_get(entry, "name"));
}

/* All 0 if it had no task. */
static Fate fate_of(const json_t *entry)
{
    return (Fate){json_number_value(json_object_get(json_object_get(entry, "wait"), "mean")),
                  json_number_value(json_object_get(entry, "tasks_started")),
                  json_number_value(json_object_get(entry, "tasks_lost"))};
}

static const json_t *find_entry(const json_t *result, const char *name)
{
    const json_t *entries = entries_of(result);

    for (size_t i = 0; i < json_array_size(entries); i++)
        if (g_str_equal(name_of(json_array_get(entries, i)), name))
            return json_array_get(entries, i);
    return NULL;
}

/* Sums over the seeds that both have. */
typedef struct {
    uint32_t seeds;
    Fate before, after;
    uint32_t much_shorter, longer, fewer_started; /* on so many seeds */
    bool failed;
} Sums;

static void add_fate(Fate *sum, Fate fate)
{
    *sum = (Fate){sum->wait + fate.wait, sum->started + fate.started, sum->lost + fate.lost};
}

static Sums sum_up(Pairing pairing, const char *name)
{
    Sums sums = {0};

    for (uint32_t seed = pairing.seeds.first; pairing.changed && seed < pairing.seeds.first + pairing.seeds.count;
         seed++) {
        g_autoptr(GError) trouble = NULL;
        const json_t *base = runner_get_result(pairing.runner, pairing.base, seed, NULL);
        const json_t *changed = runner_get_result(pairing.runner, pairing.changed, seed, &trouble);

        /* A run that is stuck stops short, and so do its waits. */
        sums.failed |= trouble || (base && changed && result_is_stuck(changed) && !result_is_stuck(base));
        if (!base || !changed)
            continue;

        Fate before = fate_of(find_entry(base, name));
        Fate after = fate_of(find_entry(changed, name));
        sums.seeds++;
        add_fate(&sums.before, before);
        add_fate(&sums.after, after);
        sums.much_shorter += after.wait <= MAX(before.wait / 4, SHORT_WAIT);
        sums.longer += after.wait > before.wait;
        sums.fewer_started += after.started < before.started;
    }
    return sums;
}

Outcome outcome_of(Pairing pairing)
{
    Sums sums = sum_up(pairing, pairing.victim);
    Outcome outcome = {sums.seeds, sums.before.wait / MAX(sums.seeds, 1), sums.after.wait / MAX(sums.seeds, 1),
                       EFFECT_NONE};
    bool drops_work = sums.after.started < 0.98 * sums.before.started;

    if (sums.failed || drops_work || outcome.after >= 0.75 * outcome.before || 2 * sums.longer >= sums.seeds)
        return outcome;
    if (outcome.after > outcome.before / 5 || sums.much_shorter < sums.seeds)
        outcome.effect = EFFECT_HELPS;
    else
        outcome.effect = outcome.after < MAX(PROBLEM_WAIT, outcome.before / 50) ? EFFECT_CURES : EFFECT_WORKS;
    return outcome;
}

static int compare_costs(const void *a, const void *b)
{
    const Cost *left = a;
    const Cost *right = b;

    return left->is_severe != right->is_severe
               ? COMPARE(right->is_severe, left->is_severe)
               : COMPARE(right->wait - right->wait_before, left->wait - left->wait_before);
}

/* A backlog waits for as long as it is deep, so it is judged by the work that it gets done. */
static void add_cost(GArray *costs, const char *name, Sums sums, bool is_backlog)
{
    double seeds = sums.seeds;
    Cost cost = {name,
                 sums.before.wait / seeds,
                 sums.after.wait / seeds,
                 sums.before.started / seeds,
                 sums.after.started / seeds,
                 false};
    double rise = 4 * sums.longer >= 3 * sums.seeds && !is_backlog ? cost.wait - cost.wait_before : 0;
    double loss = 4 * sums.fewer_started >= 3 * sums.seeds ? 1 - cost.started / cost.started_before : 0;

    cost.is_severe = rise >= MAX(PROBLEM_WAIT, cost.wait_before / 10) || loss >= (is_backlog ? 0.25 : 0.05);
    if (rise >= MAX(SHORT_WAIT, cost.wait_before / 10) || loss >= 0.03)
        g_array_append_val(costs, cost);
}

GArray *outcome_dup_costs(Pairing pairing, const GPtrArray *backlogs)
{
    GArray *costs = g_array_new(FALSE, FALSE, sizeof(Cost));
    const json_t *entries = entries_of(runner_get_result(pairing.runner, pairing.base, pairing.seeds.first, NULL));

    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *name = name_of(json_array_get(entries, i));
        Sums sums = sum_up(pairing, name);

        if (sums.seeds > 0 && !g_str_equal(name, pairing.victim))
            add_cost(costs, name, sums,
                     g_ptr_array_find_with_equal_func((GPtrArray *)backlogs, name, g_str_equal, NULL));
    }
    g_array_sort(costs, compare_costs);
    return costs;
}
