/* From a script's steps to allocator calls, with the checks that the core leaves to its caller. */
#include "script/player.h"

#include "resources/text.h"

static bool find_member(Player *player, const Step *step, bool is_agent, uint32_t *id)
{
    const char *name = is_agent ? step->agent : step->framework;
    const char *what = is_agent ? "agent" : "framework";

    *id = GPOINTER_TO_UINT(g_hash_table_lookup(is_agent ? player->agent_ids : player->framework_ids, name)) - 1;
    if (*id != NO_ID)
        return true;

    const Yaml *place = yaml_get(step->source, what);
    return reader_fail(&player->reader, place ? place : yaml_place(step->source, "name"),
                       "there is no %s '%s' at this point; add it first", what, name);
}

/* Gives a new member its number, and returns its lasting name. NULL on failure. An agent that comes back gets the
 * number that it had, as in a run, since a filter policy may remember it. */
static const char *enrol(Player *player, const Step *step, bool is_agent, uint32_t *id)
{
    GHashTable *ids = is_agent ? player->agent_ids : player->framework_ids;
    char *name = arena_strdup(player->reader.pool->arena, is_agent ? step->agent : step->framework);
    const char *what = is_agent ? "agent" : "framework";
    uint32_t limit = is_agent ? MAX_AGENTS : MAX_FRAMEWORKS;
    void *former;

    *id = is_agent ? player->agents.count : player->frameworks.count;
    if (is_agent && g_hash_table_steal_extended(player->former_agent_ids, name, NULL, &former))
        *id = GPOINTER_TO_UINT(former) - 1;
    if (*id == limit)
        (void)reader_fail(&player->reader, step->source, "this is past the limit of %u %ss; add fewer", limit, what);
    else if (!g_hash_table_insert(ids, name, GUINT_TO_POINTER(*id + 1)))
        (void)reader_fail(&player->reader, yaml_place(step->source, "name"),
                          "there already is the %s '%s'; choose another name", what, name);
    else
        return name;
    return NULL;
}

static const AgentInfo *keep_agent_info(Player *player, AgentId id, AgentInfo info)
{
    AgentInfo *kept = arena_array(player->reader.pool->arena, AgentInfo, 1);

    *kept = info;
    vec_cover(player->agents, id);
    return player->agents.at[id] = kept;
}

static bool check_cluster_size(Player *player, const Step *step)
{
    const Quantities *total = allocator_cluster_total(player->allocator);

    ITEMS_EACH (item, step->resources)
        if ((double)total->of[item->name] > MAX_CLUSTER_AMOUNT * AMOUNT_UNIT)
            return reader_fail(&player->reader, step->source, "the agents' %s add up past the limit of %g; use less",
                               item->kind->text, MAX_CLUSTER_AMOUNT);
    return true;
}

static bool add_used(Player *player, const Yaml *used, AgentId agent)
{
    if (!reader_expect_list(&player->reader, used))
        return false;
    YAML_EACH (entry, used) {
        FrameworkId framework;
        Step step;

        if (!step_read_used(&player->reader, entry, &step) || !find_member(player, &step, false, &framework))
            return false;
        Call call = call_at_place(CALL_ADD_USED, framework, step.role, agent, step.resources);
        actor_handle_now(player->actor, &call);
    }
    return true;
}

static bool add_agent(Player *player, const Step *step, Call *call)
{
    const char *name = enrol(player, step, true, &call->agent);

    if (!name || !check_cluster_size(player, step))
        return false;
    const char *region = arena_strdup(player->reader.pool->arena, step->region);
    call->agent_info = keep_agent_info(player, call->agent, (AgentInfo){name, region, step->attributes, NULL});
    actor_handle_now(player->actor, call);
    return !step->used || add_used(player, step->used, call->agent);
}

static bool update_agent(Player *player, const Step *step, Call *call)
{
    AgentInfo info = *player->agents.at[call->agent];

    if (yaml_get(step->source, "attributes"))
        info.attributes = step->attributes;
    call->agent_info = keep_agent_info(player, call->agent, info);
    return !step->resources || check_cluster_size(player, step);
}

static Subscription *find_subscription(Player *player, const FrameworkInfo *info, const RolePath *role,
                                       const Yaml *place)
{
    uint32_t index = framework_find_role(info, role);

    if (index != NO_ID)
        return (Subscription *)&info->subscriptions[index];
    (void)reader_fail(&player->reader, place, "'%s' does not subscribe to the role %s; name one of its roles",
                      info->name, role->text);
    return NULL;
}

/* Reads a mapping from roles to values of @type into the member of each subscription that is at @offset. */
static bool read_by_role(Player *player, const FrameworkInfo *info, const Yaml *map, const FieldType *type,
                         size_t offset)
{
    if (!map)
        return true;
    if (!reader_expect_map(&player->reader, map, "{ROLE: ...}"))
        return false;
    YAML_EACH (entry, map) {
        Yaml key = yaml_key(entry);
        const RolePath *role;

        if (!reader_read(&player->reader, &key, &type_role, &role))
            return false;
        Subscription *subscription = find_subscription(player, info, role, &key);
        if (!subscription || !reader_read(&player->reader, entry, type, (char *)subscription + offset))
            return false;
    }
    return true;
}

static bool describe_framework(Player *player, const Step *step, const char *name, Call *call)
{
    Arena *arena = player->reader.pool->arena;
    FrameworkInfo *info = arena_array(arena, FrameworkInfo, 1);
    Subscription *subscriptions = arena_array(arena, Subscription, step->roles.count);

    *info = (FrameworkInfo){name, name, name, step->capabilities, 0, step->roles.count, subscriptions, NULL, NULL};
    vec_cover(player->frameworks, call->framework);
    call->framework_info = player->frameworks.at[call->framework] = info;
    for (uint32_t i = 0; i < step->roles.count; i++)
        subscriptions[i].role = step->roles.at[i];
    framework_index_roles(info, arena);
    for (uint32_t i = 0; i < step->suppressed_roles.count; i++) {
        Subscription *subscription =
            find_subscription(player, info, step->suppressed_roles.at[i], yaml_place(step->source, "suppressed_roles"));

        if (!subscription)
            return false;
        subscription->suppressed = true;
    }
    return read_by_role(player, info, step->minimums, &type_minimum, offsetof(Subscription, minimum)) &&
           read_by_role(player, info, step->constraints, &type_constraint_groups, offsetof(Subscription, constraints));
}

static bool call_for_roles(Player *player, const Step *step, Call *call)
{
    for (uint32_t i = 0; i < step->roles.count; i++) {
        call->role = step->roles.at[i];
        if (!find_subscription(player, player->frameworks.at[call->framework], call->role,
                               yaml_place(step->source, "roles")))
            return false;
        actor_handle_now(player->actor, call);
    }
    return true;
}

static bool check_contains(Player *player, const Step *step, const Resources *have, const Resources *need,
                           const char *what)
{
    if (resources_contain(have, need))
        return true;

    const char *has = resources_get_text(player->reader.pool, have);
    const char *needs = resources_get_text(player->reader.pool, need);
    return reader_fail(&player->reader, yaml_place(step->source, "resources"),
                       "%s needs %s, but %s on %s is %s; name a part of that", step->form->key, needs, what,
                       step->agent, *has ? has : "nothing");
}

static bool check_held(Player *player, const Step *step, const Call *call)
{
    const Resources *need = call->resources;
    HoldingView held = allocator_holding(player->allocator, call);

    if (call->type == CALL_FINISH)
        return check_contains(player, step, held.used, need, "what the framework uses in that role");
    if (call->type == CALL_CONVERT)
        need = conversion_of(player->reader.pool, call->conversion, need).consumed;
    return check_contains(player, step, held.offered, need, "what the framework has on offer in that role") &&
           (call->type != CALL_CONVERT ||
            check_contains(player, step, allocator_agent_total(player->allocator, call->agent), need, "the total"));
}

/* Completes and checks a call whose members are known. */
static bool prepare(Player *player, const Step *step, Call *call)
{
    switch (call->type) {
    case CALL_UPDATE_AGENT:
        return update_agent(player, step, call);
    case CALL_REMOVE_AGENT:
        g_hash_table_insert(player->former_agent_ids, (char *)player->agents.at[call->agent]->name,
                            GUINT_TO_POINTER(call->agent + 1));
        return g_hash_table_remove(player->agent_ids, step->agent);
    case CALL_REMOVE_FRAMEWORK:
        return g_hash_table_remove(player->framework_ids, step->framework);
    case CALL_UPDATE_FRAMEWORK:
        return describe_framework(player, step, player->frameworks.at[call->framework]->name, call);
    case CALL_DECLINE:
    case CALL_LAUNCH:
    case CALL_FINISH:
    case CALL_CONVERT:
        return !step->framework || check_held(player, step, call);
    default:
        return true;
    }
}

bool player_call(Player *player, const Step *step)
{
    Call call = step_call(step);

    if (call.type == CALL_ADD_AGENT)
        return add_agent(player, step, &call);
    if (call.type == CALL_ADD_FRAMEWORK) {
        const char *name = enrol(player, step, false, &call.framework);

        if (!name || !describe_framework(player, step, name, &call))
            return false;
    } else if ((step->framework && !find_member(player, step, false, &call.framework)) ||
               (step->agent && !find_member(player, step, true, &call.agent)) || !prepare(player, step, &call)) {
        return false;
    }
    if ((call.type == CALL_SUPPRESS || call.type == CALL_REVIVE) && step->roles.count > 0)
        return call_for_roles(player, step, &call);
    if (!actor_handle_now(player->actor, &call))
        print_rejection(player, step);
    return true;
}

void player_call_for_all_holdings(Player *player, const Step *step)
{
    StepType type = step->form->type;
    Call call = {.type = type == STEP_DECLINE_ALL  ? CALL_DECLINE
                         : type == STEP_LAUNCH_ALL ? CALL_LAUNCH
                                                   : CALL_FINISH,
                 .resources = step->resources,
                 .refuse = step->length};

    allocator_handle_for_all_holdings(player->allocator, &call, actor_now(player->actor));
}
