/* Policies: named sets of overrides. The trace's own come first, then those below, then one for each filter policy. */
#include "trace/overrides.h"

#include "allocator/policy.h"
#include "base/error.h"
#include "base/words.h"

static const struct {
    const char *name, *overrides;
} built_in[] = {
    {"baseline", "{}"},
    {"no-filter", "{frameworks.*.refuse: 0s, frameworks.*.refuse_idle: 0s, frameworks.*.refuse_launch: 0s}"},
    {"long-filter", "{frameworks.*.refuse: 120s, frameworks.*.refuse_idle: 120s, frameworks.*.refuse_launch: 120s,"
                    " frameworks.*.revive: true}"},
    {"suppress", "{frameworks.*.suppress: true}"},
    {"random-sorter", "{allocator.role_sorter: random, allocator.framework_sorter: random}"},
};

bool policy_find(Reader *reader, const char *name, Yaml *overrides)
{
    const Yaml *own = yaml_get(&reader->document->root, "policies");
    g_autofree char *option = g_strconcat("--policy ", name, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    if (yaml_get(own, name)) {
        *overrides = *yaml_get(own, name);
        return reader_expect_map(reader, overrides, "{frameworks.web.refuse: 60s}");
    }
    if (own && own->type == NODE_MAP)
        YAML_EACH (entry, own)
            g_ptr_array_add(names, (char *)entry->key);
    for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++) {
        if (words_equal(built_in[i].name, name))
            return document_parse_option(reader->document, option, built_in[i].overrides, overrides, reader->error);
        g_ptr_array_add(names, (char *)built_in[i].name);
    }
    for (const FilterPolicy *const *policy = filter_policies; *policy; policy++) {
        g_autofree char *text = g_strdup_printf("{allocator.filter_policy: %s}", (*policy)->name);

        if (words_equal((*policy)->name, name))
            return document_parse_option(reader->document, option, text, overrides, reader->error);
        g_ptr_array_add(names, (char *)(*policy)->name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *advice = words_advise((const char *const *)names->pdata, name);
    return fail_input(reader->error, "%s: unknown policy; %s", option, advice);
}
