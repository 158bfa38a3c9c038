#include "explain/wording.h"

#include "resources/text.h"

enum { MOST_NAMED = 6 };

/* Copies are named ENTRY-NUMBER. */
static char *dup_stem(const char *name)
{
    const char *dash = strrchr(name, '-');

    return dash && dash[1] && !dash[1 + strspn(dash + 1, G_CSET_DIGITS)] ? g_strndup(name, (size_t)(dash - name))
                                                                         : g_strdup(name);
}

/* Some copies of one entry. */
typedef struct {
    const char *first;
    char *stem;
    uint32_t count;
    double seconds;
} Copies;

static int compare_copies(const void *a, const void *b)
{
    return COMPARE(((const Copies *)b)->seconds, ((const Copies *)a)->seconds);
}

static void clear_copies(void *copies)
{
    g_free(((Copies *)copies)->stem);
}

/* Of Copies, worst first. Unless @joins, each culprit stands alone. */
static GArray *dup_copies(const GArray *culprits, bool joins)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Copies));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);

    g_array_set_clear_func(all, clear_copies);
    for (guint i = 0; i < culprits->len; i++) {
        const Culprit *culprit = &g_array_index(culprits, Culprit, i);
        g_autofree char *stem = joins ? dup_stem(culprit->name) : g_strdup(culprit->name);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, stem));

        if (place == 0) {
            place = g_array_append_vals(all, &(Copies){culprit->name, stem, 0, 0}, 1)->len;
            g_hash_table_insert(places, g_steal_pointer(&stem), GUINT_TO_POINTER(place));
        }
        g_array_index(all, Copies, place - 1).count++;
        g_array_index(all, Copies, place - 1).seconds += culprit->seconds;
    }
    g_array_sort(all, compare_copies);
    return all;
}

/* Leaves out those that have less than a fifth of the first one's time. */
static void append_names(GString *out, const GArray *culprits, bool joins)
{
    g_autoptr(GArray) all = dup_copies(culprits, joins);
    guint count = 0;

    while (count < all->len && g_array_index(all, Copies, count).seconds >= g_array_index(all, Copies, 0).seconds / 5)
        count++;
    for (guint i = 0; i < MIN(count, MOST_NAMED); i++) {
        const Copies *copies = &g_array_index(all, Copies, i);

        g_string_append(out, i ? ", " : "");
        if (copies->count > 1)
            g_string_append_printf(out, "%s of %s", number_grouped(copies->count).text, copies->stem);
        else
            g_string_append(out, copies->first);
    }
    if (count > MOST_NAMED)
        g_string_append_printf(out, " and %u more", count - MOST_NAMED);
}

void append_agents(GString *out, const Inquiry *inquiry, Cause cause)
{
    const Recording *recording = inquiry->judge.recording;
    g_autoptr(GArray) agents = g_array_new(FALSE, FALSE, sizeof(Culprit));
    uint32_t count;
    const double *seconds = blame_get_agents(&inquiry->blame, cause, &count);

    for (AgentId id = 0; id < count; id++)
        if (seconds[id] > 0 && recording->state.agents.at[id].info)
            g_array_append_vals(agents, &(Culprit){recording_agent_name(recording, id), seconds[id]}, 1);
    append_names(out, agents, true);
}

static void append_culprits(GString *out, const Inquiry *inquiry, Cause cause)
{
    g_autoptr(GArray) culprits = blame_dup_culprits(&inquiry->blame, cause);

    if (cause == CAUSE_TOO_LARGE)
        g_string_append(out,
                        resources_get_text(inquiry->judge.recording->pool, inquiry->blame.charges[cause].task.demand));
    else
        append_names(out, culprits, cause_blames_others(cause) && culprits->len > MOST_NAMED);
}

static void append_filled(GString *out, const char *form, const Inquiry *inquiry, Cause cause)
{
    size_t optional_from = 0;
    bool is_empty = false;

    for (; *form; form++) {
        if (*form == '[') {
            optional_from = out->len;
        } else if (*form == '$') {
            size_t before = out->len;

            (*++form == 'A' ? append_agents : append_culprits)(out, inquiry, cause);
            is_empty = out->len == before;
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
        if (forms[cause] && is_beside(&inquiry->blame, cause) && cause != blame_list_causes(&inquiry->blame).at[0]) {
            append_filled(g_string_append(out, indent), forms[cause], inquiry, cause);
            g_string_append_c(out, '\n');
        }
}
