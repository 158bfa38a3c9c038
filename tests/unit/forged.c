/* A recording with sound checksums and one wrong event gives an error in every reader, and never an abort. */
#include "record/recorder.h"
#include "replay/replay.h"
#include "resources/text.h"

#include <glib/gstdio.h>

/* Returns whether it has changed @event. It is given each of its type until it does. */
typedef bool (*Forge)(Event *event, const Recording *recording);

typedef struct {
    const char *name;
    EventType type;
    Forge forge;
    const char *objection; /* of --verify, if it knows better than that the file is damaged */
    bool needs_auditor;    /* the other readers have no reason to mind */
} Forgery;

static bool enlarge(Event *event, const Recording *recording)
{
    event->resources =
        resources_add(recording->pool, event->resources, resources_parse(recording->pool, "cpus:99", NULL));
    return true;
}

static bool empty(Event *event, const Recording *recording G_GNUC_UNUSED)
{
    event->resources = NO_RESOURCES;
    return true;
}

static bool enlarge_unless_placed(Event *event, const Recording *recording)
{
    return event->reason != REASON_PLACED && enlarge(event, recording);
}

static bool drop_resources(Event *event, const Recording *recording G_GNUC_UNUSED)
{
    event->resources = NULL;
    return true;
}

static bool name_next_agent(Event *event, const Recording *recording)
{
    event->agent = recording->state.agents.count;
    return true;
}

static bool name_next_framework(Event *event, const Recording *recording)
{
    event->framework = recording->state.frameworks.count;
    return true;
}

static bool name_other_role(Event *event, const Recording *recording)
{
    event->role = vocabulary_role(&recording->pool->vocabulary, "stranger", NULL);
    return true;
}

static bool name_framework_that_left(Event *event, const Recording *recording)
{
    for (FrameworkId id = 0; id < recording->state.frameworks.count; id++)
        if (recording->state.frameworks.at[id]->left) {
            event->framework = id;
            event->role = recording_framework(recording, id)->subscriptions->role;
            return true;
        }
    return false;
}

static bool name_next_task(Event *event, const Recording *recording)
{
    event->task = state_job((ClusterState *)&recording->state, event->job)->task_count;
    return true;
}

static bool make_finish(Event *event, const Recording *recording G_GNUC_UNUSED)
{
    event->type = EVENT_FINISH;
    return true;
}

static bool make_row(Event *event, const Recording *recording G_GNUC_UNUSED)
{
    static AgentResources places[2];
    static const AgentResourcesList row = {places, 2};

    places[0] = places[1] = (AgentResources){event->resources, event->agent};
    event->per_agent = &row;
    return true;
}

static bool misname_conversion(Event *event, const Recording *recording G_GNUC_UNUSED)
{
    event->conversion = CONVERT_DESTROY_VOLUME + 1;
    return event->type == EVENT_CONVERT || event->call == CALL_CONVERT;
}

static bool misname_call(Event *event, const Recording *recording G_GNUC_UNUSED)
{
    event->call = CALL_TYPES;
    return true;
}

static bool zero_weight(Event *event, const Recording *recording G_GNUC_UNUSED)
{
    event->weight = 0;
    return true;
}

static bool go_back(Event *event, const Recording *recording)
{
    event->time = recording->now - 1;
    return event->time > 0;
}

static const Forgery forgeries[] = {
    {"offer-of-too-much", EVENT_OFFER, enlarge, "does not have", true},
    {"decline-of-too-much", EVENT_DECLINE, enlarge, "not on offer", false},
    {"decline-twice-in-a-row", EVENT_DECLINE, make_row, "not on offer", false},
    {"launch-on-too-much", EVENT_LAUNCH, enlarge_unless_placed, "not on offer", false},
    {"finish-with-too-much", EVENT_FINISH, enlarge, "not in use", false},
    {"finish-with-too-little", EVENT_FINISH, empty, NULL, false},
    {"expiry-of-no-filter", EVENT_FILTER_EXPIRED, enlarge, "no such filter", true},
    {"offer-of-nothing", EVENT_OFFER, drop_resources, NULL, false},
    {"unknown-agent", EVENT_OFFER, name_next_agent, NULL, false},
    {"unknown-framework", EVENT_OFFER, name_next_framework, NULL, false},
    {"unknown-role", EVENT_OFFER, name_other_role, NULL, false},
    {"unknown-task", EVENT_LAUNCH, name_next_task, NULL, false},
    {"unknown-conversion", EVENT_CONVERT, misname_conversion, NULL, false},
    {"unknown-conversion-in-a-call", EVENT_CALL, misname_conversion, NULL, false},
    {"unknown-call", EVENT_CALL, misname_call, NULL, false},
    {"framework-that-left", EVENT_OFFER, name_framework_that_left, NULL, false},
    {"finish-of-a-waiting-task", EVENT_LAUNCH, make_finish, NULL, false},
    {"row-of-launches", EVENT_LAUNCH, make_row, NULL, false},
    {"weight-of-zero", EVENT_WEIGHT, zero_weight, NULL, false},
    {"time-going-back", EVENT_OFFER, go_back, NULL, false},
};

typedef struct {
    Recording *original;
    const Forgery *forgery;
    Encoder encoder;
} Copy;

/* The copy ends with the forged event, so nothing later can be what a reader minds. */
static void copy_event(void *object, const Event *event)
{
    Copy *copy = object;
    Event forged = *event;

    copy->original->stop = event->type == copy->forgery->type && copy->forgery->forge(&forged, copy->original);
    encoder_add(&copy->encoder, copy->original->stop ? &forged : event, 1);
}

static void write_forgery(const char *path, const Forgery *forgery)
{
    g_autofree char *stored = g_test_build_filename(G_TEST_DIST, "tests", "recordings", "format-1", NULL);
    g_autoptr(Recording) original = recording_open(stored, NULL);
    BlockWriter *writer = block_writer_new(path, NULL);
    Copy copy = {original, forgery, {0}};
    Cursor facts;

    g_assert_true(block_read(&original->blocks, original->blocks.blocks.at, &facts, NULL));
    g_assert_true(block_write(writer, BLOCK_FACTS, 0,
                              &(Bytes){(uint8_t *)facts.next, (uint32_t)(facts.end - facts.next), 0}, NULL));
    encoder_begin(&copy.encoder, original->pool);
    g_assert_true(recording_play(original, 0, TIME_FOREVER, &(Listener){.see = copy_event, .listener = &copy}, NULL));
    g_assert_true(original->stop);
    g_assert_true(block_write(writer, BLOCK_EVENTS, original->now, encoder_finish(&copy.encoder), NULL));
    block_writer_free(writer);
    encoder_clear(&copy.encoder);
}

typedef enum { READER_LIST, READER_MOMENT, READER_VERIFY, READERS } Command;

static char *dup_objection(const char *path, Command reader)
{
    static const Selection all = {0, TIME_FOREVER, NULL, NULL, UINT64_MAX};
    g_autoptr(Recording) recording = recording_open(path, NULL);
    g_autoptr(GError) error = NULL;
    FILE *out = fopen("/dev/null", "w");

    if (reader == READER_LIST)
        replay_list(recording, &all, false, out, &error);
    else if (reader == READER_MOMENT)
        replay_moment(recording, recording_end(recording), &all, out, &error);
    else
        replay_verify(recording, NULL, out, &error);
    fclose(out);
    return g_strdup(error ? error->message : "none");
}

static void test_forgery(const void *data)
{
    const Forgery *forgery = data;
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, RECORDING_FILE, NULL);

    write_forgery(path, forgery);
    for (Command reader = 0; reader < READERS; reader++) {
        g_autofree char *objection = dup_objection(path, reader);
        const char *expected = forgery->needs_auditor ? "none" : "is damaged";

        g_test_message("reader %d: %s", reader, objection);
        g_assert_nonnull(
            strstr(objection, reader == READER_VERIFY && forgery->objection ? forgery->objection : expected));
    }
    g_unlink(path);
    g_rmdir(folder);
}

/* In a run, the same is a fault of the program. */
static void test_run_aborts_on_overdraft(void)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, 0);
        g_test_trap_assert_failed();
        g_test_trap_assert_stdout("*gave back all*");
        return;
    }

    g_autoptr(ResourcePool) pool = pool_new();
    const RolePath *role = vocabulary_role(&pool->vocabulary, "a", NULL);
    const Resources *set = resources_parse(pool, "cpus:1", NULL);
    FrameworkInfo info = {.subscription_count = 1, .subscriptions = &(Subscription){.role = role}};
    ClusterState state;

    state_init(&state, pool);
    state_apply(&state, &(Event){.type = EVENT_AGENT_ADDED, .resources = set, .agent_info = &(AgentInfo){0}});
    state_apply(&state, &(Event){.type = EVENT_FRAMEWORK_DECLARED, .framework_info = &info});
    state_apply(&state, &(Event){.type = EVENT_OFFER, .role = role, .resources = set});
    state_apply(&state, &(Event){.type = EVENT_DECLINE, .role = role, .resources = set});
    puts("gave back all");
    fflush(stdout);
    state_apply(&state, &(Event){.type = EVENT_DECLINE, .role = role, .resources = set});
    state_clear(&state);
}

void add_forged_tests(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(forgeries); i++) {
        g_autofree char *path = g_strconcat("/forged/", forgeries[i].name, NULL);

        g_test_add_data_func(path, &forgeries[i], test_forgery);
    }
    g_test_add_func("/forged/a-run-aborts-on-an-overdraft", test_run_aborts_on_overdraft);
}
