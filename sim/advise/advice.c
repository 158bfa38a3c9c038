#include "advise/advice.h"

#include "advise/candidates.h"
#include "advise/race.h"
#include "compare/yardstick.h"
#include "report/victims.h"

#include <math.h>

enum { MOST_ADVISED = 3, SMALL_RUN = 300000, OFFERS_A_TASK = 10 };

static RaceLimits limits_for(const Measures *measures, bool is_worst)
{
    const uint64_t *counts = measures->cluster.tally.counts;

    if (counts[TALLY_OFFERS] + OFFERS_A_TASK * counts[TALLY_TASKS_SUBMITTED] < SMALL_RUN)
        return (RaceLimits){.seeds = 3,
                            .sizing_seeds = 3,
                            .fresh_seeds = 5,
                            .candidates = 40,
                            .racers = 8,
                            .finalists = 5,
                            .is_thorough = true};
    return (RaceLimits){.seeds = 2,
                        .sizing_seeds = 1,
                        .fresh_seeds = 2,
                        .candidates = is_worst ? 10 : 6,
                        .racers = is_worst ? 3 : 2,
                        .finalists = is_worst ? 2 : 1};
}

static GPtrArray *remedies_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)remedy_free);
}

static bool set_same_path(const Change *a, const Change *b)
{
    for (guint i = 0; i < a->sets->len; i++) {
        const char *set = a->sets->pdata[i];

        for (guint k = 0; k < b->sets->len && !strstr(set, ".+="); k++)
            if (strncmp(set, b->sets->pdata[k], strcspn(set, "=") + 1) == 0)
                return true;
    }
    return false;
}

/* Whether it would undo a part of @earlier, which may be NULL. */
static bool overrides_part_of(const Remedy *earlier, const Proposal *proposal)
{
    for (uint32_t part = 0; earlier && part < earlier->part_count; part++)
        if (set_same_path(vec_last(earlier->parts[part].proposal->steps), vec_last(proposal->steps)))
            return true;
    return false;
}

/* Each of the proposals for @inquiry that the trace accepts, on top of @earlier, which may be NULL. */
static GPtrArray *dup_remedies(Advice *advice, const Race *race, const Diagnosis *diagnosis, const Inquiry *inquiry,
                               const Remedy *earlier)
{
    GPtrArray *proposals = candidates_dup(diagnosis, diagnosis_find_entry(diagnosis, race->victim, NULL), inquiry);
    GPtrArray *remedies = remedies_new();

    g_ptr_array_add(advice->proposals, proposals);
    for (guint i = 0; i < proposals->len && remedies->len < race->limits.candidates; i++) {
        const Proposal *proposal = proposals->pdata[i];
        g_autoptr(Remedy) remedy =
            overrides_part_of(earlier, proposal) ? NULL : remedy_new(advice->base, earlier, proposal);

        if (remedy && remedy->variant)
            g_ptr_array_add(remedies, g_steal_pointer(&remedy));
    }
    return remedies;
}

/* Once one cause is lifted, the next shows. So it explains the run with @earlier, and adds to that. */
static GPtrArray *dup_additions(Advice *advice, const Race *race, const Remedy *earlier)
{
    Diagnosis *diagnosis = diagnosis_new(earlier->variant, advice->runner, advice->schedulers, NULL);

    if (!diagnosis)
        return remedies_new();
    g_ptr_array_add(advice->diagnoses, diagnosis);

    const FrameworkAccount *entry = diagnosis_find_entry(diagnosis, race->victim, NULL);
    const Inquiry *inquiry = entry ? diagnosis_explain(diagnosis, entry, NULL) : NULL;
    return inquiry && inquiry->blame.waited > 0 ? dup_remedies(advice, race, diagnosis, inquiry, earlier)
                                                : remedies_new();
}

static bool has_one_that_works(const GPtrArray *remedies)
{
    return remedies->len > 0 && ((const Remedy *)remedies->pdata[0])->benefit.effect >= EFFECT_WORKS;
}

/* Keeps the first few, and those that add machines. It leaves out repeats, and what merely helps where a cure is easy.
 */
static void keep_advisable(GPtrArray *remedies)
{
    bool has_cure = false;

    for (guint i = 0; i < remedies->len;) {
        const Remedy *remedy = remedies->pdata[i];
        bool is_repeated = false;

        for (guint k = 0; k < i; k++)
            is_repeated |= g_str_equal(((const Remedy *)remedies->pdata[k])->variant->digest, remedy->variant->digest);
        if (is_repeated || (remedy->benefit.effect < EFFECT_WORKS && has_cure) ||
            (i >= MOST_ADVISED && remedy_get_effort(remedy) != EFFORT_MACHINES)) {
            g_ptr_array_remove_index(remedies, i);
            continue;
        }
        has_cure |= remedy->benefit.effect >= EFFECT_WORKS && remedy_get_effort(remedy) != EFFORT_MACHINES &&
                    !remedy_is_harmful(remedy);
        i++;
    }
}

static Cause cause_of(const Remedy *remedy)
{
    return remedy->parts[remedy->part_count - 1].proposal->cause;
}

/* Of those for the same cause as the first. */
static const Remedy *find_easiest(const GPtrArray *remedies)
{
    const Remedy *easiest = remedies->pdata[0];

    for (guint i = 1; i < remedies->len; i++)
        if (cause_of(remedies->pdata[i]) == cause_of(easiest) &&
            remedy_get_effort(remedies->pdata[i]) < remedy_get_effort(easiest))
            easiest = remedies->pdata[i];
    return easiest;
}

/* What to add to, after a race that left @raced; or NULL if there is no need. Where only more machines work, a harmless
 * remedy that helps may do with fewer. Where nothing helps, the main cause may hide another, so it takes @fallback. */
static const Remedy *choose_foundation(const GPtrArray *raced, const Remedy *fallback)
{
    const Remedy *best = raced->len > 0 ? raced->pdata[0] : fallback;

    if (!has_one_that_works(raced))
        return best;
    for (guint i = 1; remedy_get_effort(best) == EFFORT_MACHINES && i < raced->len; i++) {
        const Remedy *other = raced->pdata[i];

        if (remedy_get_effort(other) != EFFORT_MACHINES && !remedy_is_harmful(other) && other->part_count == 1)
            return other;
    }
    return NULL;
}

static bool search(Advice *advice, const Race *race, Problem *problem)
{
    g_autoptr(GPtrArray) remedies = dup_remedies(advice, race, advice_get_diagnosis(advice), problem->inquiry, NULL);
    bool goes_on = true;

    while (goes_on && remedies->len > 0) {
        g_autoptr(Remedy) easiest = remedy_copy(find_easiest(remedies));

        problem->tried += remedies->len;
        goes_on = race_run(race, remedies);

        const Remedy *earlier = choose_foundation(remedies, easiest);
        bool needs_more = earlier && earlier->part_count < MOST_PARTS &&
                          (earlier->part_count == 1 || !has_one_that_works(problem->remedies));
        g_ptr_array_extend_and_steal(problem->remedies, g_steal_pointer(&remedies));
        g_ptr_array_sort(problem->remedies, remedy_compare);
        remedies = goes_on && needs_more ? dup_additions(advice, race, earlier) : remedies_new();
    }
    if (!goes_on || !race_shrink(race, problem->remedies))
        return false;
    keep_advisable(problem->remedies);
    return race_confirm(race, problem->remedies);
}

/* What is advised for a worse problem has been run already, and may end this one too. More machines cure most things,
 * though, so another cause gets a search for something easier. */
static bool try_earlier_advice(const Advice *advice, const Race *race, Problem *problem)
{
    for (const Problem *worse = advice->problems.at; worse < problem; worse++) {
        const Remedy *advised = worse->remedies->len > 0 ? worse->remedies->pdata[0] : NULL;
        g_autoptr(GPtrArray) remedies = remedies_new();

        if (!advised ||
            (remedy_get_effort(advised) == EFFORT_MACHINES && problem_get_cause(worse) != problem_get_cause(problem)))
            continue;
        g_ptr_array_add(remedies, remedy_copy(advised));
        if (race_confirm(race, remedies) && remedies->len > 0 && !remedy_is_harmful(remedies->pdata[0]) &&
            (has_one_that_works(remedies) || ((const Remedy *)remedies->pdata[0])->benefit.after < PROBLEM_WAIT / 4)) {
            problem->tried = 1;
            problem->cured_with = worse;
            g_ptr_array_extend_and_steal(problem->remedies, g_steal_pointer(&remedies));
            return true;
        }
    }
    return false;
}

static bool find_problems(Advice *advice, const char *framework, GError **error)
{
    Diagnosis *diagnosis = advice->diagnoses->pdata[0];
    const Measures *measures = diagnosis->simulation->measures;
    const FrameworkAccount *chosen = framework ? diagnosis_find_entry(diagnosis, framework, error) : NULL;
    g_autoptr(GPtrArray) victims = victims_dup(measures);

    if (framework && !chosen)
        return false;
    for (guint i = 0; i < victims->len; i++) {
        FrameworkAccount *entry = victims->pdata[i];

        if (chosen ? entry != chosen : !has_problem(measures, entry))
            continue;
        if (advice->problems.count == MOST_PROBLEMS) {
            g_ptr_array_add(advice->further, entry);
            continue;
        }

        const Inquiry *inquiry = diagnosis_explain(diagnosis, entry, error);
        if (!inquiry)
            return false;
        if (inquiry->blame.waited > 0)
            *vec_add(advice->problems) =
                (Problem){.entry = entry, .inquiry = inquiry, .remedies = remedies_new(), .wait_under_requests = NAN};
    }
    VEC_EACH (entry, measures->entries)
        if (framework_get_harm(*entry)->has_backlog)
            g_ptr_array_add(advice->backlogs, (char *)(*entry)->entry_name);
    return true;
}

/* Nobody should buy machines for a wait that the offer cycle causes, where something else works. */
static void drop_needless_machines(Problem *problem)
{
    GPtrArray *remedies = problem->remedies;

    if (!(yardstick_part(mean_wait_of(problem->entry), problem->wait_under_requests) > 0.9) ||
        !has_one_that_works(remedies) || remedy_get_effort(remedies->pdata[0]) == EFFORT_MACHINES ||
        remedy_is_harmful(remedies->pdata[0]))
        return;
    for (guint i = remedies->len; i-- > 1;)
        if (remedy_get_effort(remedies->pdata[i]) == EFFORT_MACHINES)
            g_ptr_array_remove_index(remedies, i);
}

/* A program of the user's needs offers, so there is then no yardstick. */
static void measure_against_requests(Advice *advice)
{
    if (advice->problems.count == 0 || advice->schedulers ||
        advice_get_diagnosis(advice)->trace->allocator.mechanism_type != MECHANISM_OFFERS)
        return;

    g_autoptr(Variant) yardstick = variant_new_changed(advice->base, WORDS(YARDSTICK_SET), NULL, NULL);
    if (!yardstick)
        return;
    runner_request(advice->runner, advice->base, 0);
    runner_request(advice->runner, yardstick, 0);
    runner_run_round(advice->runner, "running without the offer cycle");
    VEC_EACH (problem, advice->problems) {
        Benefit benefit =
            benefit_of((Pairing){advice->runner, advice->base, yardstick, problem->entry->entry_name, {0, 1}});

        if (benefit.seeds > 0)
            problem->wait_under_requests = benefit.after;
    }
}

Advice *advice_new(const Variant *base, Runner *runner, const char *const *schedulers, const char *framework,
                   GError **error)
{
    Diagnosis *diagnosis = diagnosis_new(base, runner, schedulers, error);

    if (!diagnosis)
        return NULL;

    g_autoptr(Advice) advice = g_new(Advice, 1);
    *advice = (Advice){.base = base,
                       .runner = runner,
                       .schedulers = schedulers,
                       .diagnoses = g_ptr_array_new_with_free_func((GDestroyNotify)diagnosis_free),
                       .proposals = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                       .backlogs = g_ptr_array_new(),
                       .further = g_ptr_array_new()};
    g_ptr_array_add(advice->diagnoses, diagnosis);
    runner_lend(runner, base, 0, diagnosis->simulation);
    if (!find_problems(advice, framework, error))
        return NULL;
    measure_against_requests(advice);
    VEC_EACH (problem, advice->problems) {
        Race race = {runner, base, problem->entry->entry_name, advice->backlogs,
                     limits_for(diagnosis->simulation->measures, problem == advice->problems.at)};

        problem->is_searched = try_earlier_advice(advice, &race, problem) || search(advice, &race, problem);
        keep_advisable(problem->remedies);
        drop_needless_machines(problem);
    }
    return g_steal_pointer(&advice);
}

void advice_free(Advice *advice)
{
    VEC_EACH (problem, advice->problems)
        g_ptr_array_unref(problem->remedies);
    vec_free(advice->problems);
    g_ptr_array_unref(advice->further);
    g_ptr_array_unref(advice->backlogs);
    g_ptr_array_unref(advice->proposals);
    g_ptr_array_unref(advice->diagnoses);
    g_free(advice);
}
