/* The master's allocation flags, and the weights and quota of its roles. */
#include "import/dump.h"

/* A flag that the dump has becomes a key of the trace. */
static void append_flag(GString *out, const json_t *flags, const char *flag, const char *key)
{
    g_autofree char *value = g_strdup(dump_text(flags, flag));

    /* A set is printed as "{ gpus, disk }". */
    if (!*g_strstrip(g_strdelimit(value, "{}", ' ')))
        return;
    g_string_append_printf(out, "  %s: ", key);
    if (strspn(value, "abcdefghijklmnopqrstuvwxyz0123456789.") == strlen(value))
        g_string_append(out, value);
    else
        trace_append_text(out, value);
    g_string_append_c(out, '\n');
}

static void append_section(GString *out, const char *key, const GString *body)
{
    if (body->len > 0)
        g_string_append_printf(out, "%s:\n%s", key, body->str);
}

static void append_flags(const Dump *dump, const json_t *flags)
{
    static const char *const same_names[] = {"allocation_interval", "framework_sorter", "filter_gpu_resources",
                                             "min_allocatable_resources", "fair_sharing_excluded_resource_names"};
    g_autoptr(GString) allocator = g_string_new(NULL);
    g_autoptr(GString) master = g_string_new(NULL);
    const char *module = dump_text(flags, "allocator");

    for (size_t i = 0; i < G_N_ELEMENTS(same_names); i++)
        append_flag(allocator, flags, same_names[i], same_names[i]);
    append_flag(allocator, flags, *dump_text(flags, "role_sorter") ? "role_sorter" : "user_sorter", "role_sorter");
    if (dump_region(dump->state)) {
        trace_append_text(g_string_append(allocator, "  region: "),
                          workload_name(dump->workload, dump_region(dump->state)));
        g_string_append_c(allocator, '\n');
    }
    append_flag(master, flags, "offer_timeout", "offer_timeout");
    append_section(dump->workload->settings, "allocator", allocator);
    append_section(dump->workload->settings, "master", master);
    if (!flags)
        workload_note(dump->workload, "Assumed Mesos's default flags, as the dump has none.");
    if (*module && g_ascii_strncasecmp(module, "hierarchical", strlen("hierarchical")) != 0)
        workload_note(dump->workload, "Assumed Mesos's own allocator in place of the module %s.", module);
}

/* A limit of 0 is a limit, where a guarantee of 0 is only a summary's filler. */
static void append_bounds(const Dump *dump, GString *out, const char *key, json_t *amounts, bool keeps_zeros)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *name;
    json_t *value;

    json_object_foreach(amounts, name, value)
    {
        char number[G_ASCII_DTOSTR_BUF_SIZE];

        if (dump_number(value) <= 0 && !keeps_zeros)
            continue;
        if (dump->names & vocabulary_find_name(&dump->pool->vocabulary, name))
            g_string_append_printf(text, "%s%s:%s", text->len ? ";" : "", name,
                                   g_ascii_formatd(number, sizeof number, "%.15g", dump_number(value)));
        else
            workload_tally(dump->workload, "Skipped # quota(s) on a resource that no agent has", 0);
    }
    if (text->len > 0) {
        g_string_append_printf(out, ", %s: ", key);
        trace_append_text(out, text->str);
    }
}

static void append_role(const Dump *dump, GString *out, const char *name, double weight, const json_t *quota)
{
    g_autoptr(GString) keys = g_string_new(NULL);
    json_t *guarantee = json_object_get(quota, "guarantee");
    json_t *limit = json_object_get(quota, "limit");
    char number[G_ASCII_DTOSTR_BUF_SIZE];

    if (weight > 0 && weight != 1)
        g_string_append_printf(keys, ", weight: %s", g_ascii_formatd(number, sizeof number, "%.15g", weight));

    size_t before_quota = keys->len;
    append_bounds(dump, keys, "guarantees", guarantee, false);
    /* Before there were limits, a guarantee was one too. */
    append_bounds(dump, keys, "limits", limit ? limit : guarantee, limit);
    if (keys->len > before_quota && strchr(name, '/')) {
        g_string_truncate(keys, before_quota);
        workload_tally(dump->workload, "Skipped the quota of # role(s) below the top level", 0);
    }
    if (keys->len > 0) {
        trace_append_text(g_string_append(out, "  - {name: "), workload_role(dump->workload, name));
        g_string_append_printf(out, "%s}\n", keys->str);
    }
}

/* The flag reads "dev=2,prod=3". */
static void append_weights_flag(const Dump *dump, GString *out, const char *flag)
{
    g_auto(GStrv) pairs = g_strsplit(flag, ",", -1);

    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        double weight;

        if (g_strv_length(parts) == 2 && number_parse(g_strstrip(parts[1]), &weight))
            append_role(dump, out, g_strstrip(parts[0]), weight, NULL);
        else
            workload_tally(dump->workload, "Skipped # part(s) of the weights flag that are not ROLE=WEIGHT", 0);
    }
}

void dump_add_settings(const Dump *dump)
{
    const json_t *flags = json_object_get(dump->state, "flags");
    const json_t *roles = json_object_get(dump->roles, "roles");
    g_autoptr(GString) entries = g_string_new(NULL);

    append_flags(dump, flags);
    for (size_t i = 0; i < json_array_size(roles); i++) {
        const json_t *role = json_array_get(roles, i);

        workload_tally(dump->workload, "Read the weight and quota of # role(s)", 0);
        append_role(dump, entries, dump_text(role, "name"), dump_number(json_object_get(role, "weight")),
                    json_object_get(role, "quota"));
    }
    if (!roles) {
        append_weights_flag(dump, entries, dump_text(flags, "weights"));
        workload_note(dump->workload, "Assumed no quota, and only the flags' weights; a dump of /roles gives both.");
    }
    append_section(dump->workload->settings, "roles", entries);
}
