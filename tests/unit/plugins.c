/* Sorters, filter policies and mechanisms, as their authors see them. */
#include "allocator/actor.h"
#include "allocator/grant.h"
#include "allocator/mechanism.h"
#include "allocator/review.h"
#include "record/plugin_facts.h"
#include "resources/text.h"
#include "trace/plugin_keys.h"

/* In support/, as the examples of docs/plugins.md would be if they were built in. */
extern const Sorter coarse_sorter;
extern const FilterPolicy patient_policy;

typedef struct {
    ResourcePool *pool;
    AllocatorConfig config;
    Actor *actor; /* made at the first call, so that a test can change the configuration */
    const RolePath *roles[4];
    uint32_t agents, frameworks;
    Grant last;
    GString *takers;
} Bench;

static Bench *bench_new(void)
{
    Bench *bench = g_new0(Bench, 1);

    bench->pool = pool_new();
    pool_set_test_mode(bench->pool, (TestMode){.check_caches = true});
    bench->takers = g_string_new(NULL);
    bench->config = (AllocatorConfig){
        .interval = TIME_SECOND, .minimum = minimum_parse(bench->pool, "", NULL), .agent_order = AGENT_ORDER_NAME};
    for (PluginSlot slot = 0; slot < PLUGIN_SLOTS; slot++)
        plugins_choose(&bench->config, slot, plugins_find(slot, slot == SLOT_FILTER_POLICY ? "mesos" : "drf"));
    return bench;
}

static void bench_free(Bench *bench)
{
    g_clear_pointer(&bench->actor, actor_free);
    g_string_free(bench->takers, TRUE);
    pool_free(bench->pool);
    g_free(bench);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_free)

static void bench_call(Bench *bench, Call call)
{
    if (!bench->actor)
        bench->actor = actor_new(&bench->config, bench->pool, random_named(1, "bench"), NULL, 0);
    g_assert_true(actor_handle_now(bench->actor, &call));
}

static void bench_add_agents(Bench *bench, uint32_t count, const char *resources)
{
    for (; count > 0; count--) {
        AgentInfo *info = arena_array(bench->pool->arena, AgentInfo, 1);
        Call call =
            call_at_place(CALL_ADD_AGENT, NO_ID, NULL, bench->agents, resources_parse(bench->pool, resources, NULL));

        info->name = arena_printf(bench->pool->arena, "a%02u", bench->agents++);
        call.agent_info = info;
        bench_call(bench, call);
    }
}

/* Each is named by its number. */
static void bench_add_framework(Bench *bench, const char *role)
{
    Arena *arena = bench->pool->arena;
    FrameworkInfo *info = arena_array(arena, FrameworkInfo, 1);
    Subscription *subscription = arena_array(arena, Subscription, 1);
    Call call = call_for_subscription(CALL_ADD_FRAMEWORK, bench->frameworks, NULL);

    subscription->role = bench->roles[bench->frameworks] = vocabulary_role(&bench->pool->vocabulary, role, NULL);
    *info = (FrameworkInfo){
        .name = arena_printf(arena, "%u", bench->frameworks++), .subscription_count = 1, .subscriptions = subscription};
    call.framework_info = info;
    bench_call(bench, call);
}

/* The frameworks that get grants in the next @milliseconds, in order. */
static const char *bench_run(Bench *bench, SimTime milliseconds)
{
    SimTime until = actor_now(bench->actor) + milliseconds * TIME_MILLISECOND;
    ActorNews news;

    g_string_truncate(bench->takers, 0);
    while (actor_run(bench->actor, until, &news))
        VEC_EACH (grant, news.pass->grants) {
            g_string_append_printf(bench->takers, "%u", grant->framework);
            bench->last = *grant;
        }
    return bench->takers->str;
}

static Call bench_answer(const Bench *bench, CallType type)
{
    return call_at_place(type, bench->last.framework, bench->last.role, bench->last.agent, bench->last.resources);
}

static void bench_decline(Bench *bench, SimTime milliseconds)
{
    Call call = bench_answer(bench, CALL_DECLINE);

    call.refuse = milliseconds * TIME_MILLISECOND;
    bench_call(bench, call);
}

/* The time is then 0.5 s, and ticks are at whole seconds. */
static void bench_make_one_offer(Bench *bench)
{
    bench_add_agents(bench, 1, "cpus:1");
    bench_add_framework(bench, "r");
    g_assert_cmpstr(bench_run(bench, 500), ==, "0");
}

static double newest_first(const PluginContext *context G_GNUC_UNUSED, const Standing *standing)
{
    return standing->framework == NO_ID ? -(double)standing->role->id : -(double)standing->framework;
}

static const Sorter newest_sorter = {.plugin.name = "newest", .key = newest_first};

static void test_policy_with_no_hooks_keeps_the_minimum_filter(void)
{
    static const FilterPolicy bare = {.plugin.name = "bare"};
    g_autoptr(Bench) bench = bench_new();

    bench->config.filter_policy = &bare;
    bench_make_one_offer(bench);
    bench_decline(bench, 1);
    g_assert_cmpstr(bench_run(bench, 1499), ==, "");
    g_assert_cmpstr(bench_run(bench, 1), ==, "0");
    g_assert_cmpint(plugins_longest_filter(&bench->config), ==, TIME_SECOND);
}

static void test_sorter_keeps_the_filters_of_the_policy(void)
{
    g_autoptr(Bench) bench = bench_new();

    bench->config.framework_sorter = &newest_sorter;
    bench->config.filter_policy = &patient_policy;
    bench->config.settings[SLOT_FILTER_POLICY][0].duration = 10 * TIME_SECOND;
    bench_add_framework(bench, "r");
    bench_add_framework(bench, "r");
    bench_add_agents(bench, 1, "cpus:1");
    g_assert_cmpstr(bench_run(bench, 500), ==, "1");
    bench_decline(bench, 0);
    g_assert_cmpstr(bench_run(bench, 1000), ==, "0");
    bench_decline(bench, 0);
    g_assert_cmpstr(bench_run(bench, 9499), ==, "");
    g_assert_cmpstr(bench_run(bench, 1), ==, "1");
    g_assert_cmpint(plugins_longest_filter(&bench->config), ==, 10 * TIME_SECOND);
}

static void test_each_sorter_orders_its_own_level(void)
{
    static const char *const expected[] = {[SLOT_ROLE_SORTER] = "2323", [SLOT_FRAMEWORK_SORTER] = "1313"};

    for (PluginSlot slot = SLOT_ROLE_SORTER; slot <= SLOT_FRAMEWORK_SORTER; slot++) {
        g_autoptr(Bench) bench = bench_new();

        plugins_choose(&bench->config, slot, &newest_sorter.plugin);
        for (uint32_t i = 0; i < 4; i++)
            bench_add_framework(bench, i < 2 ? "a" : "b");
        bench_add_agents(bench, 4, "cpus:1");
        g_assert_cmpstr(bench_run(bench, 0), ==, expected[slot]);
    }
}

static void test_setting_reaches_its_sorter(void)
{
    static const struct {
        const char *text, *takers;
    } cases[] = {{"{}", "0111"}, {"{coarse_step: 2}", "0101"}};
    Field fields[] = {plugin_setting_field(&coarse_sorter.plugin, 0), {0}};
    g_autofree char *key = (char *)fields->key;

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Bench) bench = bench_new();
        g_autoptr(Document) document = document_parse("test", cases[i].text, strlen(cases[i].text), NULL);
        g_auto(Reader) reader;

        reader_init(&reader, document, bench->pool, NULL);
        bench->config.framework_sorter = &coarse_sorter;
        g_assert_true(schema_read(&reader, &document->root, &(Schema){"allocator", 0, fields, NULL}, &bench->config));
        bench_add_framework(bench, "r");
        bench_add_framework(bench, "r");
        bench_add_agents(bench, 1, "cpus:7");
        bench_add_agents(bench, 3, "cpus:1");
        g_assert_cmpstr(bench_run(bench, 0), ==, cases[i].takers);
    }
    g_assert_cmpstr(key, ==, "coarse_step");
}

static void *flag_new(void)
{
    return g_new0(bool, 1);
}

static double key_by_flag(const PluginContext *context, const Standing *standing)
{
    return *(const bool *)context->state ? newest_first(context, standing) : standing->framework;
}

static bool raise_flag_at_two_seconds(const PluginContext *context, SimTime now)
{
    bool *flag = context->state;
    bool rises = !*flag && now >= 2 * TIME_SECOND;

    *flag |= rises;
    return rises;
}

static void test_sorter_can_change_its_keys(void)
{
    static const Sorter turning = {.plugin = {.name = "turning", .state_new = flag_new, .state_free = g_free},
                                   .key = key_by_flag,
                                   .keys_changed = raise_flag_at_two_seconds};
    g_autoptr(Bench) bench = bench_new();

    bench->config.framework_sorter = &turning;
    bench_add_framework(bench, "r");
    bench_make_one_offer(bench);
    bench_decline(bench, 0);
    g_assert_cmpstr(bench_run(bench, 1000), ==, "0");
    bench_decline(bench, 0);
    g_assert_cmpstr(bench_run(bench, 1000), ==, "1");
}

static double claim_by_number(const PluginContext *context G_GNUC_UNUSED, FrameworkId framework,
                              const Resources *offer G_GNUC_UNUSED)
{
    return framework;
}

static void test_claims_need_no_other_hook(void)
{
    static const FilterPolicy claiming = {.plugin.name = "claiming", .claim = claim_by_number};
    g_autoptr(Bench) bench = bench_new();

    bench->config.filter_policy = &claiming;
    bench_add_framework(bench, "r");
    bench_add_framework(bench, "r");
    bench_add_agents(bench, 3, "cpus:1");
    g_assert_cmpstr(bench_run(bench, 0), ==, "111");
}

/* The pass at 3 s takes 1 s, so that at 5 s is judged to reach the second of two agents at 5.5 s. */
static void test_wall_clock_goes_by_the_pace_of_the_last_pass(void)
{
    for (SimTime deadline = 5500; deadline <= 5501; deadline++) {
        g_autoptr(Bench) bench = bench_new();

        plugins_choose(&bench->config, SLOT_FILTER_POLICY, plugins_find(SLOT_FILTER_POLICY, "wall-clock"));
        bench->config.cost = (CostModel){.offer = TIME_SECOND, .scale = 1};
        bench_add_agents(bench, 2, "cpus:1");
        bench_add_framework(bench, "r");
        g_assert_cmpstr(bench_run(bench, 2500), ==, "00");
        bench_decline(bench, deadline - 2500);
        bench->last.agent = 0;
        bench_decline(bench, 0);
        g_assert_cmpstr(bench_run(bench, 3500), ==, deadline == 5500 ? "00" : "0");
    }
}

static void test_new_attributes_wake_an_agent(void)
{
    g_autoptr(Bench) bench = bench_new();
    Subscription subscription = {.role = vocabulary_role(&bench->pool->vocabulary, "r", NULL),
                                 .constraints = constraints_new(bench->pool, true)};
    FrameworkInfo framework = {.name = "0", .subscription_count = 1, .subscriptions = &subscription};
    AgentInfo agent = {"a00", .attributes = attributes_intern(bench->pool, &(Attribute){"rack", "r1"}, 1)};

    constraints_add(bench->pool, subscription.constraints, (Constraint){"rack", TEST_EQUALS, "r1", false, true, NULL},
                    NULL);
    bench_add_agents(bench, 1, "cpus:1");
    bench_call(bench, (Call){.type = CALL_ADD_FRAMEWORK, .framework_info = &framework});
    g_assert_cmpstr(bench_run(bench, 1500), ==, "");
    bench_call(bench, (Call){.type = CALL_UPDATE_AGENT, .agent_info = &agent});
    g_assert_cmpstr(bench_run(bench, 0), ==, "0");
}

static void test_backoff_ends_at_a_revive(void)
{
    g_autoptr(Bench) bench = bench_new();

    plugins_choose(&bench->config, SLOT_FILTER_POLICY, plugins_find(SLOT_FILTER_POLICY, "backoff"));
    bench->config.settings[SLOT_FILTER_POLICY][0].duration = TIME_MINUTE;
    bench_make_one_offer(bench);
    bench_decline(bench, 2000);
    g_assert_cmpstr(bench_run(bench, 3000), ==, "0");
    bench_decline(bench, 2000);
    g_assert_cmpstr(bench_run(bench, 3000), ==, "");
    bench_call(bench, call_for_subscription(CALL_REVIVE, 0, NULL));
    g_assert_cmpstr(bench_run(bench, 0), ==, "0");
    bench_decline(bench, 2000);
    g_assert_cmpstr(bench_run(bench, 3000), ==, "0");
}

/* Leaves framework 0 out until 2 s, and asks for its offer back at 3 s. */
static bool review_by_the_clock(const PluginContext *context G_GNUC_UNUSED, Allocator *allocator, SimTime now)
{
    review_withhold(allocator, 0, now < 2 * TIME_SECOND);
    g_assert_false(review_has_rival(allocator, 0));
    if (now == 3 * TIME_SECOND)
        review_reclaim(allocator, 0, 0);
    return now < 3 * TIME_SECOND;
}

static void test_review_withholds_and_reclaims(void)
{
    static const FilterPolicy reviewing = {.plugin.name = "reviewing", .review = review_by_the_clock};
    g_autoptr(Bench) bench = bench_new();
    ActorNews news;

    bench->config.filter_policy = &reviewing;
    bench_add_agents(bench, 1, "cpus:1");
    bench_add_framework(bench, "r");
    g_assert_cmpstr(bench_run(bench, 1999), ==, "");
    g_assert_cmpstr(bench_run(bench, 1), ==, "0");
    g_assert_true(actor_run(bench->actor, TIME_MINUTE, &news));
    g_assert_cmpint(actor_now(bench->actor), ==, 3 * TIME_SECOND);
    g_assert_cmpuint(news.pass->reclaims.count, ==, 1);
}

static void test_only_plugins_that_mesos_lacks_need_a_patch(void)
{
    g_autoptr(Bench) bench = bench_new();
    AllocatorConfig *config = &bench->config;

    g_assert_null(plugins_order_caveat(config));
    g_assert_false(plugins_need_patch(config, "filter_policy"));
    g_assert_true(plugins_need_patch(config, "backoff_max"));
    config->role_sorter = &coarse_sorter;
    g_assert_nonnull(plugins_order_caveat(config));
    g_assert_true(plugins_need_patch(config, "role_sorter"));
    g_assert_false(plugins_need_patch(config, "framework_sorter"));
    g_assert_false(plugins_need_patch(config, "region"));
}

static void test_recording_of_another_build_opens(void)
{
    static const FilterPolicy foreign = {.plugin.name = "foreign", .clock = CLOCK_ON_WALL};
    g_autoptr(Bench) bench = bench_new();
    json_t *facts = json_object();
    AllocatorConfig read = {0};

    bench->config.role_sorter = &coarse_sorter;
    bench->config.filter_policy = &foreign;
    plugin_facts_put(facts, &bench->config);
    g_assert_true(plugin_facts_get(facts, bench->pool->arena, &read));
    g_assert_cmpstr(read.role_sorter->plugin.name, ==, "coarse");
    g_assert_true(read.framework_sorter == bench->config.framework_sorter);
    g_assert_cmpint(read.filter_policy->clock, ==, CLOCK_ON_WALL);
    json_object_set_new(facts, "filter_clock", json_integer(CLOCK_BETWEEN_PASSES + 1));
    g_assert_false(plugin_facts_get(facts, bench->pool->arena, &read));
    json_decref(facts);
}

/* A mechanism with no offers. Every framework has endless tasks of one cpu, and each is placed as soon as there is
 * room: a finish asks for a pass. */
static bool place_one_task(Allocator *allocator, const Node *node)
{
    const Resources *task = resources_parse(allocator->pool, "cpus:1", NULL);

    VEC_EACH (child, node->order)
        if (place_one_task(allocator, node_of(*child)))
            return true;
    for (AgentId id = 0; node->type == NODE_SUBSCRIPTION && id < allocator->agents.count; id++)
        if (parts_contain(allocator->pool, agent_of(allocator, id)->free, task) &&
            quota_trim(allocator, node->role, task, false) == task) {
            grant_make(allocator, id, subscription_of(node), task);
            return true;
        }
    return false;
}

static bool place_tasks(Allocator *allocator, const PluginContext *context)
{
    while (place_one_task(allocator, &allocator->root))
        tree_mend(allocator);
    *(bool *)context->state = false;
    return true;
}

static void note_room(const PluginContext *context, const Call *call, SimTime now G_GNUC_UNUSED)
{
    *(bool *)context->state |= call->type == CALL_FINISH;
}

static bool has_room(const PluginContext *context)
{
    return *(const bool *)context->state;
}

static void test_mechanism_without_offers_has_weights_and_quota(void)
{
    static const Mechanism placing = {
        .plugin = {.name = "placing", .state_new = flag_new, .state_free = g_free, .on_call = note_room},
        .allocate = place_tasks,
        .wants_pass = has_room};
    g_autoptr(Bench) bench = bench_new();
    Quota quota = {0};

    bench->config.mechanism = &placing;
    bench_add_framework(bench, "heavy");
    bench_add_framework(bench, "light");
    bench_add_framework(bench, "limited");
    bounds_parse(bench->pool, &quota.limits, "cpus:1", NULL);
    bench_call(bench, (Call){.type = CALL_SET_WEIGHT, .role = bench->roles[0], .weight = 2});
    bench_call(bench, (Call){.type = CALL_SET_QUOTA, .role = bench->roles[2], .quota = &quota});
    bench_add_agents(bench, 7, "cpus:1");
    g_assert_cmpstr(bench_run(bench, 100), ==, "0120100");
    bench_call(bench, bench_answer(bench, CALL_LAUNCH));
    g_assert_cmpstr(bench_run(bench, 0), ==, "");
    bench_call(bench, bench_answer(bench, CALL_FINISH));
    g_assert_cmpstr(bench_run(bench, 0), ==, "0");
}

static void test_giving_back_more_than_is_held_aborts(const void *type)
{
    if (g_test_subprocess()) {
        g_autoptr(Bench) bench = bench_new();

        bench->pool->test.check_caches = false;
        bench_make_one_offer(bench);
        bench->last.resources = resources_parse(bench->pool, "cpus:1.001", NULL);
        bench_call(bench, bench_answer(bench, GPOINTER_TO_UINT(type)));
        return;
    }
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr("*resources_contain*");
}

void add_plugins_tests(void)
{
    g_test_add_func("/plugins/policy-with-no-hooks-keeps-the-minimum-filter",
                    test_policy_with_no_hooks_keeps_the_minimum_filter);
    g_test_add_func("/plugins/sorter-keeps-the-filters-of-the-policy", test_sorter_keeps_the_filters_of_the_policy);
    g_test_add_func("/plugins/each-sorter-orders-its-own-level", test_each_sorter_orders_its_own_level);
    g_test_add_func("/plugins/setting-reaches-its-sorter", test_setting_reaches_its_sorter);
    g_test_add_func("/plugins/sorter-can-change-its-keys", test_sorter_can_change_its_keys);
    g_test_add_func("/plugins/claims-need-no-other-hook", test_claims_need_no_other_hook);
    g_test_add_func("/plugins/wall-clock-goes-by-the-pace-of-the-last-pass",
                    test_wall_clock_goes_by_the_pace_of_the_last_pass);
    g_test_add_func("/plugins/new-attributes-wake-an-agent", test_new_attributes_wake_an_agent);
    g_test_add_func("/plugins/backoff-ends-at-a-revive", test_backoff_ends_at_a_revive);
    g_test_add_func("/plugins/review-withholds-and-reclaims", test_review_withholds_and_reclaims);
    g_test_add_func("/plugins/only-those-that-mesos-lacks-need-a-patch",
                    test_only_plugins_that_mesos_lacks_need_a_patch);
    g_test_add_func("/plugins/recording-of-another-build-opens", test_recording_of_another_build_opens);
    g_test_add_func("/plugins/mechanism-without-offers-has-weights-and-quota",
                    test_mechanism_without_offers_has_weights_and_quota);
    g_test_add_data_func("/plugins/declining-more-than-is-held-aborts", GUINT_TO_POINTER(CALL_DECLINE),
                         test_giving_back_more_than_is_held_aborts);
    g_test_add_data_func("/plugins/launching-more-than-is-held-aborts", GUINT_TO_POINTER(CALL_LAUNCH),
                         test_giving_back_more_than_is_held_aborts);
    g_test_add_data_func("/plugins/finishing-more-than-is-held-aborts", GUINT_TO_POINTER(CALL_FINISH),
                         test_giving_back_more_than_is_held_aborts);
}
