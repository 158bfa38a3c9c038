/* How a whole run ends. */
#include "run/simulation.h"

static RunOutcome outcome_of(const char *job, const char *more, const SimulationOptions *options)
{
    g_autofree char *text = g_strdup_printf("agents: [{name: n, resources: 'cpus:4'}]\n"
                                            "frameworks: [{name: f, jobs: [{duration: 1s, %s}]}]\n%s",
                                            job, more);
    g_autoptr(Trace) trace =
        trace_take_document(document_parse("test", text, strlen(text), NULL), &(Overrides){0}, NULL);
    g_autoptr(Simulation) simulation = simulation_new(trace, options, NULL);

    simulation_run(simulation);
    return simulation->outcome;
}

static const SimulationOptions plain;

static void test_a_job_that_will_give_up_is_not_stuck(void)
{
    g_assert_cmpint(outcome_of("resources: {cpus: 5}, give_up: 3h", "", &plain), ==, RUN_FINISHED);
    g_assert_cmpint(outcome_of("resources: {cpus: 5}", "", &plain), ==, RUN_STUCK);
}

static void test_a_launch_on_its_way_is_not_stuck(void)
{
    g_assert_cmpint(outcome_of("resources: {cpus: 4}", "master: {latency: 2h}", &plain), ==, RUN_FINISHED);
}

static bool count_down(void *left)
{
    return --*(unsigned *)left == 0;
}

static RunOutcome outcome_if_cancelled_at(unsigned question)
{
    return outcome_of("resources: {cpus: 5}", "duration: 1h",
                      &(SimulationOptions){.is_cancelled = count_down, .canceller = &question});
}

static void test_a_run_is_cancelled_only_if_the_answer_is_yes(void)
{
    g_assert_cmpint(outcome_if_cancelled_at(3), ==, RUN_CANCELLED);
    g_assert_cmpint(outcome_if_cancelled_at(UINT_MAX), ==, RUN_FINISHED);
}

void add_endings_tests(void)
{
    g_test_add_func("/endings/a-job-that-will-give-up-is-not-stuck", test_a_job_that_will_give_up_is_not_stuck);
    g_test_add_func("/endings/a-launch-on-its-way-is-not-stuck", test_a_launch_on_its_way_is_not_stuck);
    g_test_add_func("/endings/a-run-is-cancelled-only-if-the-answer-is-yes",
                    test_a_run_is_cancelled_only_if_the_answer_is_yes);
}
