#include "compare/plan.h"

#include "base/error.h"
#include "base/words.h"
#include "run/simulation.h"
#include "trace/notes.h"
#include "trace/overrides.h"
#include "trace/policies.h"

enum { MOST_RUNS = 1000000 };

static Trace *read_trace(const Plan *plan, const Overrides *overrides, GError **error)
{
    return trace_take_document(document_new_borrowing(plan->source), overrides, error);
}

/* A varied value is applied as a --set, but a message about it must name the option that the user typed. */
static void blame_vary(GError *problem, const char *set)
{
    g_autoptr(GString) message = g_string_new(problem->message);
    g_autofree char *applied = g_strconcat("--set ", set, ":", NULL);
    g_autofree char *typed = g_strconcat("--vary ", set, ":", NULL);

    g_string_replace(message, applied, typed, 1);
    g_free(problem->message);
    problem->message = g_strdup(message->str);
}

static Trace *check_variant(const Plan *plan, PlanVariant *variant, GError **error)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *seed_text = g_strdup_printf("%" G_GUINT64_FORMAT, plan->first_seed);

    for (const char *const *set = plan->request.sets; set && *set; set++)
        g_ptr_array_add(sets, g_strdup(*set));

    guint first_varied = sets->len;
    for (uint32_t i = 0; i < plan->parameters.count; i++)
        g_ptr_array_add(sets, g_strconcat(plan->parameters.at[i].path, "=", variant->values[i], NULL));
    g_ptr_array_add(sets, NULL);

    Trace *trace = NULL;
    variant->variant = variant_new(
        plan->source, &(Overrides){variant->policy, (const char *const *)sets->pdata, seed_text}, &trace, error);
    for (guint i = first_varied; !trace && error && *error && sets->pdata[i]; i++)
        blame_vary(*error, sets->pdata[i]);
    return trace;
}

char *plan_dup_label(const Plan *plan, const PlanVariant *variant, const Parameter *skipped)
{
    bool names_policy =
        plan->policies[1] || plan->parameters.count == (skipped ? 1 : 0) || !words_equal(variant->policy, "baseline");
    GString *label = g_string_new(names_policy ? variant->policy : "");

    for (uint32_t i = 0; i < plan->parameters.count; i++)
        if (&plan->parameters.at[i] != skipped)
            g_string_append_printf(label, "%s%s=%s", label->len ? " " : "", plan->parameters.at[i].path,
                                   variant->values[i]);
    return g_string_free(label, FALSE);
}

static bool read_parameters(Plan *plan, GError **error)
{
    for (const char *const *vary = plan->request.varies; vary && *vary; vary++) {
        Parameter *parameter = vec_add(plan->parameters);

        if (!parameter_parse(parameter, *vary, error))
            return false;
        for (const Parameter *earlier = plan->parameters.at; earlier < parameter; earlier++)
            if (words_equal(earlier->path, parameter->path))
                return fail_input(error, "--vary %s: that path is varied twice; list its values in one --vary", *vary);
    }
    return true;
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

static bool read_base(Plan *plan, GError **error)
{
    g_autoptr(Trace) trace = read_trace(plan, &(Overrides){NULL, plan->request.sets, plan->request.first_seed}, error);

    if (!trace)
        return false;
    plan->name = g_strdup(trace->name);
    plan->resolved = trace_dup_resolved(trace);
    plan->first_seed = trace->seed;
    if (plan->request.policies)
        return read_named_policies(plan, error);
    plan->policies = plan->parameters.count ? split_at_top_commas("baseline") : policies_dup_names(trace->document);
    return true;
}

static void collect_names(Plan *plan, const Trace *trace)
{
    for (uint32_t i = 0; i < trace->frameworks.count; i++) {
        const FrameworkSpec *framework = &trace->frameworks.at[i];

        g_hash_table_insert(plan->frameworks, g_strdup(framework_report_name(framework)),
                            g_strdup(framework->entry.entry_name));
        for (uint32_t r = 0; r < framework->roles.count; r++)
            g_hash_table_add(plan->roles, g_strdup(framework->roles.at[r]->text));
    }
    for (uint32_t i = 0; i < trace->roles.count; i++)
        g_hash_table_add(plan->roles, g_strdup(trace->roles.at[i].path->text));
    for (uint32_t i = 0; i < trace->pool->vocabulary.name_count; i++)
        g_hash_table_add(plan->resources, g_strdup(trace->pool->vocabulary.names[i]));
}

static void find_remedies(const Plan *plan, PlanVariant *variant, Trace *trace)
{
    Yaml overrides;

    if (policy_find(&trace->reader, variant->policy, &overrides))
        YAML_EACH (entry, &overrides)
            variant->remedies |= remedies_of_path(entry->key, trace);
    variant->policy_changes_workload = remedies_change_workload(variant->remedies);
    for (uint32_t i = 0; i < plan->parameters.count; i++)
        if (variant->values[i] != plan->parameters.at[i].values[0])
            variant->remedies |= remedies_of_path(plan->parameters.at[i].path, trace);
}

static bool suits_schedulers(const Plan *plan, const Trace *trace, GError **error)
{
    if (!plan->request.schedulers)
        return true;

    g_autoptr(Simulation) trial =
        simulation_new(trace, &(SimulationOptions){.schedulers = plan->request.schedulers}, error);
    return trial != NULL;
}

static void keep_common_notes(Plan *plan, const Trace *trace)
{
    bool is_first = plan->variants.count == 1;
    g_auto(GStrv) notes =
        trace_dup_notes(trace, (NoteScope){.of_options = true, .has_programs = plan->request.schedulers != NULL});

    for (char **note = notes; is_first && *note; note++)
        g_ptr_array_add(plan->notes, g_strdup(*note));
    for (guint i = plan->notes->len; i-- > 0;)
        if (!g_strv_contains((const char *const *)notes, plan->notes->pdata[i]))
            g_ptr_array_remove_index(plan->notes, i);
}

static bool add_variant(Plan *plan, GError **error)
{
    uint32_t number = plan->variants.count;
    PlanVariant *variant = vec_add(plan->variants);

    *variant = (PlanVariant){.values = g_new0(const char *, plan->parameters.count + 1)};
    for (uint32_t i = plan->parameters.count; i-- > 0; number /= plan->parameters.at[i].count)
        variant->values[i] = plan->parameters.at[i].values[number % plan->parameters.at[i].count];
    variant->policy = plan->policies[number];
    variant->label = plan_dup_label(plan, variant, NULL);

    g_autoptr(Trace) trace = check_variant(plan, variant, error);
    if (!trace)
        return false;

    Variety variety = variety_of(trace);
    plan->variety = MIN(plan->variety, variety);
    find_remedies(plan, variant, trace);
    collect_names(plan, trace);
    keep_common_notes(plan, trace);
    return suits_schedulers(plan, trace, error);
}

static bool add_variants(Plan *plan, GError **error)
{
    double count = g_strv_length(plan->policies);

    VEC_EACH (parameter, plan->parameters)
        count *= parameter->count;
    if (count * plan->request.seeds > MOST_RUNS)
        return fail_input(error, "offersim compare: that is %.0f runs, and the limit is %s; use fewer values or seeds",
                          count * plan->request.seeds, number_grouped(MOST_RUNS).text);
    while (plan->variants.count < count)
        if (!add_variant(plan, error))
            return false;

    g_autoptr(Trace) on_last_seed = variant_new_trace(plan->variants.at->variant, plan->request.seeds - 1, error);
    return on_last_seed != NULL;
}

Plan *plan_new(const char *path, const PlanRequest *request, GError **error)
{
    g_autoptr(Plan) plan = g_new0(Plan, 1);

    plan->request = *request;
    plan->specimen = result_new_specimen();
    plan->variety = VARIETY_FULL;
    plan->frameworks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    plan->roles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    plan->resources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    plan->notes = g_ptr_array_new_with_free_func(g_free);
    plan->source = variant_load_source(path, error);
    return plan->source && read_parameters(plan, error) && read_base(plan, error) && add_variants(plan, error)
               ? g_steal_pointer(&plan)
               : NULL;
}

void plan_free(Plan *plan)
{
    VEC_EACH (variant, plan->variants) {
        g_free(variant->values);
        g_free(variant->label);
        g_clear_pointer(&variant->variant, variant_free);
    }
    VEC_EACH (parameter, plan->parameters)
        parameter_clear(parameter);
    vec_free(plan->variants);
    vec_free(plan->parameters);
    g_clear_pointer(&plan->source, document_free);
    g_strfreev(plan->policies);
    json_decref(plan->specimen);
    g_free(plan->name);
    g_free(plan->resolved);
    g_hash_table_unref(plan->frameworks);
    g_hash_table_unref(plan->roles);
    g_hash_table_unref(plan->resources);
    g_ptr_array_unref(plan->notes);
    g_free(plan);
}
