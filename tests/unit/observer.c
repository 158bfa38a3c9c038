/* Observations at random moments, which large runs have, against exact ones. */
#include "analysis/observer.h"
#include "analysis/measures.h"
#include "run/simulation.h"

/* Jobs come on the ticks, behind idle frameworks and a backlog. */
static const char trace_text[] =
    "duration: 1h\n"
    "allocator: {cost: none}\n"
    "agents: [{name: n, count: 2, resources: {cpus: 4}}]\n"
    "frameworks:\n"
    "  - {name: cron, jobs: [{every: 18s, tasks: 3, resources: {cpus: 1}, duration: 6s}]}\n"
    "  - {name: large, jobs: [{every: 36s, resources: {cpus: 3}, duration: 9s}]}\n"
    "  - {name: idle, count: 3}\n";

typedef struct {
    double fairness, jain, starved_part;
    bool had_probes;
} Outcome;

static Outcome outcome_with(uint64_t work_done)
{
    Document *document = document_parse("test", trace_text, strlen(trace_text), NULL);
    g_autoptr(Trace) trace = trace_take_document(document, &(Overrides){0}, NULL);
    g_autoptr(Simulation) simulation = simulation_new(trace, &(SimulationOptions){0}, NULL);
    const Measures *measures = simulation->measures;

    measures->observer->work = work_done;
    simulation_run(simulation);
    return (Outcome){measures_fairness(measures), measures_jain(measures),
                     measures_per_second(measures, time_seconds(measures->cluster.starved)),
                     measures->observer->quiet_until > 0};
}

static void test_probes_agree_with_exact_observations(void)
{
    Outcome exact = outcome_with(0);
    Outcome probed = outcome_with(UINT64_MAX);

    g_test_message("%f %f %f, and %f %f %f", exact.fairness, exact.jain, exact.starved_part, probed.fairness,
                   probed.jain, probed.starved_part);
    g_assert_false(exact.had_probes);
    g_assert_true(probed.had_probes);
    g_assert_cmpfloat(exact.starved_part, >, 0.05);
    g_assert_cmpfloat_with_epsilon(probed.fairness, exact.fairness, 0.015);
    g_assert_cmpfloat_with_epsilon(probed.jain, exact.jain, 0.015);
    g_assert_cmpfloat_with_epsilon(probed.starved_part, exact.starved_part, 0.015);
}

void add_observer_tests(void)
{
    g_test_add_func("/observer/probes-agree-with-exact-observations", test_probes_agree_with_exact_observations);
}
