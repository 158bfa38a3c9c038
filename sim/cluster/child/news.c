/* Lines to a child. They are written as text, since a tree of values for each offer would cost more than the offer. */
#include "cluster/child/turn.h"
#include "resources/text.h"

/* Each of these appends @before as it is, and then a value. */
static void put_string(GString *out, const char *before, const char *text)
{
    g_string_append(out, before);
    if (!text) {
        g_string_append(out, "null");
        return;
    }
    g_string_append_c(out, '"');
    for (; *text; text++)
        if (*text == '"' || *text == '\\' || g_ascii_iscntrl(*text))
            g_string_append_printf(out, "\\u%04x", (unsigned)*text);
        else
            g_string_append_c(out, *text);
    g_string_append_c(out, '"');
}

static void put_number(GString *out, const char *before, int64_t value, unsigned decimals)
{
    g_string_append(g_string_append(out, before), number_fixed(value, decimals).text);
}

static void put_flag(GString *out, const char *before, bool value)
{
    g_string_append(g_string_append(out, before), value ? "true" : "false");
}

/* What a launch that names no resources can draw on, by name. */
static void put_amounts(GString *out, const char *before, const ResourcePool *pool, const Resources *set,
                        unsigned revocable)
{
    Quantities sums = {0};
    NameSet names = 0;
    const char *comma = "";

    ITEMS_EACH (item, set)
        if ((item->traits & (TRAIT_VOLUME | TRAIT_CLAIMED | TRAIT_REVOCABLE)) == revocable) {
            names |= NAME_BIT(item->name);
            sums.of[item->name] += item->amount;
        }
    g_string_append_c(g_string_append(out, before), '{');
    NAMES_EACH (name, names) {
        put_string(out, comma, pool->vocabulary.names[name]);
        put_number(out, ":", sums.of[name], 3);
        comma = ",";
    }
    g_string_append_c(out, '}');
}

static void put_set(Child *child, const char *before, const Resources *set)
{
    ResourcePool *pool = child->cluster->pool;
    char *json = g_hash_table_lookup(child->sets, set);

    if (!json) {
        const char *text = resources_get_text(pool, set);
        GString *out = g_string_new(NULL);

        put_string(out, "{\"text\":", text);
        put_amounts(out, ",\"amounts\":", pool, set, 0);
        if (set->traits & TRAIT_REVOCABLE)
            put_amounts(out, ",\"revocable\":", pool, set, TRAIT_REVOCABLE);
        json = g_string_free(g_string_append_c(out, '}'), FALSE);
        g_hash_table_insert(child->sets, (Resources *)set, json);
    }
    g_string_append(g_string_append(child->news, before), json);
}

static GString *begin_line(Child *child, const char *type)
{
    put_string(child->news, "{\"type\":", type);
    put_number(child->news, ",\"time\":", child->cluster->now, 9);
    return child->news;
}

static void end_line(GString *out)
{
    g_string_append(out, "}\n");
}

static const AgentInfo *info_of(const Child *child, AgentId agent)
{
    return child->cluster->agents.at[agent].info;
}

void news_plain(Child *child, const char *type)
{
    end_line(begin_line(child, type));
}

void news_hello(Child *child)
{
    const RoleList *roles = &child->framework->spec->roles;
    GString *out = begin_line(child, "hello");

    put_number(out, ",\"protocol\":", PROTOCOL_VERSION, 0);
    put_string(out, ",\"framework\":", child->framework->info.name);
    g_string_append_printf(out, ",\"seed\":%" G_GUINT64_FORMAT ",\"roles\":[", child->cluster->trace->seed);
    for (uint32_t i = 0; i < roles->count; i++)
        put_string(out, i ? "," : "", roles->at[i]->text);
    end_line(g_string_append_c(out, ']'));
}

static void put_constraints(GString *out, const Constraints *constraints)
{
    static const char *const tests[] = {[TEST_EXISTS] = "exists", [TEST_EQUALS] = "equals", [TEST_MATCHES] = "matches"};

    g_string_append(out, ",\"constraints\":[");
    for (uint32_t i = 0; constraints && i < constraints->all.count; i++) {
        const Constraint *constraint = &constraints->all.at[i];

        put_string(out, i ? ",{\"attribute\":" : "{\"attribute\":", constraint->attribute);
        put_string(out, ",\"test\":", tests[constraint->test]);
        put_string(out, ",\"operand\":", constraint->test == TEST_EXISTS ? NULL : constraint->operand);
        put_flag(out, ",\"negated\":", constraint->negated);
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
}

void news_job(Child *child, const Job *job, JobChange change)
{
    static const char *const changes[] = {
        [JOB_SUBMITTED] = "submitted", [JOB_RESTARTED] = "restarted", [JOB_ABANDONED] = "abandoned"};
    const JobSpec *spec = job->spec;
    YamlRoom room;
    const Yaml *name = yaml_get(yaml_open(spec->source, &room), "name");
    GString *out = begin_line(child, "job");

    put_number(out, ",\"job\":", job->number, 0);
    put_string(out, ",\"change\":", changes[change]);
    put_string(out, ",\"name\":", name ? name->text : NULL);
    put_number(out, ",\"tasks\":", job->task_count, 0);
    put_number(out, ",\"waiting\":", job_waiting_tasks(job), 0);
    put_set(child, ",\"resources\":", job_whole_demand(child->cluster->pool, job));
    put_string(out, ",\"role\":", spec->role ? spec->role->text : NULL);
    put_constraints(out, spec->constraints);
    put_flag(out, ",\"backlog\":", job->backlog != NULL);
    put_flag(out, ",\"reserve\":", spec->reserve);
    put_number(out, ",\"volume\":", spec->volume && spec->volume->count ? spec->volume->items[0].amount : 0, 3);
    end_line(out);
}

static void introduce_agent(Child *child, AgentId agent)
{
    const AgentInfo *info = info_of(child, agent);

    if (g_hash_table_lookup(child->agents, GUINT_TO_POINTER(agent)) == info)
        return;
    g_hash_table_insert(child->agents, GUINT_TO_POINTER(agent), (AgentInfo *)info);

    GString *out = begin_line(child, "agent");
    put_string(out, ",\"agent\":", info->name);
    put_string(out, ",\"region\":", info->region);
    g_string_append(out, ",\"attributes\":{");
    for (uint32_t i = 0; info->attributes && i < info->attributes->count; i++) {
        put_string(out, i ? "," : "", info->attributes->at[i].name);
        put_string(out, ":", info->attributes->at[i].value);
    }
    end_line(g_string_append_c(out, '}'));
}

/* Each distinct resource set is written once, and offers point at it. */
void news_offers(Child *child, const Batch *batch, int64_t first_id)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* set -> its place in @sets, from 1 */
    g_autoptr(GPtrArray) sets = g_ptr_array_new();

    for (uint32_t i = 0; i < batch->count; i++)
        introduce_agent(child, batch->offers[i].agent);

    GString *out = g_string_append(begin_line(child, "offers"), ",\"offers\":[");
    for (uint32_t i = 0; i < batch->count; i++) {
        const Offer *offer = &batch->offers[i];
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, offer->resources));

        if (place == 0) {
            g_ptr_array_add(sets, (Resources *)offer->resources);
            place = sets->len;
            g_hash_table_insert(places, (Resources *)offer->resources, GUINT_TO_POINTER(place));
        }
        put_number(out, i ? ",{\"id\":" : "{\"id\":", first_id + i, 0);
        put_string(out, ",\"agent\":", info_of(child, offer->agent)->name);
        put_string(out, ",\"role\":", offer->role->text);
        put_number(out, ",\"set\":", place - 1, 0);
        if (child->cluster->agents.at[offer->agent].under_maintenance)
            put_flag(out, ",\"maintenance\":", true);
        g_string_append_c(out, '}');
    }
    g_string_append(out, "],\"sets\":[");
    for (guint i = 0; i < sets->len; i++)
        put_set(child, i ? "," : "", sets->pdata[i]);
    end_line(g_string_append_c(out, ']'));
}

void news_rescind(Child *child, int64_t id)
{
    put_number(begin_line(child, "rescind"), ",\"offer\":", id, 0);
    end_line(child->news);
}

void news_inverse_offer(Child *child, AgentId agent)
{
    put_string(begin_line(child, "inverse_offer"), ",\"agent\":", info_of(child, agent)->name);
    end_line(child->news);
}

void news_task(Child *child, const Task *task, NoticeType notice)
{
    static const char *const states[] = {
        [NOTICE_REFUSED] = "dropped", [NOTICE_FINISHED] = "finished", [NOTICE_LOST] = "lost"};
    GString *out = begin_line(child, "update");

    put_string(out, ",\"state\":", states[notice]);
    put_number(out, ",\"job\":", task->job->number, 0);
    put_number(out, ",\"task\":", task->index + 1, 0);
    put_string(out, ",\"agent\":", info_of(child, task->agent)->name);
    put_set(child, ",\"resources\":", task->resources);
    end_line(out);
}

bool news_send(Child *child, GError **error)
{
    news_plain(child, "decide");

    bool is_sent = process_write(child->process, child->news, error);
    g_string_truncate(child->news, 0);
    return is_sent;
}
