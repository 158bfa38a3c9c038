/* Policies: named sets of overrides. The trace's own come first, then those below, then one for each filter policy. */
#include "trace/policies.h"

#include "allocator/policy.h"
#include "base/error.h"
#include "base/words.h"
#include "trace/overrides.h"

static const struct {
    const char *name, *overrides;
} built_in[] = {
    {"baseline", "{}"},
    {"no-filter", "{frameworks.*.refuse: 0s, frameworks.*.refuse_idle: 0s, frameworks.*.refuse_launch: 0s,"
                  " frameworks.*.refuse_constraints: 0s, frameworks.*.refuse_busy: 0s}"},
    {"long-filter", "{frameworks.*.refuse: 120s, frameworks.*.refuse_idle: 120s, frameworks.*.refuse_launch: 120s,"
                    " frameworks.*.refuse_constraints: 120s, frameworks.*.refuse_busy: 120s,"
                    " frameworks.*.revive: true, frameworks.*.revive_while_waiting: false}"},
    {"suppress", "{frameworks.*.suppress: true}"},
    {"random-sorter", "{allocator.role_sorter: random, allocator.framework_sorter: random}"},
};

static void add_name(GPtrArray *names, const char *name)
{
    for (guint i = 0; i < names->len; i++)
        if (words_equal(names->pdata[i], name))
            return;
    g_ptr_array_add(names, g_strdup(name));
}

GStrv policies_dup_names(const Document *document)
{
    const Yaml *own = yaml_get(&document->root, "policies");
    GPtrArray *names = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++)
        add_name(names, built_in[i].name);
    for (const FilterPolicy *const *policy = filter_policies; *policy; policy++)
        add_name(names, (*policy)->name);
    if (own && own->type == NODE_MAP)
        YAML_EACH (entry, own)
            add_name(names, entry->key);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

bool policy_find(Reader *reader, const char *name, Yaml *overrides)
{
    const Yaml *own = yaml_get(&reader->document->root, "policies");
    g_autofree char *option = g_strconcat("--policy ", name, NULL);

    if (yaml_get(own, name)) {
        *overrides = *yaml_get(own, name);
        return reader_expect_map(reader, overrides, "{frameworks.web.refuse: 60s}");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++)
        if (words_equal(built_in[i].name, name))
            return document_parse_option(reader->document, option, built_in[i].overrides, overrides, reader->error);
    for (const FilterPolicy *const *policy = filter_policies; *policy; policy++) {
        g_autofree char *text = g_strdup_printf("{allocator.filter_policy: %s}", (*policy)->name);

        if (words_equal((*policy)->name, name))
            return document_parse_option(reader->document, option, text, overrides, reader->error);
    }
    g_auto(GStrv) names = policies_dup_names(reader->document);
    g_autofree char *advice = words_advise((const char *const *)names, name);
    return fail_input(reader->error, "%s: unknown policy; %s", option, advice);
}
