/* Random calls give the same offers on the core and on the plain reference, and on the core with no short cuts. */
#include "../support/reference.h"
#include "../support/seeds.h"
#include "allocator/actor.h"
#include "allocator/plugins.h"
#include "events/fingerprint.h"
#include "resources/text.h"

static const char *const role_names[] = {"a", "a/x", "a/x/p", "a/y", "b", "b/z", "c", "*"};

enum { ROLES = G_N_ELEMENTS(role_names), STEPS = 150 };

extern const Sorter coarse_sorter;
extern const FilterPolicy patient_policy;

typedef struct {
    Random random;
    uint64_t features; /* each seed leaves some kinds of step out, so that the rest go deeper */
    ResourcePool *pool;
    const RolePath *roles[ROLES + 1];
    Reference *reference;
    Actor *actor;
    GString *log;
    uint32_t agents, frameworks;
    bool verdicts_differ;
    bool follows_core; /* the reference makes no passes, and only tells which calls are valid */
    EventLog *events;
    Fingerprint fingerprint;
    SimTime pass_end; /* of the last */
} Game;

static uint32_t below(Game *game, uint32_t bound)
{
    return (uint32_t)random_below(&game->random, bound);
}

#define ONE_OF(game, Type, ...) ((Type[]){__VA_ARGS__})[below(game, sizeof((Type[]){__VA_ARGS__}) / sizeof(Type))]
#define TEXT(game, ...) ONE_OF(game, const char *, __VA_ARGS__)

static void play(Game *game, Call call)
{
    game->verdicts_differ |= actor_handle_now(game->actor, &call) != reference_handle(game->reference, &call);
}

static const Resources *random_total(Game *game)
{
    g_autofree char *text =
        g_strjoin(";", TEXT(game, "cpus:2", "cpus:3.5", "cpus:8"), TEXT(game, "mem:1000", "mem:4096", ""),
                  TEXT(game, "", "", "disk:100", "disk:50;disk[MOUNT:/m]:80"), TEXT(game, "", "ports:[1-9]"),
                  TEXT(game, "", "", "", "cpus(a):1;mem(a):100", "cpus(a/x):2", "cpus(b):1;cpus(c):1"),
                  TEXT(game, "", "", "", "", "gpus:2", "cpus{REV}:2"), NULL);

    return resources_parse(game->pool, text, NULL);
}

static const AgentInfo *random_agent(Game *game, AgentId id, const char *region)
{
    AgentInfo *info = arena_array(game->pool->arena, AgentInfo, 1);

    *info = (AgentInfo){arena_printf(game->pool->arena, "a%02u", id), .region = region,
                        attributes_intern(game->pool, &(Attribute){"rack", TEXT(game, "r1", "r2")}, below(game, 2))};
    return info;
}

static const FrameworkInfo *random_framework(Game *game, FrameworkId id)
{
    Arena *arena = game->pool->arena;
    FrameworkInfo *info = arena_array(arena, FrameworkInfo, 1);
    Subscription *subscriptions = arena_array(arena, Subscription, 2);
    uint32_t role = below(game, ROLES);

    /* Names are not in the order of the numbers. */
    *info = (FrameworkInfo){arena_printf(arena, "f%02u", id * 37 % 64),
                            "",
                            "",
                            below(game, 16),
                            0,
                            1 + (below(game, 4) == 0),
                            subscriptions,
                            NULL,
                            NULL};
    for (uint32_t i = 0; i < 2; i++, role = (role + 1 + below(game, ROLES - 1)) % ROLES) {
        subscriptions[i] = (Subscription){game->roles[role], below(game, 8) == 0, NULL, NULL};
        if (below(game, 8) == 0)
            subscriptions[i].minimum = minimum_parse(game->pool, TEXT(game, "", "cpus:2", "ports:1|disk:60"), NULL);
        if (below(game, 8) == 0)
            constraints_add(game->pool, subscriptions[i].constraints = constraints_new(game->pool, true),
                            (Constraint){"rack", TEST_EQUALS, "r1", below(game, 2), true, NULL}, NULL);
    }
    return info;
}

/* Some of @set: whole items, or halves of those that can be divided. */
static const Resources *random_part(Game *game, const Resources *set)
{
    const Resources *part = NO_RESOURCES;

    ITEMS_EACH (item, set) {
        uint32_t choice = below(game, 3);

        if (choice == 1 && !(item->traits & (TRAIT_MEMBERS | TRAITS_INDIVISIBLE)))
            part = resources_add(game->pool, part, resources_of_scalar(game->pool, item->kind, item->amount / 2));
        else if (choice > 0)
            part = resources_add(game->pool, part, resources_of_item(game->pool, item->kind, item));
    }
    return part;
}

static SimTime random_refuse(Game *game)
{
    return ONE_OF(game, SimTime, 0, 0, -1, 250, 1000, 2000, 5000, 60000) * TIME_MILLISECOND;
}

static void convert(Game *game, Call call, const Resources *from)
{
    ResourcePool *pool = game->pool;
    const Resources *part = random_part(game, from);
    const Resources *unreserved = resources_without(pool, part, TRAIT_RESERVED | TRAIT_REVOCABLE);

    call.type = CALL_CONVERT;
    call.conversion = below(game, 2) ? CONVERT_RESERVE : CONVERT_UNRESERVE;
    call.resources = call.conversion == CONVERT_RESERVE
                         ? resources_reserved_for(pool, unreserved, game->roles[below(game, ROLES - 1)], "p")
                         : resources_subtract(pool, part, unreserved);
    if (!conversion_objection(call.conversion, call.resources) &&
        resources_contain(game->reference->agents[call.agent].total, part))
        play(game, call);
}

static void use_holding(Game *game, uint32_t how)
{
    if (game->reference->holdings.count == 0)
        return;

    RefHolding holding = game->reference->holdings.at[below(game, game->reference->holdings.count)];
    const Resources *from = how == CALL_FINISH ? holding.used : holding.offered;
    Call call = call_at_place(how, holding.framework, holding.role, holding.agent,
                              below(game, 2) ? from : random_part(game, from));

    call.refuse = random_refuse(game);
    if (how == CALL_CONVERT)
        convert(game, call, from);
    else if (call.resources != NO_RESOURCES)
        play(game, call);
}

static void add_member(Game *game, bool is_agent)
{
    uint32_t id = is_agent ? game->agents++ : game->frameworks++;
    Call call = is_agent ? call_at_place(CALL_ADD_AGENT, NO_ID, NULL, id, random_total(game))
                         : call_for_subscription(CALL_ADD_FRAMEWORK, id, NULL);

    if (!is_agent) {
        call.framework_info = random_framework(game, id);
        play(game, call);
        return;
    }
    call.agent_info = random_agent(game, id, below(game, 8) ? NULL : "far");
    play(game, call);
    if (game->reference->frameworks[0].info && below(game, 4) == 0)
        play(game, call_at_place(CALL_ADD_USED, 0, game->roles[below(game, ROLES)], id,
                                 resources_parse(game->pool, "cpus:1", NULL)));
}

static void change_agent(Game *game, CallType type)
{
    Call call = call_for_agent(type, below(game, game->agents));
    const RefAgent *agent = &game->reference->agents[call.agent];

    if (!agent->info)
        return;
    if (type == CALL_UPDATE_AGENT) {
        call.agent_info = random_agent(game, call.agent, agent->info->region);
        call.resources = below(game, 2) ? agent->total : random_total(game);
    } else if (type == CALL_ANSWER_INVERSE_OFFER) {
        call.framework = below(game, game->frameworks);
        call.refuse = random_refuse(game);
        if (!agent->inverse_outstanding[call.framework] || !game->reference->frameworks[call.framework].info)
            return;
    }
    if (type == CALL_CONVERT)
        convert(game, call, agent->total);
    else
        play(game, call);
}

static void change_framework(Game *game, CallType type)
{
    Call call = call_for_subscription(type, below(game, game->frameworks), NULL);
    const FrameworkInfo *info = game->reference->frameworks[call.framework].info;

    if (!info)
        return;
    if (type == CALL_UPDATE_FRAMEWORK)
        call.framework_info = random_framework(game, call.framework);
    else if (call_in(type, CLASS_SUPPRESSION) && below(game, 2))
        call.role = info->subscriptions[0].role;
    play(game, call);
}

static void change_role(Game *game, CallType type)
{
    Call call = call_for_subscription(type, NO_ID, game->roles[below(game, ROLES)]);
    Quota *quota = arena_array(game->pool->arena, Quota, 1);

    bounds_parse(game->pool, &quota->guarantees, TEXT(game, "", "cpus:1.5", "cpus:4;mem:2000", "disk:100", "cpus:50"),
                 NULL);
    bounds_parse(game->pool, &quota->limits, TEXT(game, "", "", "cpus:5", "cpus:0", "mem:3000;disk:120"), NULL);
    if (type == CALL_SET_QUOTA) {
        call.role = call.role->top;
        call.quota = quota;
    } else {
        call.weight = ONE_OF(game, double, 0.5, 1, 2, 3);
    }
    play(game, call);
}

static void take_step(Game *game)
{
    CallType type = below(game, 2) ? ONE_OF(game, CallType, CALL_DECLINE, CALL_LAUNCH, CALL_FINISH)
                                   : (CallType)below(game, CALL_TYPES);

    if (call_in(type, CLASS_OUTAGE) || (!call_in(type, CLASS_TASK) && !(game->features >> type & 1)))
        type = CALL_DECLINE;
    if (type == CALL_ADD_AGENT || type == CALL_ADD_USED || type == CALL_ADD_FRAMEWORK)
        add_member(game, type != CALL_ADD_FRAMEWORK);
    else if (call_in(type, CLASS_OFFER | CLASS_TASK) || (type == CALL_CONVERT && below(game, 2)))
        use_holding(game, type);
    else if (call_in(type, CLASS_ROLE))
        change_role(game, type);
    else if (call_in(type, CLASS_SUPPRESSION | CLASS_FRAMEWORK))
        change_framework(game, type);
    else
        change_agent(game, type);
}

/* A pass that takes time is run to its end, since calls are handled at once. */
static void run_both(Game *game, SimTime span)
{
    SimTime until = actor_now(game->actor) + span;
    ActorNews news;

    do {
        until = MAX(until, game->pass_end);
        while (actor_run(game->actor, until, &news)) {
            reference_log_offers(game->log, game->pool, actor_now(game->actor), news.pass);
            if (game->follows_core)
                reference_adopt_pass(game->reference, news.pass);
        }
        event_log_flush(game->events);
    } while (game->pass_end > until);
    if (!game->follows_core)
        reference_run(game->reference, until);
}

static void read_events(void *object, const Event *events, size_t count)
{
    Game *game = object;

    fingerprint_read(&game->fingerprint, events, count);
    for (const Event *event = events; event < events + count; event++)
        if (event->type == EVENT_PASS)
            game->pass_end = event->time + (SimTime)(event->count - 1) * event->period + event->length;
}

static const Plugin *random_plugin(Game *game, PluginSlot slot)
{
    unsigned count = 0;

    while (plugins_get(slot, count))
        count++;

    const Plugin *plugin = plugins_get(slot, below(game, count + 1));
    return plugin ? plugin : slot == SLOT_FILTER_POLICY ? &patient_policy.plugin : &coarse_sorter.plugin;
}

/* What the reference does not know. */
static void vary_settings(Game *game, AllocatorConfig *config)
{
    for (PluginSlot slot = 0; slot < PLUGIN_SLOTS; slot++) {
        const Plugin *plugin = random_plugin(game, slot);

        plugins_choose(config, slot, plugin);
        for (unsigned i = 0; i < plugin_setting_count(plugin); i++)
            config->settings[slot][i] = plugin->settings[i].type == SETTING_DURATION
                                            ? (SettingValue){.duration = (1 + below(game, 9)) * TIME_SECOND}
                                            : (SettingValue){.number = below(game, 5) / 10.0};
    }
    config->agent_order = ONE_OF(game, AgentOrder, AGENT_ORDER_NAME, AGENT_ORDER_RANDOM);
    config->share_accounting = ONE_OF(game, ShareAccounting, ACCOUNT_ALL, ACCOUNT_UNRESERVED, ACCOUNT_INCONSISTENT);
    config->overcommit = ONE_OF(game, Overcommit, OVERCOMMIT_PER_RESOURCE, OVERCOMMIT_WHOLE_AGENT);
    config->cost.scale = 1;
    config->cost.agent = ONE_OF(game, SimTime, 0, 30, 300) * TIME_MILLISECOND;
    config->cost.offer = ONE_OF(game, SimTime, 0, 2000) * TIME_MILLISECOND;
}

/* Returns the core's offers and the fingerprint of its events. With @objection, the reference plays too. */
static char *play_game(uint64_t seed, TestMode mode, const char **objection)
{
    g_autoptr(ResourcePool) pool = pool_new();
    g_autofree EventLog *events = g_new0(EventLog, 1);
    Game game = {.random = random_named(seed, "core"),
                 .pool = pool,
                 .log = g_string_new(NULL),
                 .follows_core = !objection,
                 .events = events};
    AllocatorConfig config = {.agent_order = AGENT_ORDER_NAME};

    pool_set_test_mode(pool, mode);
    events->read = read_events;
    events->reader = &game;
    config.interval = ONE_OF(&game, SimTime, 500, 1000, 3000) * TIME_MILLISECOND;
    config.minimum = minimum_parse(pool, TEXT(&game, "cpus:0.01|mem:32", "cpus:1;mem:128", ""), NULL);
    config.unshared_names = below(&game, 4) ? 0 : NAME_BIT(1);
    config.filter_gpu_resources = below(&game, 2);
    for (PluginSlot slot = 0; slot < PLUGIN_SLOTS; slot++)
        plugins_choose(&config, slot, plugins_find(slot, slot == SLOT_FILTER_POLICY ? "mesos" : "drf"));
    if (game.follows_core)
        vary_settings(&game, &config);
    for (size_t i = 0; i < ROLES; i++)
        game.roles[i] = vocabulary_role(&pool->vocabulary, role_names[i], NULL);

    g_autoptr(Reference) reference = reference_new(&config, pool, game.roles);
    g_autoptr(Actor) actor = actor_new(&config, pool, game.random, events, 0);
    game.reference = reference;
    game.actor = actor;
    game.features = random_next(&game.random);
    game.features |= random_next(&game.random);
    for (uint32_t i = 0; i < 8; i++)
        add_member(&game, i % 2);
    for (uint32_t step = 0; step < STEPS && MAX(game.agents, game.frameworks) < REFERENCE_MOST; step++) {
        take_step(&game);
        if (below(&game, 3) > 0)
            run_both(&game, ONE_OF(&game, SimTime, 0, 0, 250, 1000, 1000, 7000) * TIME_MILLISECOND);
    }
    run_both(&game, TIME_MINUTE);
    if (objection && game.verdicts_differ)
        *objection = "only one rejects a conversion";
    else if (objection && !g_string_equal(game.log, reference->log))
        *objection = g_strdup_printf("the core offers\n%s\nbut the reference\n%s", game.log->str, reference->log->str);
    g_string_append(game.log, fingerprint_text(&game.fingerprint).text);
    return g_string_free(game.log, FALSE);
}

static const char *compare_with_reference(uint64_t seed)
{
    const char *objection = NULL;

    g_free(play_game(seed, (TestMode){0}, &objection));
    return objection;
}

static const char *compare_with_no_short_cuts(uint64_t seed)
{
    g_autofree char *fast = play_game(seed, (TestMode){0}, NULL);
    g_autofree char *plain = play_game(seed, (TestMode){.no_short_cuts = true}, NULL);

    return g_str_equal(fast, plain) ? NULL : g_strdup_printf("the core offers\n%s\nbut with none\n%s", fast, plain);
}

static const char *compare_with_checked_caches(uint64_t seed)
{
    g_autofree char *fast = play_game(seed, (TestMode){0}, NULL);
    g_autofree char *checked = play_game(seed, (TestMode){.check_caches = true}, NULL);

    return g_str_equal(fast, checked) ? NULL : "the check of the caches changes the offers";
}

static void test_core_agrees_with_reference(void)
{
    for_seeds(200, compare_with_reference);
}

static void test_short_cuts_change_nothing(void)
{
    for_seeds(600, compare_with_no_short_cuts);
}

static void test_caches_are_current(void)
{
    for_seeds(200, compare_with_checked_caches);
}

void add_core_tests(void)
{
    g_test_add_func("/core/agrees-with-the-reference", test_core_agrees_with_reference);
    g_test_add_func("/core/short-cuts-change-nothing", test_short_cuts_change_nothing);
    g_test_add_func("/core/caches-are-current", test_caches_are_current);
}
