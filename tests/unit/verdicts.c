/* Verdicts on made-up summaries, where the truth is known. */
#include "base/random.h"
#include "compare/outputs.h"
#include "compare/stopping.h"

#include <glib/gstdio.h>
#include <math.h>

enum { TRIALS = 500 };

typedef struct {
    Plan *plan;
    GPtrArray *results;
    Comparison *comparison;
    Verdict *verdict;
    const char *traces[2], *varies[2], *requirements[2];
} Study;

/* The runs of @vary on @seeds, of a trace with the frameworks `a` and `idle`. */
static Study *study_new(const char *vary, uint32_t seeds)
{
    static const char trace[] =
        "{duration: 1s, agents: [{name: n, resources: {cpus: 1}}], frameworks: [{name: a}, {name: idle}]}";
    Study *study = g_new0(Study, 1);
    g_autofree char *path = NULL;

    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_assert_true(g_file_set_contents(path, trace, -1, NULL));
    study->traces[0] = path;
    study->varies[0] = vary;
    study->plan = plan_new(&(PlanRequest){.traces = study->traces, .varies = study->varies, .seeds = seeds}, NULL);
    g_assert_nonnull(study->plan);
    g_unlink(path);
    study->results = g_ptr_array_new_with_free_func((GDestroyNotify)json_delete);
    return study;
}

static void study_forget_verdict(Study *study)
{
    g_clear_pointer(&study->verdict, verdict_free);
    g_clear_pointer(&study->comparison, comparison_free);
}

static void study_free(Study *study)
{
    study_forget_verdict(study);
    g_ptr_array_unref(study->results);
    plan_free(study->plan);
    g_free(study);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)

/* Adds @count runs with this summary, in which ' stands for ". */
static void add_runs(Study *study, uint32_t count, const char *summary)
{
    g_autofree char *text = g_strdelimit(g_strdup(summary), "'", '"');

    while (count-- > 0) {
        json_t *result = json_pack("{so}", "summary", json_loads(text, 0, NULL));

        g_assert_nonnull(result);
        g_ptr_array_add(study->results, result);
    }
}

static const json_t *get_result(void *results, uint32_t run)
{
    return ((GPtrArray *)results)->pdata[run];
}

/* Returns the best variant. */
static uint32_t judge(Study *study, const char *goal, const char *requirement)
{
    study_forget_verdict(study);
    study->requirements[0] = requirement;
    study->comparison = comparison_new(study->plan, goal, study->requirements, NULL);
    g_assert_nonnull(study->comparison);
    g_assert_cmpuint(study->results->len, ==, plan_run_count(study->plan));
    comparison_set_results(study->comparison, (Results){get_result, NULL, study->results});
    study->verdict = verdict_new(study->comparison);
    return study->verdict->best;
}

static bool passes(Study *study, const char *requirement, uint32_t variant)
{
    judge(study, NULL, requirement);
    return comparison_meets(study->comparison, NULL, variant);
}

static void assert_says(const Study *study, const char *words)
{
    g_autofree char *text = verdict_dup_text(study->verdict, study->comparison);

    if (!strstr(text, words))
        g_error("'%s' is not in: %s", words, text);
}

static double draw_normal(Random *random)
{
    double radius = sqrt(-2 * log(random_unit(random)));

    return radius * cos(2 * G_PI * random_unit(random));
}

typedef enum { MILD, SKEWED, WILD, OFTEN_ZERO, TWO_OUTCOMES, SHAPE_COUNT } Shape;
static const char *const shape_names[] = {"mild", "skewed", "wild", "often zero", "two outcomes"};

/* @shared is a normal draw that all variants have in common on a seed. */
static double draw_wait(Shape shape, double shared, Random *random)
{
    static const double sigmas[] = {[MILD] = 0.2, [SKEWED] = 1, [WILD] = 3, [OFTEN_ZERO] = 1};

    if (shape == TWO_OUTCOMES)
        return random_below(random, 2) ? 100 : 0.004;
    if (shape == OFTEN_ZERO && random_below(random, 2))
        return 0;
    return 100 * exp(sigmas[shape] * (shared + draw_normal(random)) / G_SQRT2);
}

#define TEN_VARIANTS "load=1,2,3,4,5,6,7,8,9,10"
#define LARGE_RUN "{'cluster': {'offers': 2e6, 'tasks_started': 9, 'wait': {'mean': 0.0}}}"

static void set_wait(Study *study, uint32_t run, double wait)
{
    json_t *cluster = json_object_get(result_get_summary(study->results->pdata[run]), "cluster");

    json_real_set(json_object_get(json_object_get(cluster, "wait"), "mean"), wait);
}

/* Only the runs that the plan has by now, out of all that are made up. */
static const json_t *get_made_result(void *object, uint32_t run)
{
    const Study *study = object;
    const Plan *plan = study->plan;
    uint32_t variant = run / plan->request.seeds;
    uint32_t seed = run % plan->request.seeds;

    return seed < plan->seed_counts[variant]
               ? study->results->pdata[variant * (study->results->len / plan->variants.count) + seed]
               : NULL;
}

static void read_made_results(Study *study)
{
    study_forget_verdict(study);
    study->comparison = comparison_new(study->plan, NULL, NULL, NULL);
    comparison_set_results(study->comparison, (Results){get_made_result, NULL, study});
}

static uint32_t judge_in_rounds(Study *study)
{
    uint32_t seeds = study->plan->request.seeds;

    plan_set_seeds(study->plan, FIRST_SEEDS);
    do
        read_made_results(study);
    while (stopping_extend(study->plan, study->comparison, seeds));
    read_made_results(study);
    study->verdict = verdict_new(study->comparison);
    g_assert_false(plan_is_stopped(study->plan, 0));
    return study->verdict->best;
}

static uint32_t judge_at_once(Study *study)
{
    return judge(study, NULL, NULL);
}

/* In how many trials of 100 there is a clear winner, if the waits of variant 3 are @factor times the others'. */
static double count_winners(uint32_t seeds, Shape shape, double factor, uint32_t (*find_best)(Study *))
{
    g_autoptr(Study) study = study_new(TEN_VARIANTS, seeds);
    Random random = random_branch((Random){seeds}, shape);
    unsigned winners = 0;

    add_runs(study, 10 * seeds, LARGE_RUN);
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        for (uint32_t run = 0; run < 10 * seeds; run++) {
            Random of_seed = random_branch((Random){trial}, run % seeds);

            set_wait(study, run, draw_wait(shape, draw_normal(&of_seed), &random) * (run / seeds == 3 ? factor : 1));
        }
        uint32_t best = find_best(study);
        winners += study->verdict->is_clear && (factor == 1 || best == 3);
    }
    g_test_message("%u seeds, %s waits, factor %g: %.1f in 100", seeds, shape_names[shape], factor,
                   100.0 * winners / TRIALS);
    return 100.0 * winners / TRIALS;
}

static void test_equal_variants_seldom_have_a_winner(void)
{
    static const uint32_t seeds[] = {3, 5, 10, 20};

    for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++)
        for (Shape shape = 0; shape < SHAPE_COUNT; shape++)
            g_assert_cmpfloat(count_winners(seeds[i], shape, 1, judge_at_once), <=, 3);
}

static void test_a_true_winner_is_found(void)
{
    static const struct {
        uint32_t seeds;
        Shape shape;
        double factor, least;
    } cases[] = {
        {3, SKEWED, 0.027 / 147, 25}, {5, SKEWED, 0.027 / 147, 99}, {5, WILD, 0.027 / 147, 50},
        {10, WILD, 0.027 / 147, 99},  {5, MILD, 0.5, 50},           {10, MILD, 0.5, 99},
        {10, SKEWED, 0.2, 70},        {20, SKEWED, 0.2, 95},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpfloat(count_winners(cases[i].seeds, cases[i].shape, cases[i].factor, judge_at_once), >=,
                          cases[i].least);
}

static void test_stopping_keeps_the_rates(void)
{
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++)
        g_assert_cmpfloat(count_winners(10, shape, 1, judge_in_rounds), <=, 3);
    g_assert_cmpfloat(count_winners(10, WILD, 0.027 / 147, judge_in_rounds), >=, 99);
    g_assert_cmpfloat(count_winners(10, MILD, 0.5, judge_in_rounds), >=, 99);
    g_assert_cmpfloat(count_winners(10, SKEWED, 0.2, judge_in_rounds), >=, 70);
}

/* Four variants on ten seeds, whose waits are @factors times those of the seed. */
static Study *study_new_scaled(const char *summary, const double waits[10], const double factors[4])
{
    Study *study = study_new("load=1,2,3,4", 10);

    add_runs(study, 40, summary);
    for (uint32_t run = 0; run < 40; run++)
        set_wait(study, run, waits[run % 10] * factors[run / 10]);
    return study;
}

static void assert_seed_counts(const Study *study, const char *expected)
{
    const uint32_t *counts = study->plan->seed_counts;
    g_autofree char *text = g_strdup_printf("%u %u %u %u", counts[0], counts[1], counts[2], counts[3]);

    g_assert_cmpstr(text, ==, expected);
}

static void test_a_stopped_variant_is_compared_on_its_own_seeds(void)
{
    static const double waits[] = {10, 20, 30, 40, 40, 40, 40, 40, 40, 40};
    static const double factors[] = {1, 0.5, 0.5, 0.6};
    g_autoptr(Study) study = study_new_scaled(LARGE_RUN, waits, factors);
    g_autoptr(Study) small =
        study_new_scaled("{'cluster': {'offers': 9e5, 'tasks_started': 9, 'wait': {'mean': 0.0}}}", waits, factors);

    /* The last has a mean of 12 on its seeds, and the best one of 17 on all. */
    g_assert_cmpuint(judge_in_rounds(study), ==, 1);
    assert_seed_counts(study, "10 10 3 3");
    g_assert_true(study->verdict->is_clear);
    g_assert_true(verdict_is_ahead(study->comparison, 1, 3));
    g_assert_cmpfloat(comparison_estimate(study->comparison, study->comparison->goal, 3, 0).reference.mean, ==, 20);
    assert_says(study,
                "Not clearly behind it: load=3 (a different workload).\nStopped early, over 10% behind it: load=4.");
    judge_in_rounds(small);
    assert_seed_counts(small, "10 10 10 10");
}

static void test_a_lead_on_one_seed_keeps_a_variant_going(void)
{
    static const double waits[] = {10, 10, 10, 10, 10, 10, 10, 10, 10, 10};
    g_autoptr(Study) study = study_new_scaled(LARGE_RUN, waits, (const double[]){1, 0.5, 0.4, 2});

    set_wait(study, 20, 50);
    g_assert_cmpuint(judge_in_rounds(study), ==, 1);
    assert_seed_counts(study, "10 10 10 3");
}

static void test_a_late_trouble_is_tried_on_every_variant(void)
{
    static const double waits[] = {1, 1, 1, 1, 1, 1, 900, 1, 1, 1};
    g_autoptr(Study) study = study_new_scaled(LARGE_RUN, waits, (const double[]){1, 1, 1, 1});

    set_wait(study, 26, 1);
    g_assert_cmpuint(judge_in_rounds(study), ==, 2);
    assert_seed_counts(study, "10 7 10 7");
}

static void test_the_first_variant_can_still_be_clearly_best(void)
{
    static const double waits[] = {10, 20, 30, 10, 20, 30, 10, 20, 30, 20};
    g_autoptr(Study) study = study_new_scaled(LARGE_RUN, waits, (const double[]){1, 1.5, 1.5, 50});

    g_assert_cmpuint(judge_in_rounds(study), ==, 0);
    g_assert_true(study->verdict->is_clear);
    assert_seed_counts(study, "10 10 10 3");
}

static void test_unfinished_work_never_looks_good(void)
{
    g_autoptr(Study) study = study_new("load=1,2,3", 3);

    add_runs(study, 3, "{'cluster': {'tasks_started': 9, 'makespan': 500, 'wait': {'mean': 9}}}");
    add_runs(study, 3, "{'cluster': {'tasks_started': 9, 'makespan': null, 'wait': {'mean': 1}}}");
    add_runs(study, 2, "{'cluster': {'tasks_started': 9, 'makespan': 100, 'wait': {'mean': 9}}}");
    add_runs(study, 1, "{'cluster': {'tasks_started': 9, 'makespan': null, 'wait': {'mean': 9}}}");
    g_assert_cmpuint(judge(study, "makespan", NULL), ==, 0);
    g_assert_cmpstr(screening_get_reason(study->verdict->screening, 2), ==, "no_goal_value");

    g_autofree char *json = NULL;
    size_t length;
    FILE *file = open_memstream(&json, &length);
    comparison_write_json(file, study->comparison, study->verdict, NULL);
    fclose(file);
    g_assert_nonnull(strstr(json, "\"mean\": null"));
    g_assert_true(passes(study, "makespan<1h", 0));
    g_assert_false(passes(study, "makespan<1h", 2));
    g_assert_false(passes(study, "makespan>1s", 1));
    g_assert_cmpuint(judge(study, NULL, NULL), ==, 1);
    assert_says(study, "It costs: makespan from 500 s to unfinished");
}

static void test_a_null_is_no_zero(void)
{
    g_autoptr(Study) study = study_new("load=1,2,3", 1);

    add_runs(study, 1,
             "{'cluster': {'jain': 0.5}, 'frameworks': [{'name': 'a', 'wait': {'mean': 9}}, {'name': 'idle', 'wait': "
             "{'mean': null}}]}");
    add_runs(study, 1, "{'cluster': {'jain': null}, 'frameworks': [{'name': 'a', 'wait': {'mean': null}}]}");
    add_runs(study, 1, "{'cluster': {}, 'frameworks': [{'name': 'a', 'tasks_waiting': 1, 'wait': {'mean': null}}]}");
    g_assert_true(passes(study, "frameworks.*.wait>5s", 0));
    g_assert_true(passes(study, "frameworks.idle.wait<1s", 0));
    g_assert_false(passes(study, "frameworks.idle.wait>=0s", 0));
    g_assert_false(passes(study, "frameworks.idle.wait<1s", 1));
    g_assert_false(passes(study, "frameworks.a.wait<1s", 2));
    g_assert_false(passes(study, "jain<0.9", 1));
    g_assert_cmpuint(judge(study, "frameworks.*.wait", NULL), ==, 0);
    g_assert_cmpuint(judge(study, "frameworks.idle.wait", NULL), ==, NO_ID);
    assert_says(study, "none is best");
}

static void test_starving_a_small_framework_is_no_win(void)
{
    g_autoptr(Study) study = study_new("load=1,2", 2);

    add_runs(study, 2,
             "{'cluster': {'tasks_started': 1010, 'wait': {'mean': 9}}, 'frameworks': [{'name': 'a', 'tasks_started': "
             "10}]}");
    add_runs(study, 2,
             "{'cluster': {'tasks_started': 1000, 'tasks_waiting': 10, 'wait': {'mean': 1}}, 'frameworks': [{'name': "
             "'a', 'tasks_waiting': 10}]}");
    g_assert_cmpuint(judge(study, NULL, NULL), ==, 0);
    assert_says(study, "100% of the worst-served framework's tasks never start");
}

static void test_a_few_late_tasks_rule_nothing_out(void)
{
    g_autoptr(Study) study = study_new("load=1,2,3,4", 2);

    add_runs(study, 2, "{'cluster': {'tasks_started': 100, 'wait': {'mean': 9}}}");
    add_runs(study, 2, "{'cluster': {'tasks_started': 96, 'tasks_waiting': 4, 'wait': {'mean': 3}}}");
    add_runs(study, 2, "{'cluster': {'tasks_started': 94, 'tasks_waiting': 6, 'wait': {'mean': 2}}}");
    add_runs(study, 2, "{'cluster': {'tasks_started': 99, 'tasks_abandoned': 1, 'wait': {'mean': 1}}}");
    g_assert_cmpuint(judge(study, NULL, NULL), ==, 1);
    g_assert_cmpstr(screening_get_reason(study->verdict->screening, 2), ==, "unstarted_work");
    g_assert_cmpstr(screening_get_reason(study->verdict->screening, 3), ==, "dropped_work");
}

static void test_a_lucky_pass_is_no_clear_win(void)
{
    g_autoptr(Study) study = study_new("load=1,2", 3);

    add_runs(study, 1, "{'cluster': {'wait': {'mean': 31}}}");
    add_runs(study, 5, "{'cluster': {'wait': {'mean': 29}}}");
    g_assert_cmpuint(judge(study, NULL, "wait<30s"), ==, 1);
    g_assert_false(study->verdict->is_clear);
    assert_says(study, "other seeds may decide otherwise: load=1");
}

static void test_values_may_pass_in_any_pattern(void)
{
    g_autoptr(Study) study = study_new("load=3,1,4,2", 1);

    add_runs(study, 1, "{'cluster': {'wait': {'mean': 5}}}");
    add_runs(study, 2, "{'cluster': {'wait': {'mean': 50}}}");
    add_runs(study, 1, "{'cluster': {'wait': {'mean': 4}}}");
    g_assert_cmpuint(judge(study, NULL, "wait<30s"), ==, 3);
    assert_says(study, "load passes at 2, 3, and fails at 1, 4.");
}

typedef struct {
    double factor, sigma; /* the second variant's waits over the first's, and the noise in the logarithm of that */
} Regression;

/* Plays a gate on waits that are skewed from seed to seed, and have noise of their own. */
static bool gate_lets_through(Study *study, Regression regression, Random *random)
{
    double waits[2][160];

    for (size_t seed = 0; seed < G_N_ELEMENTS(waits[0]); seed++) {
        double size = 100 * exp(draw_normal(random));

        for (int variant = 0; variant < 2; variant++)
            waits[variant][seed] =
                size * (variant ? regression.factor : 1) * exp(regression.sigma / G_SQRT2 * draw_normal(random));
    }
    for (uint32_t seeds = 10, last = 0; seeds > last; seeds = gate_choose_seeds(study->comparison)) {
        plan_set_seeds(study->plan, last = seeds);
        g_ptr_array_set_size(study->results, 0);
        for (uint32_t run = 0; run < 2 * seeds; run++)
            g_ptr_array_add(study->results, json_pack("{s{s{s{sf}}}}", "summary", "cluster", "wait", "mean",
                                                      waits[run / seeds][run % seeds]));
        judge(study, NULL, "wait.mean<+10%");
    }

    g_autoptr(Gate) gate = gate_new(study->verdict->screening);
    return gate_passes(gate);
}

static void test_a_gate_tells_noise_from_a_regression(void)
{
    enum { GATES = 200 };
    static const struct {
        Regression regression;
        uint32_t least, most; /* failures */
    } cases[] = {
        {{1, 0.1}, 0, 0},        {{1, 0.5}, 0, 4},       {{1, 1.5}, 0, 8},     {{1.05, 0.1}, 0, 2},
        {{1.15, 0.1}, 197, 200}, {{1.3, 0.5}, 190, 200}, {{2, 1.5}, 190, 200},
    };
    g_autoptr(Study) study = study_new("load=1,2", 10);
    Random random = {1};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        uint32_t failures = 0;

        for (int trial = 0; trial < GATES; trial++)
            failures += !gate_lets_through(study, cases[i].regression, &random);
        g_test_message("%.2f times the wait, noise %.1f: the gate fails %.1f%%", cases[i].regression.factor,
                       cases[i].regression.sigma, 100.0 * failures / GATES);
        g_assert_cmpuint(failures, >=, cases[i].least);
        g_assert_cmpuint(failures, <=, cases[i].most);
    }
}

static void test_relative_bounds_at_their_edges(void)
{
    g_autoptr(Study) study = study_new("load=1,2", 8);

    add_runs(study, 8,
             "{'cluster': {'offers': 100, 'tasks_lost': 0, 'declines': 0, 'fairness': 0.5, 'wait': {'mean': 4}}}");
    add_runs(study, 8,
             "{'cluster': {'offers': 125, 'tasks_lost': 0, 'declines': 1, 'fairness': 0.25, 'wait': {'mean': 2}}}");
    g_assert_false(passes(study, "offers<+25%", 1));
    g_assert_true(passes(study, "offers<=+25%", 1));
    g_assert_true(passes(study, "offers<+26", 1));
    g_assert_false(passes(study, "offers<+24", 1));
    g_assert_true(passes(study, "tasks_lost<+10%", 1));
    g_assert_false(passes(study, "tasks_lost<-10%", 1));
    g_assert_false(passes(study, "declines<+1000%", 1));
    g_assert_true(passes(study, "fairness>-51%", 1));
    g_assert_false(passes(study, "fairness>-0.2", 1));
    g_assert_true(passes(study, "wait<-1s", 1));
    g_assert_false(passes(study, "wait<-3s", 1));
}

static void test_a_steady_fall_breaks_a_lower_bound(void)
{
    g_autoptr(Study) study = study_new("load=1,2,3", 20);

    add_runs(study, 20, "{'cluster': {'tasks_started': 100}}");
    add_runs(study, 18, "{'cluster': {'tasks_started': 80}}");
    add_runs(study, 20, "{'cluster': {'tasks_started': 95}}");
    add_runs(study, 2, "{'cluster': {'tasks_started': 89}}");
    g_assert_false(passes(study, "tasks_started>-10%", 1));
    g_assert_true(passes(study, "tasks_started>-10%", 2));
    for (uint32_t variant = 1; variant <= 2; variant++)
        g_assert_true(
            comparison_judge_relative(study->comparison, study->comparison->requirements.at, variant).is_sure);
}

static void test_unfinished_seeds_break_a_relative_bound(void)
{
    g_autoptr(Study) study = study_new("load=1,2,3", 10);

    add_runs(study, 10, "{'cluster': {'makespan': 100}}");
    add_runs(study, 3, "{'cluster': {'makespan': 50}}");
    add_runs(study, 7, "{'cluster': {'makespan': null, 'tasks_waiting': 1}}");
    add_runs(study, 10, "{'outcome': 'stuck', 'cluster': {'makespan': 50}}");
    g_assert_true(passes(study, "makespan<+10%", 0));
    g_assert_false(passes(study, "makespan<+10%", 1));
    g_assert_false(passes(study, "makespan<+10%", 2));
}

/* The cluster drops as many tasks either way. */
static void test_dropping_the_bounded_work_meets_no_bound(void)
{
    g_autoptr(Study) study = study_new("load=1,2", 5);

    add_runs(study, 5,
             "{'cluster': {'wait': {'mean': 9}, 'tasks_started': 1000, 'tasks_abandoned': 10}, 'frameworks': "
             "[{'name': 'a', 'wait': {'mean': 9}, 'tasks_started': 100}]}");
    add_runs(study, 5,
             "{'cluster': {'wait': {'mean': 1}, 'tasks_started': 1000, 'tasks_abandoned': 10}, 'frameworks': "
             "[{'name': 'a', 'wait': {'mean': 1}, 'tasks_started': 90, 'tasks_abandoned': 10}]}");
    g_assert_cmpuint(judge(study, NULL, "wait.mean<10s"), ==, 1);
    g_assert_cmpuint(judge(study, NULL, "frameworks.a.wait.mean<10s"), ==, 0);
    g_assert_cmpstr(screening_get_reason(study->verdict->screening, 1), ==, "dropped_work");
}

static uint32_t readings;

static const json_t *get_counted_result(void *results, uint32_t run)
{
    readings++;
    return get_result(results, run);
}

static void test_a_verdict_reads_each_run_once(void)
{
    g_autoptr(Study) study = study_new("load=1,2,3", 10);
    const char *requirements[] = {"frameworks.a.wait.mean<+10%", NULL};

    add_runs(study, 30, "{'cluster': {'wait': {'mean': 1}}, 'frameworks': [{'name': 'a', 'wait': {'mean': 1}}]}");
    study->comparison = comparison_new(study->plan, NULL, requirements, NULL);
    readings = 0;
    comparison_set_results(study->comparison, (Results){get_counted_result, NULL, study->results});
    study->verdict = verdict_new(study->comparison);
    g_assert_cmpuint(study->verdict->best, ==, 0);
    g_assert_cmpuint(readings, ==, 30);
}

void add_verdicts_tests(void)
{
    g_test_add_func("/verdicts/dropping-the-bounded-work-meets-no-bound",
                    test_dropping_the_bounded_work_meets_no_bound);
    g_test_add_func("/verdicts/a-verdict-reads-each-run-once", test_a_verdict_reads_each_run_once);
    g_test_add_func("/verdicts/equal-variants-seldom-have-a-winner", test_equal_variants_seldom_have_a_winner);
    g_test_add_func("/verdicts/a-true-winner-is-found", test_a_true_winner_is_found);
    g_test_add_func("/verdicts/stopping-keeps-the-rates", test_stopping_keeps_the_rates);
    g_test_add_func("/verdicts/a-stopped-variant-is-compared-on-its-own-seeds",
                    test_a_stopped_variant_is_compared_on_its_own_seeds);
    g_test_add_func("/verdicts/a-lead-on-one-seed-keeps-a-variant-going",
                    test_a_lead_on_one_seed_keeps_a_variant_going);
    g_test_add_func("/verdicts/a-late-trouble-is-tried-on-every-variant",
                    test_a_late_trouble_is_tried_on_every_variant);
    g_test_add_func("/verdicts/the-first-variant-can-still-be-clearly-best",
                    test_the_first_variant_can_still_be_clearly_best);
    g_test_add_func("/verdicts/unfinished-work-never-looks-good", test_unfinished_work_never_looks_good);
    g_test_add_func("/verdicts/a-gate-tells-noise-from-a-regression", test_a_gate_tells_noise_from_a_regression);
    g_test_add_func("/verdicts/relative-bounds-at-their-edges", test_relative_bounds_at_their_edges);
    g_test_add_func("/verdicts/a-steady-fall-breaks-a-lower-bound", test_a_steady_fall_breaks_a_lower_bound);
    g_test_add_func("/verdicts/unfinished-seeds-break-a-relative-bound", test_unfinished_seeds_break_a_relative_bound);
    g_test_add_func("/verdicts/a-null-is-no-zero", test_a_null_is_no_zero);
    g_test_add_func("/verdicts/starving-a-small-framework-is-no-win", test_starving_a_small_framework_is_no_win);
    g_test_add_func("/verdicts/a-few-late-tasks-rule-nothing-out", test_a_few_late_tasks_rule_nothing_out);
    g_test_add_func("/verdicts/a-lucky-pass-is-no-clear-win", test_a_lucky_pass_is_no_clear_win);
    g_test_add_func("/verdicts/values-may-pass-in-any-pattern", test_values_may_pass_in_any_pattern);
}
