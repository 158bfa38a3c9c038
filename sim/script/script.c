/* The flow of a script: time, `together` and `repeat`. */
#include "script/script.h"

#include "script/player.h"
#include "trace/allocator_keys.h"

typedef struct {
    AllocatorConfig allocator;
    uint64_t seed;
    const Yaml *steps;
} Script;

static const Schema script_schema = {
    "a script",
    sizeof(Script),
    (const Field[]){
        {"steps", &type_node, offsetof(Script, steps), REQUIRED, NULL},
        {"allocator", &type_allocator, offsetof(Script, allocator), "{}", NULL},
        {"seed", &type_seed, offsetof(Script, seed), "1", NULL},
        {0},
    },
    NULL,
};

static void run_until(Player *player, SimTime horizon)
{
    ResourcePool *pool = player->reader.pool;
    ActorNews news;

    while (actor_run(player->actor, horizon, &news))
        print_pass(player, news.pass);
    if (pool_wants_collection(pool)) {
        actor_mark(player->actor);
        pool_sweep(pool);
    }
}

static bool play_steps(Player *player, const Yaml *steps, bool together);

/* How many steps @steps comes to. What is not valid is left for the playing to report. */
static double count_steps(const Yaml *steps)
{
    double count = 0;

    if (!steps || steps->type != NODE_LIST)
        return 0;
    YAML_EACH (entry, steps) {
        YamlRoom room;
        const Yaml *step = yaml_open(entry, &room);
        const Yaml *repeat = yaml_get(step, "repeat");
        const Yaml *given = yaml_get(repeat, "times");
        double times = 1;

        if (given && given->type == NODE_TEXT && !number_parse(given->text, &times))
            times = 1;
        count += 1 + count_steps(yaml_get(step, "together")) + MAX(times, 0) * count_steps(yaml_get(repeat, "steps"));
    }
    return count;
}

static bool play_repeat(Player *player, const Step *step, bool together)
{
    g_autofree char *name = g_strdup(step->variable);
    Variable variable = {.name = name, .outer = player->reader.variables};
    bool done = true;

    if ((double)player->steps_played + step->times * count_steps(step->steps) > MAX_SCRIPT_STEPS)
        return reader_fail(&player->reader, step->source, "this is past the limit of %d steps; repeat fewer times",
                           MAX_SCRIPT_STEPS);
    player->reader.variables = &variable;
    for (uint32_t number = 1; done && number <= step->times; number++) {
        variable_set(&variable, number, step->times);
        done = play_steps(player, step->steps, together);
        if (step->steps->count == 0)
            break;
    }
    player->reader.variables = variable.outer;
    return done;
}

static bool play_advance(Player *player, const Step *step, bool together)
{
    SimTime horizon = actor_now(player->actor) + step->length;

    if (together)
        return reader_fail_key(&player->reader, step->source, "time cannot pass within 'together'; advance after it");
    if (horizon > TIME_LIMIT)
        return reader_fail(&player->reader, step->source, "this is past the limit of %d years; advance less",
                           MAX_YEARS);
    run_until(player, horizon);
    return true;
}

static bool play_step(Player *player, const Step *step, bool together)
{
    switch (step->form->type) {
    case STEP_CALL:
        return player_call(player, step);
    case STEP_ADVANCE:
        return play_advance(player, step, together);
    case STEP_TOGETHER:
        return play_steps(player, step->steps, true);
    case STEP_REPEAT:
        return play_repeat(player, step, together);
    case STEP_RESTART_TICKS:
        actor_set_tick(player->actor);
        return true;
    case STEP_SHOW_SHARES:
        print_shares(player);
        return true;
    default:
        player_call_for_all_holdings(player, step);
        return true;
    }
}

static bool play_steps(Player *player, const Yaml *steps, bool together)
{
    Reader *reader = &player->reader;

    if (!reader_expect_list(reader, steps))
        return false;
    YAML_EACH (node, steps) {
        Yaml bare = {
            .key = node->text, .line = node->line, .column = node->column, .key_column = (uint16_t)node->column};
        Step step;

        if (node->type != NODE_TEXT && (node->type != NODE_MAP || node->count != 1))
            return reader_fail(reader, node, "a step must be a mapping with one key, such as '- advance: 1s'");
        if (!step_read(reader, node->type == NODE_TEXT ? &bare : node->children, IN_SCRIPTS, &step) ||
            !play_step(player, &step, together))
            return false;
        if (!together)
            run_until(player, actor_now(player->actor));
        if (++player->steps_played % 1024 == 0)
            reader_forget_texts(reader);
    }
    return true;
}

static bool play(Player *player)
{
    Reader *reader = &player->reader;
    Script script = {0};

    if (!schema_read(reader, &reader->document->root, &script_schema, &script))
        return false;
    script.allocator.cost = (CostModel){0};

    g_autoptr(Actor) actor =
        actor_new(&script.allocator, reader->pool, random_named(script.seed, "allocator"), NULL, 0);
    player->actor = actor;
    player->allocator = actor_get_allocator(actor);
    return play_steps(player, script.steps, false);
}

bool script_play(Document *document, bool counts, FILE *out, GError **error)
{
    g_autoptr(ResourcePool) pool = pool_new();
    g_autoptr(GHashTable) agent_ids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) framework_ids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) former_agent_ids = g_hash_table_new(g_str_hash, g_str_equal);
    Player player = {.agent_ids = agent_ids,
                     .former_agent_ids = former_agent_ids,
                     .framework_ids = framework_ids,
                     .out = out,
                     .counts = counts};

    reader_init(&player.reader, document, pool, error);
    bool done = play(&player);
    reader_clear(&player.reader);
    vec_free(player.agents);
    vec_free(player.frameworks);
    return done;
}
