/* The auditor must object to each kind of broken stream, and to nothing else. */
#include "replay/audit.h"
#include "resources/text.h"

typedef struct {
    EventType type;
    const char *resources;
    int call;
} Line;

#define CALL(type)                                                                                                     \
    {                                                                                                                  \
        EVENT_CALL, NULL, type                                                                                         \
    }
#define ALL "cpus:4;ports:[1-9]"

/* Plays @lines after one agent and one framework have been added. Returns the objection to the last. */
static const char *objection_to(const Line *lines)
{
    g_autoptr(ResourcePool) pool = pool_new();
    g_autoptr(Audit) audit = audit_new(pool, false);
    const RolePath *role = vocabulary_role(&pool->vocabulary, "a", NULL);
    FrameworkInfo info = {"f", "f", "f", 0, 0, 1, &(Subscription){.role = role}, NULL, NULL};
    const char *objection = NULL;
    AgentId agent;

    audit_see(audit, &(Event){.type = EVENT_AGENT_ADDED, .resources = resources_parse(pool, ALL, NULL)}, &agent);
    audit_see(audit, &(Event){.type = EVENT_CALL, .call = CALL_ADD_FRAMEWORK, .framework_info = &info}, &agent);
    for (; lines->resources || lines->call; lines++) {
        g_assert_null(objection);
        objection =
            audit_see(audit,
                      &(Event){.type = lines->type,
                               .call = lines->call,
                               .role = role,
                               .resources = lines->resources ? resources_parse(pool, lines->resources, NULL) : NULL},
                      &agent);
    }
    return objection;
}

static void test_streams(void)
{
    static const struct {
        const char *objection;
        Line lines[6];
    } cases[] = {
        {NULL,
         {{EVENT_OFFER, ALL, 0},
          {EVENT_LAUNCH, "cpus:1;ports:[5-5]", 0},
          {EVENT_LEFTOVER, "cpus:3;ports:[1-4,6-9]", 0},
          {EVENT_FINISH, "cpus:1;ports:[5-5]", 0},
          {EVENT_OFFER, ALL, 0}}},
        {"already held", {{EVENT_OFFER, "cpus:3", 0}, {EVENT_OFFER, "cpus:2", 0}}},
        {"already held", {{EVENT_OFFER, "ports:[1-2]", 0}, {EVENT_OFFER, "ports:[2-3]", 0}}},
        {"already held", {{EVENT_OFFER, ALL, 0}, {EVENT_OFFER, ALL, 0}}},
        {"already held",
         {{EVENT_OFFER, ALL, 0},
          {EVENT_LAUNCH, "cpus:1", 0},
          {EVENT_LEFTOVER, "cpus:3;ports:[1-9]", 0},
          {EVENT_OFFER, ALL, 0}}},
        {"not on offer", {{EVENT_OFFER, ALL, 0}, {EVENT_DECLINE, ALL, 0}, {EVENT_DECLINE, ALL, 0}}},
        {"does not have",
         {{EVENT_OFFER, ALL, 0}, {EVENT_DECLINE, ALL, 0}, {EVENT_AGENT_ADDED, "cpus:1", 0}, {EVENT_OFFER, ALL, 0}}},
        {"does not have", {{EVENT_OFFER, "cpus(a):1", 0}}},
        {"not on offer", {{EVENT_OFFER, "cpus:1", 0}, {EVENT_DECLINE, "cpus:2", 0}}},
        {"not on offer", {{EVENT_OFFER, "cpus:1", 0}, {EVENT_LAUNCH, "cpus:2", 0}}},
        {"not in use", {{EVENT_OFFER, "cpus:1", 0}, {EVENT_FINISH, "cpus:1", 0}}},
        {"still held", {{EVENT_OFFER, "cpus:1", 0}, {EVENT_AGENT_REMOVED, "", 0}}},
        {"live filter", {{EVENT_FILTER_SET, ALL, 0}, {EVENT_OFFER, "cpus:1", 0}}},
        {NULL, {{EVENT_FILTER_SET, "cpus:4", 0}, {EVENT_OFFER, ALL, 0}}},
        {NULL, {{EVENT_FILTER_SET, ALL, 0}, {EVENT_FILTER_EXPIRED, ALL, 0}, {EVENT_OFFER, ALL, 0}}},
        {"suppressed", {CALL(CALL_SUPPRESS), {EVENT_OFFER, ALL, 0}}},
        {NULL, {CALL(CALL_SUPPRESS), CALL(CALL_REVIVE), {EVENT_OFFER, ALL, 0}}},
        {"paused", {CALL(CALL_PAUSE), {EVENT_OFFER, ALL, 0}}},
        {NULL, {CALL(CALL_PAUSE), CALL(CALL_RESUME), {EVENT_OFFER, ALL, 0}}},
        {"yet to register", {{EVENT_AGENT_UNREGISTERED, "", 0}, {EVENT_OFFER, ALL, 0}}},
        {NULL, {{EVENT_AGENT_UNREGISTERED, "", 0}, {EVENT_AGENT_REREGISTERED, "", 0}, {EVENT_OFFER, ALL, 0}}},
        {"silent",
         {{EVENT_AGENT_SILENT, "", 0}, {EVENT_OFFER, ALL, 0}, {EVENT_LAUNCH, ALL, 0}, {EVENT_FINISH, ALL, 0}}},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *objection = objection_to(cases[i].lines);

        g_test_message("case %zu: %s", i, objection ? objection : "none");
        g_assert_true(cases[i].objection ? objection && strstr(objection, cases[i].objection) : !objection);
    }
}

void add_audit_tests(void)
{
    g_test_add_func("/audit/streams", test_streams);
}
