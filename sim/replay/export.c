/* A run's allocator calls as a script. The calls between two passes, or two instants, make one `together`. */
#include "replay/replay.h"

#include "base/error.h"
#include "base/quote.h"
#include "resources/text.h"
#include "trace/allocator_keys.h"
#include "trace/cluster_types.h"

typedef struct {
    Recording *recording;
    FILE *out;
    GString *text;
    SimTime now, first_tick; /* of the script; its ticks are whole intervals after the latter */
    VEC(Event) group;
    VEC(bool) has_agent, has_framework; /* in the allocator */
    bool is_paused;                     /* likewise */
    const char *obstacle;               /* to a script that makes the same offers */
} Export;

static void add_text(GString *text, const char *key, const char *value)
{
    g_string_append_printf(text, "%s%s: ", text->str[text->len - 1] == '{' ? "" : ", ", key);
    append_quoted(text, value);
}

static void add_time(GString *text, const char *key, SimTime time)
{
    g_string_append_printf(text, ", %s: %ss", key, time_exact(MIN(time, 365 * TIME_DAY)).text);
}

static void add_bounds(const Export *export, const char *key, const Bounds *bounds)
{
    g_autoptr(GString) text = g_string_new(NULL);

    bounds_append(text, export->recording->pool, bounds);
    if (bounds->names)
        add_text(export->text, key, text->str);
}

static void add_place(const Export *export, const Event *call, bool with_agent)
{
    if (call->framework != NO_ID)
        add_text(export->text, "framework", recording_framework(export->recording, call->framework)->name);
    if (call->role)
        add_text(export->text, "role", call->role->text);
    if (with_agent)
        add_text(export->text, "agent", recording_agent_name(export->recording, call->agent));
    if (call->resources)
        add_text(export->text, "resources", resources_get_text(export->recording->pool, call->resources));
}

static void add_agent(const Export *export, const Event *call)
{
    const AgentInfo *info = call->agent_info;

    if (call->resources)
        add_text(export->text, "resources", resources_get_text(export->recording->pool, call->resources));
    if (info->region && call->detail == CALL_ADD_AGENT)
        add_text(export->text, "region", info->region);
    if (!info->attributes && call->detail == CALL_ADD_AGENT)
        return;
    g_string_append(export->text, ", attributes: {");
    for (uint32_t i = 0; info->attributes && i < info->attributes->count; i++) {
        append_quoted(g_string_append(export->text, i ? ", " : ""), info->attributes->at[i].name);
        append_quoted(g_string_append(export->text, ": "), info->attributes->at[i].value);
    }
    g_string_append_c(export->text, '}');
}

static void add_constraints(GString *text, const Constraints *constraints)
{
    static const char *const keys[][2] = {{"exists", "exists"}, {"equals", "not_equals"}, {"matches", "not_matches"}};

    VEC_EACH (constraint, constraints->all) {
        g_string_append(text, constraint == constraints->all.at ? "[[{" : constraint->starts_group ? "], [{" : ", {");
        add_text(text, "attribute", constraint->attribute);
        if (constraint->test == TEST_EXISTS)
            g_string_append_printf(text, ", exists: %s", constraint->negated ? "false" : "true");
        else
            add_text(text, keys[constraint->test][constraint->negated], constraint->operand);
        g_string_append_c(text, '}');
    }
    g_string_append(text, "]]");
}

typedef enum { OF_ROLES, OF_SUPPRESSED, OF_MINIMUMS, OF_CONSTRAINTS, ASPECTS } Aspect;

static void add_aspect(const Export *export, const FrameworkInfo *info, Aspect aspect)
{
    static const char *const openings[ASPECTS] = {", roles: [", ", suppressed_roles: [",
                                                  ", min_allocatable_resources: {", ", constraints: {"};
    GString *text = export->text;
    size_t before = text->len;

    for (const Subscription *each = info->subscriptions; each < info->subscriptions + info->subscription_count;
         each++) {
        const bool applies[ASPECTS] = {true, each->suppressed, each->minimum != NULL, each->constraints != NULL};
        g_autoptr(GString) minimum = g_string_new(NULL);

        if (!applies[aspect])
            continue;
        append_quoted(g_string_append(text, text->len == before ? openings[aspect] : ", "), each->role->text);
        if (aspect == OF_CONSTRAINTS && each->constraints)
            add_constraints(g_string_append(text, ": "), each->constraints);
        if (aspect == OF_MINIMUMS) {
            minimum_append(minimum, export->recording->pool, each->minimum);
            append_quoted(g_string_append(text, ": "), minimum->str);
        }
    }
    if (text->len > before)
        g_string_append_c(text, aspect < OF_MINIMUMS ? ']' : '}');
}

static void add_framework(const Export *export, const FrameworkInfo *info)
{
    for (Aspect aspect = 0; aspect < ASPECTS; aspect++)
        add_aspect(export, info, aspect);
    NAMES_EACH (bit, info->capabilities)
        g_string_append_printf(export->text, "%s%s",
                               info->capabilities & (NAME_BIT(bit) - 1) ? ", " : ", capabilities: [",
                               type_capabilities.words[bit]);
    g_string_append(export->text, info->capabilities ? "]" : "");
}

static void add_arguments(const Export *export, const Event *call)
{
    GString *text = export->text;
    CallType type = call->detail;

    if (type >= CALL_ADD_AGENT && type <= CALL_STOP_MAINTENANCE) {
        add_text(text, "name", recording_agent_name(export->recording, call->agent));
    } else if (type >= CALL_ADD_FRAMEWORK && type <= CALL_DEACTIVATE_FRAMEWORK) {
        add_text(text, "name", recording_framework(export->recording, call->framework)->name);
    } else if (type == CALL_SUPPRESS || type == CALL_REVIVE) {
        add_text(text, "framework", recording_framework(export->recording, call->framework)->name);
        if (call->role)
            append_quoted(g_string_append(text, ", roles: ["), call->role->text);
        g_string_append(text, call->role ? "]" : "");
    } else {
        add_place(export, call, call->agent != NO_ID);
    }

    if (type == CALL_DECLINE || type == CALL_ANSWER_INVERSE_OFFER) {
        add_time(text, "refuse", call->length);
    } else if (type == CALL_SET_WEIGHT) {
        g_string_append_printf(text, ", weight: %.17g", call->weight);
    } else if (event_attachment(call) == HAS_QUOTA) {
        add_bounds(export, "guarantees", &call->quota->guarantees);
        add_bounds(export, "limits", &call->quota->limits);
    } else if (event_attachment(call) == HAS_AGENT_INFO) {
        add_agent(export, call);
    } else if (event_attachment(call) == HAS_FRAMEWORK_INFO) {
        add_framework(export, call->framework_info);
    }
}

static void add_step(const Export *export, const Event *call, const GPtrArray *used)
{
    g_string_append_printf(export->text, "      - %s: {",
                           call->detail == CALL_CONVERT ? conversion_names[call->job] : call_names[call->detail]);
    add_arguments(export, call);
    for (guint i = 0; used && i < used->len; i++) {
        g_string_append(export->text, i ? ", {" : ", used: [{");
        add_place(export, used->pdata[i], false);
        g_string_append(export->text, i + 1 < used->len ? "}" : "}]");
    }
    g_string_append(export->text, "}\n");
}

/* A script gives running tasks as part of their agent, so where there are any, the frameworks must come first. */
static void write_group(Export *export)
{
    g_autoptr(GHashTable) used = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);

    if (export->group.count == 0)
        return;
    VEC_EACH (call, export->group)
        if (call->detail == CALL_ADD_USED) {
            if (!g_hash_table_contains(used, GUINT_TO_POINTER(call->agent)))
                g_hash_table_insert(used, GUINT_TO_POINTER(call->agent), g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(used, GUINT_TO_POINTER(call->agent)), call);
        }

    bool reorders = g_hash_table_size(used) > 0;
    g_string_append(export->text, "  - together:\n");
    VEC_EACH (call, export->group)
        if (reorders && call->detail == CALL_ADD_FRAMEWORK)
            add_step(export, call, NULL);
    VEC_EACH (call, export->group)
        if (call->detail != CALL_ADD_USED && !(reorders && call->detail == CALL_ADD_FRAMEWORK))
            add_step(export, call,
                     call->detail == CALL_ADD_AGENT ? g_hash_table_lookup(used, GUINT_TO_POINTER(call->agent)) : NULL);
    export->group.count = 0;
}

static void write_out(Export *export)
{
    write_group(export);
    fputs(export->text->str, export->out);
    g_string_truncate(export->text, 0);
}

static void advance(Export *export, SimTime time)
{
    if (time == export->now)
        return;
    write_out(export);
    g_string_append_printf(export->text, "  - advance: %ss\n", time_exact(time - export->now).text);
    export->now = time;
}

static void add_call(Export *export, const Event *call)
{
    if (call->detail == CALL_ADD_AGENT || call->detail == CALL_REMOVE_AGENT) {
        vec_cover(export->has_agent, call->agent);
        export->has_agent.at[call->agent] = call->detail == CALL_ADD_AGENT;
    } else if (call->detail == CALL_ADD_FRAMEWORK || call->detail == CALL_REMOVE_FRAMEWORK) {
        vec_cover(export->has_framework, call->framework);
        export->has_framework.at[call->framework] = call->detail == CALL_ADD_FRAMEWORK;
    }
    *vec_add(export->group) = *call;
    if (call->detail == CALL_PAUSE || call->detail == CALL_RESUME) {
        export->is_paused = call->detail == CALL_PAUSE;
        write_out(export); /* so that no framework is moved ahead of it */
    }
}

/* A new master has a new allocator. The script's one is emptied instead. */
static void empty_allocator(Export *export)
{
    for (AgentId id = 0; id < export->has_agent.count; id++)
        if (export->has_agent.at[id])
            add_call(export,
                     &(Event){.type = EVENT_CALL, .detail = CALL_REMOVE_AGENT, .framework = NO_ID, .agent = id});
    for (FrameworkId id = 0; id < export->has_framework.count; id++)
        if (export->has_framework.at[id])
            add_call(export,
                     &(Event){.type = EVENT_CALL, .detail = CALL_REMOVE_FRAMEWORK, .framework = id, .agent = NO_ID});
    if (export->is_paused)
        add_call(export, &(Event){.type = EVENT_CALL, .detail = CALL_RESUME, .framework = NO_ID, .agent = NO_ID});
    write_out(export);
}

/* `adaptive` goes by the numbers of agents, and keeps what it has learnt until there is a new master. A script numbers
 * agents as they come, and has one master. */
static const char *obstacle_in(const Export *export, const Event *event)
{
    if (strcmp(export->recording->facts.allocator.filter_policy->name, "adaptive") != 0)
        return NULL;
    if (event->type == EVENT_CALL && event->detail == CALL_ADD_AGENT && event->agent > export->has_agent.count)
        return "agents do not start in the order in which they are listed";
    return event->type == EVENT_MASTER_RECOVERED ? "the master fails over" : NULL;
}

static void see(void *object, const Event *event)
{
    Export *export = object;

    export->obstacle = obstacle_in(export, event);
    if (export->obstacle) {
        export->recording->stop = true;
    } else if (event->type == EVENT_PASS) {
        write_out(export);
    } else if (event->type == EVENT_CALL) {
        advance(export, event->time);
        add_call(export, event);
    } else if (event->type == EVENT_END || event->type == EVENT_MASTER_FAILED ||
               event->type == EVENT_MASTER_RECOVERED) {
        advance(export, event->time);
        if (event->type == EVENT_MASTER_FAILED)
            empty_allocator(export);
        if (event->type == EVENT_MASTER_RECOVERED &&
            (event->time - export->first_tick) % export->recording->facts.allocator.interval != 0) {
            g_string_append(export->text, "  - restart_ticks: {}\n");
            export->first_tick = event->time;
        }
    }
}

static void mark(void *object)
{
    VEC_EACH (call, ((Export *)object)->group)
        resources_mark(call->resources);
}

/* Only what differs from Mesos's defaults, so that a driver of the real allocator has no key to refuse. */
static void add_settings(const Export *export)
{
    const AllocatorConfig *config = &export->recording->facts.allocator;
    const Schema *schema = type_allocator.schema;
    GString *text = export->text;
    g_autoptr(GString) minimum = g_string_new(NULL);

    minimum_append(minimum, export->recording->pool, config->minimum);

    const char *const settings[][2] = {
        {"min_allocatable_resources", minimum->str},
        {"region", config->region},
        {"filter_policy", config->policy->name},
        {"share_accounting", schema_field(schema, "share_accounting")->type->words[config->share_accounting]},
        {"overcommit", schema_field(schema, "overcommit")->type->words[config->overcommit]},
    };
    g_string_append_printf(text, "allocator: {agent_order: name, allocation_interval: %ss",
                           time_exact(config->interval).text);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (g_strcmp0(settings[i][1], schema_field(schema, settings[i][0])->fallback) != 0)
            add_text(text, settings[i][0], settings[i][1]);
    if (strcmp(config->policy->name, "mesos") != 0)
        add_time(text, "backoff_max", config->backoff_max);
    g_string_append(text, config->filter_gpu_resources ? "" : ", filter_gpu_resources: false");
    NAMES_EACH (name, config->unshared_names)
        append_quoted(g_string_append(text, config->unshared_names & (NAME_BIT(name) - 1)
                                                ? ", "
                                                : ", fair_sharing_excluded_resource_names: ["),
                      export->recording->pool->vocabulary.names[name]);
    g_string_append(text, config->unshared_names ? "]}\nsteps:\n" : "}\nsteps:\n");
}

bool replay_export(Recording *recording, FILE *out, GError **error)
{
    const AllocatorConfig *config = &recording->facts.allocator;
    g_autoptr(GString) text = g_string_new(NULL);
    Export export = {.recording = recording, .out = out, .text = text};

    if (config->cost.scale > 0 || config->agent_order != AGENT_ORDER_NAME || config->role_sorter != SORTER_DRF ||
        config->framework_sorter != SORTER_DRF)
        return fail_input(
            error, "--format script: a script has no delays and no chance, so it would not make this run's offers; run "
                   "the trace "
                   "again with --set allocator.cost=none --set allocator.agent_order=name, and with the drf sorters");
    add_settings(&export);

    bool done = recording_play(recording, 0, TIME_FOREVER, &(Listener){see, mark, &export, NULL}, error);
    write_out(&export);
    vec_free(export.group);
    vec_free(export.has_agent);
    vec_free(export.has_framework);
    return done && (!export.obstacle || fail_input(error,
                                                   "--format script: no script makes the offers of adaptive where %s, "
                                                   "so this one ends at %s s; run the trace again with another policy",
                                                   export.obstacle, time_exact(recording->now).text));
}
