#include "explain/wording.h"

#include "resources/text.h"

enum { MOST_NAMED = 6 };

const double *blame_get_agents(const Blame *blame, Cause cause, uint32_t *count)
{
    const Charge *charge = &blame->charges[cause == CAUSE_FRAGMENTED ? CAUSE_FULL : cause];

    *count = charge->agents.count;
    return charge->agents.at;
}

/* Copies are named ENTRY-NUMBER. */
static char *dup_stem(const char *name)
{
    const char *dash = strrchr(name, '-');

    return dash && dash[1] && !dash[1 + strspn(dash + 1, G_CSET_DIGITS)] ? g_strndup(name, (size_t)(dash - name))
                                                                         : g_strdup(name);
}

typedef struct {
    const char *first;
    char *stem;
    uint32_t count;
    double seconds;
} AgentGroup;

static int compare_pools(const void *a, const void *b)
{
    return COMPARE(((const Culprit *)b)->seconds, ((const Culprit *)a)->seconds);
}

static void clear_pool(void *pool)
{
    g_free((char *)((Culprit *)pool)->name);
}

GArray *inquiry_dup_pools(const Inquiry *inquiry, Cause cause)
{
    uint32_t count;
    const double *seconds = blame_get_agents(&inquiry->blame, cause, &count);
    GArray *named = g_array_new(FALSE, FALSE, sizeof(Culprit));
    VEC(AgentGroup) pools = {0};

    for (AgentId id = 0; id < count; id++) {
        const AgentInfo *agent = inquiry->judge.recording->state.agents.at[id].info;

        if (seconds[id] <= 0 || !agent)
            continue;

        g_autofree char *stem = dup_stem(agent->name);
        if (pools.count == 0 || !g_str_equal(vec_last(pools).stem, stem))
            *vec_add(pools) = (AgentGroup){agent->name, g_steal_pointer(&stem), 0, 0};
        vec_last(pools).count++;
        vec_last(pools).seconds += seconds[id];
    }
    VEC_EACH (pool, pools) {
        char *name = pool->count > 1 ? g_strdup_printf("%s of %s", number_grouped(pool->count).text, pool->stem)
                                     : g_strdup(pool->first);

        g_array_append_vals(named, &(Culprit){name, pool->seconds}, 1);
        g_free(pool->stem);
    }
    vec_free(pools);
    g_array_set_clear_func(named, clear_pool);
    g_array_sort(named, compare_pools);
    return named;
}

/* Leaves out those that have less than a twentieth of the first one's time. */
static void append_names(GString *out, const GArray *culprits)
{
    guint count = 0;

    while (count < culprits->len &&
           g_array_index(culprits, Culprit, count).seconds >= g_array_index(culprits, Culprit, 0).seconds / 20)
        count++;
    for (guint i = 0; i < MIN(count, MOST_NAMED); i++)
        g_string_append_printf(out, "%s%s", i ? ", " : "", g_array_index(culprits, Culprit, i).name);
    if (count > MOST_NAMED)
        g_string_append_printf(out, " and %u more", count - MOST_NAMED);
}

static void append_filled(GString *out, const char *form, const Inquiry *inquiry, Cause cause)
{
    g_autoptr(GArray) pools = inquiry_dup_pools(inquiry, cause);
    g_autoptr(GArray) culprits = blame_dup_culprits(&inquiry->blame, cause);
    size_t optional_from = 0;
    bool is_empty = false;

    if (cause == CAUSE_TOO_LARGE)
        g_array_append_vals(
            culprits,
            &(Culprit){resources_get_text(inquiry->judge.recording->pool, inquiry->blame.charges[cause].task.demand),
                       1},
            1);
    for (; *form; form++) {
        if (*form == '[') {
            optional_from = out->len;
        } else if (*form == '$') {
            const GArray *names = *++form == 'A' ? pools : culprits;

            is_empty = names->len == 0;
            append_names(out, names);
        } else if (*form != ']') {
            g_string_append_c(out, *form);
        } else if (is_empty) {
            g_string_truncate(out, optional_from);
        }
    }
}

void append_because(GString *out, const Inquiry *inquiry, Cause cause)
{
    append_filled(out, cause_texts[cause].because, inquiry, cause);
}

bool is_beside(const Blame *blame, Cause cause)
{
    return blame->charges[cause].beside > blame->task_seconds / 4;
}

void append_besides(GString *out, const Inquiry *inquiry, const char *indent)
{
    static const char *const forms[CAUSE_FULL] = {
        [CAUSE_NO_AGENT] = "Meanwhile agents that could serve it were not active[ ($A)].",
        [CAUSE_VOLUME_AWAY] = "Meanwhile an agent that has one of its volumes was away[ ($A)].",
        [CAUSE_RESERVED] = "Meanwhile there was idle room[ on $A], but it is reserved for another role[ ($C)].",
        [CAUSE_CAPABILITY] = "Meanwhile there was idle room[ on $A], but that needs a capability which it lacks[: $C].",
        [CAUSE_CONSTRAINTS] = "Meanwhile there was idle room[ on $A], but its constraints[ ($C)] rule that out.",
        [CAUSE_MAINTENANCE] = "Meanwhile there was idle room[ on $A], but under maintenance, which it avoids.",
    };

    for (Cause cause = 0; cause_closes_agent(cause); cause++)
        if (is_beside(&inquiry->blame, cause) && cause != blame_list_causes(&inquiry->blame).at[0]) {
            append_filled(g_string_append(out, indent), forms[cause], inquiry, cause);
            g_string_append_c(out, '\n');
        }
}
