#include "compare/variant.h"

#include "report/folder.h"
#include "run/simulation.h"

Document *variant_load_source(const char *path, GError **error)
{
    g_autofree char *inside = g_build_filename(path, TRACE_FILE, NULL);
    bool is_folder = *path && !g_str_equal(path, "-") && g_file_test(inside, G_FILE_TEST_EXISTS);

    return document_load(is_folder ? inside : path, error);
}

char *trace_dup_resolved(const Trace *trace)
{
    GString *text = g_string_new(NULL);

    yaml_append_text(text, &trace->document->root, false);
    return g_string_free(text, FALSE);
}

Variant *variant_new(const Document *source, const Overrides *overrides, Trace **checked, GError **error)
{
    g_autoptr(Trace) trace = trace_take_document(document_new_borrowing(source), overrides, error);

    if (!trace)
        return NULL;

    g_autofree char *resolved = trace_dup_resolved(trace);
    Variant *variant = g_new(Variant, 1);
    *variant = (Variant){source,
                         g_strdup(overrides->policy),
                         overrides->sets ? g_strdupv((char **)overrides->sets) : g_new0(char *, 1),
                         trace->seed,
                         g_compute_checksum_for_string(G_CHECKSUM_SHA256, resolved, -1),
                         NULL};
    if (checked)
        *checked = g_steal_pointer(&trace);
    return variant;
}

static ShortText seed_text(const Variant *variant, uint32_t seed)
{
    ShortText text;

    g_snprintf(text.text, sizeof text.text, "%" G_GUINT64_FORMAT, variant->first_seed + seed);
    return text;
}

Variant *variant_new_changed(const Variant *base, const char *const *sets, Trace **checked, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    ShortText seed = seed_text(base, 0);

    for (char **set = base->sets; *set; set++)
        g_strv_builder_add(builder, *set);
    for (; *sets; sets++)
        g_strv_builder_add(builder, *sets);

    g_auto(GStrv) all = g_strv_builder_end(builder);
    return variant_new(base->source, &(Overrides){base->policy, (const char *const *)all, seed.text}, checked, error);
}

void variant_free(Variant *variant)
{
    g_free(variant->policy);
    g_strfreev(variant->sets);
    g_free(variant->digest);
    g_free(variant);
}

void variant_add_scheduler(Variant *variant, const char *scheduler)
{
    g_autofree char *facts = g_strconcat(variant->digest, " ", scheduler, NULL);

    g_assert(!variant->scheduler);
    variant->scheduler = scheduler;
    g_free(variant->digest);
    variant->digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, facts, -1);
}

const char **variant_dup_schedulers(const Variant *variant, const char *const *common)
{
    guint count = common ? g_strv_length((char **)common) : 0;
    const char **all = g_new0(const char *, count + 2);

    for (guint i = 0; i < count; i++)
        all[i] = common[i];
    all[count] = variant->scheduler;
    return all;
}

bool variant_check_schedulers(const Variant *variant, const Trace *trace, const char *const *common, GError **error)
{
    g_autofree const char **all = variant_dup_schedulers(variant, common);
    g_autoptr(Simulation) trial = *all ? simulation_new(trace, &(SimulationOptions){.schedulers = all}, error) : NULL;

    return !*all || trial;
}

Trace *variant_new_trace(const Variant *variant, uint32_t seed, GError **error)
{
    ShortText number = seed_text(variant, seed);

    return trace_take_document(document_new_borrowing(variant->source),
                               &(Overrides){variant->policy, (const char *const *)variant->sets, number.text}, error);
}
