#include "trace/allocator_keys.h"

#include "allocator/cost.h"
#include "base/error.h"
#include "base/words.h"
#include "trace/cluster_types.h"
#include "trace/plugin_keys.h"

#define TERM(key, help)                                                                                                \
    {                                                                                                                  \
#key, &type_time, offsetof(CostModel, key), "0s", help                                                         \
    }
const Schema cost_schema = {
    "a cost",
    sizeof(CostModel),
    (const Field[]){
        TERM(pass, "For each pass"),
        TERM(agent, "For each agent that a pass covers"),
        TERM(agent_role, "For each such agent, times the roles in the order"),
        TERM(agent_framework, "For each such agent with something free, times the mean number of active, "
                              "unsuppressed frameworks a role"),
        TERM(filter, "For each live filter on an agent with something free"),
        TERM(offer, "For each offer made"),
        TERM(call, "For each call handled"),
        TERM(expiry, "For each filter expiry handled"),
        {"scale", &type_factor, offsetof(CostModel, scale), "1",
         "Multiplies every term. Alone, it scales those of `mesos`"},
        {0},
    },
    NULL,
};

static bool read_cost(Reader *reader, const Yaml *node, const Field *field, void *out)
{
    CostModel *cost = out;
    int which;

    if (node->type != NODE_MAP) {
        if (!field_word(reader, node, field, &which))
            return false;
        *cost = which == 0 ? cost_of_mesos : (CostModel){0};
        return true;
    }
    if (!schema_read(reader, node, &cost_schema, cost))
        return false;
    if (node->count == 1 && yaml_get(node, "scale")) {
        double scale = cost->scale;

        *cost = cost_of_mesos;
        cost->scale = scale;
    }
    return true;
}

static const FieldType type_cost = {"or a mapping of terms", read_cost, WORDS("mesos", "none"), &cost_schema};
const FieldType type_mechanism = ENUMERATION("offers", "requests", "optimistic");
static const FieldType type_agent_order = ENUMERATION("random", "name");
static const FieldType type_accounting = ENUMERATION("all", "unreserved", "inconsistent");
static const FieldType type_overcommit = ENUMERATION("per-resource", "whole-agent");

/* These and the allocator's fields are filled in before main(), and change only as plugins are loaded. */
static ChoiceType choice_types[PLUGIN_SLOTS];
static Field allocator_fields[MOST_FIELDS + 1];

const Schema allocator_schema = {"allocator", sizeof(AllocatorConfig), allocator_fields, NULL};
const FieldType type_allocator = {.name = "mapping", .read = field_mapping, .schema = &allocator_schema};

#define KEY(key, member, type, fallback, help)                                                                         \
    {                                                                                                                  \
        key, &(type), offsetof(AllocatorConfig, member), fallback, help                                                \
    }
#define CHOICE(key, slot, fallback, help)                                                                              \
    {                                                                                                                  \
        key, &choice_types[slot].type, 0, fallback, help                                                               \
    }

static const Field before_settings[] = {
    KEY("allocation_interval", interval, type_interval, "1s", "From the end of one periodic pass to the next tick"),
    KEY("min_allocatable_resources", minimum, type_minimum, "cpus:0.01|mem:32", "No smaller offer is made"),
    CHOICE("role_sorter", SLOT_ROLE_SORTER, "drf", "The order of roles"),
    CHOICE("framework_sorter", SLOT_FRAMEWORK_SORTER, "drf", "The order of frameworks within a role"),
    KEY("fair_sharing_excluded_resource_names", unshared_names, type_names, NULL, "Left out of every share"),
    KEY("filter_gpu_resources", filter_gpu_resources, type_flag, "true",
        "Offer agents with GPUs only to frameworks with `gpu_resources`"),
    KEY("region", region, type_name, NULL,
        "Agents in another region are offered only to frameworks with `region_aware`"),
    KEY("agent_order", agent_order, type_agent_order, "random",
        "Mesos shuffles; `name` makes passes repeatable by hand"),
    CHOICE("filter_policy", SLOT_FILTER_POLICY, "mesos", "How long a filter lasts"),
};

static const Field after_settings[] = {
    KEY("share_accounting", share_accounting, type_accounting, "all", "How reserved resources count towards shares"),
    KEY("overcommit", overcommit, type_overcommit, "per-resource",
        "What an agent offers when it has shrunk below what is held"),
    KEY("mechanism", mechanism_type, type_mechanism, "offers", "Mesos makes offers; the other two are yardsticks"),
    KEY("one_queue", one_queue, type_flag, "false", "Under `requests`, only one framework thinks at a time"),
    KEY("cost", cost, type_cost, "mesos", "How long the allocator's work takes"),
};

static void add_field(size_t *count, Field field)
{
    if (*count == MOST_FIELDS || schema_field(&allocator_schema, field.key))
        g_error("the allocator cannot have the key '%s': it is taken, or there are too many", field.key);
    allocator_fields[(*count)++] = field;
}

static void add_settings(size_t *count, PluginSlot slot)
{
    for (unsigned index = 0; plugins_get(slot, index); index++)
        for (unsigned i = 0; i < plugin_setting_count(plugins_get(slot, index)); i++)
            add_field(count, plugin_setting_field(plugins_get(slot, index), i));
}

/* Plugins are in files of their own, so no constant expression can name their settings. */
__attribute__((constructor)) static void fill_in_fields(void)
{
    size_t count = 0;

    for (PluginSlot slot = 0; slot < PLUGIN_SLOTS; slot++)
        choice_type_init(&choice_types[slot], slot);
    for (size_t i = 0; i < G_N_ELEMENTS(before_settings); i++)
        add_field(&count, before_settings[i]);
    add_settings(&count, SLOT_ROLE_SORTER); /* both slots have the same sorters */
    add_settings(&count, SLOT_FILTER_POLICY);
    for (size_t i = 0; i < G_N_ELEMENTS(after_settings); i++)
        add_field(&count, after_settings[i]);
}

static bool check_new_keys(const Plugin *plugin, size_t count, GError **error)
{
    if (count + plugin_setting_count(plugin) > MOST_FIELDS)
        return fail_input(error, "the allocator can have at most %d keys; load fewer plugins", MOST_FIELDS);
    for (unsigned i = 0; i < plugin_setting_count(plugin); i++) {
        g_autofree char *key = plugin_dup_key(plugin, i);

        if (schema_field(&allocator_schema, key) || plugin_find_setting(plugin, key) != (int)i)
            return fail_input(error, "the key allocator.%s is taken; rename the plugin or its setting", key);
    }
    return true;
}

bool allocator_keys_add_plugin(PluginSlot slot, const Plugin *plugin, uint64_t digest, GError **error)
{
    size_t count = 0;

    while (allocator_fields[count].key)
        count++;
    if (!check_new_keys(plugin, count, error))
        return false;
    if (!plugins_add(slot, plugin, digest))
        return fail_input(error, "there can be at most %d plugins of its kind; load fewer", MOST_PLUGINS);
    for (PluginSlot each = 0; each < PLUGIN_SLOTS; each++)
        choice_type_init(&choice_types[each], each);
    for (unsigned i = 0; i < plugin_setting_count(plugin); i++)
        add_field(&count, plugin_setting_field(plugin, i));
    return true;
}
