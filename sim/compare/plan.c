#include "compare/plan.h"

#include "base/error.h"
#include "base/words.h"
#include "trace/lookup.h"
#include "trace/notes.h"
#include "trace/overrides.h"
#include "trace/policies.h"

enum { MOST_VARIANTS = 100000, MOST_RUNS = 1000000 };

char *plan_dup_label(const Plan *plan, const PlanVariant *variant, const Parameter *skipped)
{
    bool names_setup = plan->setups.count > 1 || plan->parameters.count == (skipped ? 1 : 0) ||
                       !words_equal(variant->setup->name, "baseline");
    GString *label = g_string_new(names_setup ? variant->setup->name : "");

    for (uint32_t i = 0; i < plan->parameters.count; i++)
        if (&plan->parameters.at[i] != skipped)
            g_string_append_printf(label, "%s%s=%s", label->len ? " " : "", plan->parameters.at[i].path,
                                   variant->values[i]);
    return g_string_free(label, FALSE);
}

static bool read_named_policies(Plan *plan, GError **error)
{
    g_autofree char *list = g_strjoinv(",", (char **)plan->request.policies);

    plan->policies = split_at_top_commas(list);
    for (char **policy = plan->policies; *policy; policy++)
        if (!**policy || words_find((const char *const *)policy + 1, *policy) >= 0)
            return fail_input(error, "--policy %s: name each policy once, as in mesos,adaptive", list);
    return true;
}

/* With no passes to pace it, such a backlog launches many times as often, or for ever at one instant. */
static bool has_hasty_backlog(const Trace *trace)
{
    SPECS_EACH (FrameworkSpec, framework, trace->frameworks)
        for (uint32_t i = 0; framework->entry.copy == 1 && i < framework->jobs.count; i++)
            if (framework->jobs.at[i].backlog &&
                10 * distribution_mean(&framework->jobs.at[i].duration) < (double)trace->allocator.interval)
                return true;
    return false;
}

/* A yardstick that nobody asked for must not fail the comparison, or be most of its cost. A scheduler of the user's own
 * needs offers, and under `optimistic` all that wait try for each room. */
static bool suits_default(const Plan *plan, const Trace *trace, const char *policy)
{
    enum { MOST_OPTIMISTS = 100 };
    bool is_optimistic = g_str_equal(policy, "optimistic");

    if (!is_optimistic && !g_str_equal(policy, "requests"))
        return true;
    return !plan->request.schedulers && !has_hasty_backlog(trace) &&
           !(is_optimistic && trace->frameworks.count > MOST_OPTIMISTS);
}

static void drop_unsuitable(Plan *plan, const Trace *trace)
{
    char **kept = plan->policies;

    for (char **policy = plan->policies; *policy; policy++)
        if (suits_default(plan, trace, *policy))
            *kept++ = *policy;
        else
            g_free(*policy);
    *kept = NULL;
}

static bool choose_policies(Plan *plan, const Trace *trace, GError **error)
{
    const PlanRequest *request = &plan->request;
    bool has_other_question = request->varies || request->traces[1] || request->tried_schedulers || request->is_gate;

    if (request->policies)
        return read_named_policies(plan, error);
    plan->policies = has_other_question ? split_at_top_commas("baseline") : policies_dup_names(trace->document);
    drop_unsuitable(plan, trace);
    return true;
}

/* Whether all that the policy sets has that value in @trace anyway. */
static bool changes_nothing(const char *policy, Trace *trace)
{
    Reader quiet = trace->reader;
    Yaml overrides;

    quiet.error = NULL;
    if (!policy_find(&quiet, policy, &overrides))
        return false;
    YAML_EACH (entry, &overrides) {
        g_autofree char *present = entry->type == NODE_TEXT ? path_dup_value(trace, entry->key) : NULL;

        if (g_strcmp0(present, entry->text) != 0 || !present)
            return false;
    }
    return true;
}

/* Where values are varied, a default may follow them although a policy's value would not. */
static void find_idle_policies(Plan *plan, Trace *trace)
{
    g_autoptr(GStrvBuilder) idle = g_strv_builder_new();

    for (char **policy = plan->policies; *policy && plan->parameters.count == 0; policy++)
        if (changes_nothing(*policy, trace))
            g_strv_builder_add(idle, *policy);
    plan->idle_policies = g_strv_builder_end(idle);
}

/* @present is by parameter: the value that all traces so far have, or NULL. */
static bool read_source(Plan *plan, const char *path, char **present, GError **error)
{
    Document *source = variant_load_source(path, error);

    if (!source)
        return false;
    *vec_add(plan->sources) = source;

    bool is_first = plan->sources.count == 1;
    g_autoptr(Trace) trace = trace_take_document(
        document_new_borrowing(source), &(Overrides){NULL, plan->request.sets, plan->request.first_seed}, error);
    if (!trace)
        return false;
    for (uint32_t i = 0; i < plan->parameters.count; i++) {
        g_autofree char *value = path_dup_value(trace, plan->parameters.at[i].path);

        if (is_first)
            present[i] = g_steal_pointer(&value);
        else if (g_strcmp0(present[i], value) != 0)
            g_clear_pointer(&present[i], g_free);
    }
    if (!is_first)
        return true;
    plan->name = g_strdup(trace->name);
    plan->resolved = trace_dup_resolved(trace);
    plan->first_seed = trace->seed;
    if (!choose_policies(plan, trace, error))
        return false;
    find_idle_policies(plan, trace);
    return true;
}

static bool read_sources(Plan *plan, GError **error)
{
    g_autofree char **present = g_new0(char *, plan->parameters.count + 1);
    bool are_read = true;

    for (const char *const *path = plan->request.traces; *path && are_read; path++)
        are_read = read_source(plan, *path, present, error);
    for (uint32_t i = 0; i < plan->parameters.count; i++) {
        parameter_include_present(&plan->parameters.at[i], present[i]);
        g_free(present[i]);
    }
    return are_read;
}

static bool is_setup_name(const Plan *plan, const char *name)
{
    VEC_EACH (setup, plan->setups)
        if (g_str_equal(setup->name, name))
            return true;
    return false;
}

static void add_setup(Plan *plan, Setup setup)
{
    const PlanRequest *request = &plan->request;
    GString *name = g_string_new(NULL);

    if (request->traces[1]) {
        g_autofree char *path = g_filename_display_name(request->traces[setup.trace]);

        g_string_append(name, path);
    }
    if (plan->policies[1] || !words_equal(setup.policy, "baseline") || (!name->len && !request->tried_schedulers))
        g_string_append_printf(name, "%s%s", name->len ? " " : "", setup.policy);
    if (request->tried_schedulers)
        g_string_append_printf(name, "%s%s", name->len ? " " : "", setup.scheduler ? setup.scheduler : "built-in");

    size_t length = name->len;
    for (unsigned copy = 2; is_setup_name(plan, name->str); copy++)
        g_string_append_printf(g_string_truncate(name, length), " (%u)", copy);
    setup.name = g_string_free(name, FALSE);
    *vec_add(plan->setups) = setup;
}

static void add_setups(Plan *plan)
{
    for (uint32_t trace = 0; trace < plan->sources.count; trace++)
        for (char **policy = plan->policies; *policy; policy++) {
            add_setup(plan, (Setup){trace, *policy, NULL, NULL});
            for (const char *const *tried = plan->request.tried_schedulers; tried && *tried; tried++)
                add_setup(plan, (Setup){trace, *policy, *tried, NULL});
        }
}

static void find_remedies(const Plan *plan, PlanVariant *variant, Trace *trace)
{
    const Setup *setup = variant->setup;
    Yaml overrides;

    if (policy_find(&trace->reader, setup->policy, &overrides))
        YAML_EACH (entry, &overrides)
            variant->remedies |= remedies_of_path(entry->key, trace);
    variant->policy_changes_workload = remedies_change_workload(variant->remedies);
    for (uint32_t i = 0; i < plan->parameters.count; i++)
        if (variant->values[i] != plan->parameters.at[i].values[0])
            variant->remedies |= remedies_of_path(plan->parameters.at[i].path, trace);
    if (setup->trace > 0)
        variant->remedies |= remedies_of_difference(plan->sources.at[0], plan->sources.at[setup->trace], trace);
    if (setup->scheduler)
        variant->remedies |= remedies_of_scheduler();
}

static void keep_common_notes(Plan *plan, const Trace *trace)
{
    bool has_programs = plan->request.schedulers || plan->request.tried_schedulers;
    g_auto(GStrv) notes = trace_dup_notes(trace, (NoteScope){.of_options = true, .has_programs = has_programs});

    if (!plan->notes) {
        plan->notes = g_ptr_array_new_with_free_func(g_free);
        for (char **note = notes; *note; note++)
            g_ptr_array_add(plan->notes, g_strdup(*note));
    }
    for (guint i = plan->notes->len; i-- > 0;)
        if (!g_strv_contains((const char *const *)notes, plan->notes->pdata[i]))
            g_ptr_array_remove_index(plan->notes, i);
}

static GStrv dup_backlogs(const Trace *trace)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    SPECS_EACH (FrameworkSpec, framework, trace->frameworks) {
        bool has_backlog = false;

        for (uint32_t i = 0; framework->entry.copy == 1 && i < framework->jobs.count; i++)
            has_backlog |= framework->jobs.at[i].backlog > 0;
        if (has_backlog)
            g_strv_builder_add(names, framework->entry.entry_name);
    }
    return g_strv_builder_end(names);
}

static bool add_variant(Plan *plan, GError **error)
{
    uint32_t number = plan->variants.count;
    PlanVariant *variant = vec_add(plan->variants);
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, plan->first_seed);
    g_autoptr(Trace) trace = NULL;

    *variant = (PlanVariant){.values = g_new0(const char *, plan->parameters.count + 1)};
    for (uint32_t i = plan->parameters.count; i-- > 0; number /= plan->parameters.at[i].count)
        variant->values[i] = plan->parameters.at[i].values[number % plan->parameters.at[i].count];

    const Setup *setup = variant->setup = &plan->setups.at[number];
    bool is_idle = setup->trace == 0 && g_strv_contains((const char *const *)plan->idle_policies, setup->policy);
    variant->label = plan_dup_label(plan, variant, NULL);
    variant->variant =
        parameters_new_variant(&plan->parameters, variant->values, plan->sources.at[setup->trace],
                               &(Overrides){is_idle ? NULL : setup->policy, plan->request.sets, seed}, &trace, error);
    if (!variant->variant)
        return false;
    if (setup->scheduler)
        variant_add_scheduler(variant->variant, setup->scheduler);

    Variety variety = variety_of(trace);
    plan->variety = MIN(plan->variety, variety);
    variant->mechanism = trace->allocator.mechanism_type;
    variant->backlogs = dup_backlogs(trace);
    find_remedies(plan, variant, trace);
    catalog_add(plan->catalog, trace);
    if (!g_strv_contains(variant->values, VALUE_UNCHANGED))
        keep_common_notes(plan, trace);
    return variant_check_schedulers(variant->variant, trace, plan->request.schedulers, error);
}

static bool add_variants(Plan *plan, GError **error)
{
    add_setups(plan);

    double count = plan->setups.count;
    VEC_EACH (parameter, plan->parameters)
        count *= parameter->count;
    if (count > MOST_VARIANTS)
        return fail_input(error, "offersim compare: that is %.0f variants, and the limit is %s; use fewer values",
                          count, number_grouped(MOST_VARIANTS).text);
    if (count * plan->request.seeds > MOST_RUNS)
        return fail_input(error, "offersim compare: that is %.0f runs, and the limit is %s; use fewer values or seeds",
                          count * plan->request.seeds, number_grouped(MOST_RUNS).text);
    while (plan->variants.count < count)
        if (!add_variant(plan, error))
            return false;
    plan->seed_counts = g_new(uint32_t, plan->variants.count);
    plan_set_seeds(plan, plan->request.seeds);

    g_autoptr(Trace) on_last_seed = variant_new_trace(plan->variants.at->variant, plan->request.seeds - 1, error);
    return on_last_seed != NULL;
}

Plan *plan_new(const PlanRequest *request, GError **error)
{
    g_autoptr(Plan) plan = g_new0(Plan, 1);

    plan->request = *request;
    plan->catalog = catalog_new();
    plan->variety = VARIETY_FULL;
    if (!parameters_parse(&plan->parameters, request->varies, error) || !read_sources(plan, error) ||
        !add_variants(plan, error))
        return NULL;
    if (!plan->notes)
        plan->notes = g_ptr_array_new();
    return g_steal_pointer(&plan);
}

void plan_set_seeds(Plan *plan, uint32_t seeds)
{
    plan->request.seeds = seeds;
    for (uint32_t variant = 0; variant < plan->variants.count; variant++)
        plan->seed_counts[variant] = seeds;
}

bool plan_has_stopped(const Plan *plan)
{
    for (uint32_t variant = 0; variant < plan->variants.count; variant++)
        if (plan_is_stopped(plan, variant))
            return true;
    return false;
}

void plan_free(Plan *plan)
{
    VEC_EACH (variant, plan->variants) {
        g_free(variant->values);
        g_free(variant->label);
        g_strfreev(variant->backlogs);
        g_clear_pointer(&variant->variant, variant_free);
    }
    VEC_EACH (setup, plan->setups)
        g_free(setup->name);
    VEC_EACH (source, plan->sources)
        document_free(*source);
    vec_free(plan->variants);
    vec_free(plan->setups);
    vec_free(plan->sources);
    parameters_clear(&plan->parameters);
    g_strfreev(plan->policies);
    g_strfreev(plan->idle_policies);
    catalog_free(plan->catalog);
    g_free(plan->seed_counts);
    g_free(plan->name);
    g_free(plan->resolved);
    g_clear_pointer(&plan->notes, g_ptr_array_unref);
    g_free(plan);
}
