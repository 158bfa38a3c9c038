#include "advise/case.h"

#include "trace/keys.h"

#include <math.h>

Proposal *case_add_proposal(const Case *known)
{
    Proposal *proposal = g_new0(Proposal, 1);

    proposal->cause = known->cause;
    proposal->promise = known->promise;
    g_ptr_array_add(known->proposals, proposal);
    return proposal;
}

const FrameworkSpec *trace_find_entry(const Trace *trace, const char *entry_name)
{
    const FrameworkSpec *spec = trace->frameworks.at;

    while (!g_str_equal(spec->entry.entry_name, entry_name))
        spec++;
    return spec;
}

bool framework_has_key(Trace *trace, const FrameworkSpec *framework, const char *key)
{
    return yaml_get(framework->entry.source, key) || preset_get_value(&trace->reader, framework->entry.source, key);
}

bool framework_has_gang(const FrameworkSpec *framework)
{
    SPECS_EACH (JobSpec, job, framework->jobs)
        if (job->options->gang)
            return true;
    return false;
}

const RolePath *case_get_blamed_role(const Case *known)
{
    g_autoptr(GArray) culprits = blame_dup_culprits(known->blame, known->cause);

    return culprits->len > 0
               ? vocabulary_role(&known->trace->pool->vocabulary, g_array_index(culprits, Culprit, 0).name, NULL)
               : NULL;
}

/* An entry's first copy, with the seconds of all its copies. */
typedef struct {
    const void *spec;
    double seconds;
} Blamed;

static int compare_blamed(const void *a, const void *b)
{
    return COMPARE(((const Blamed *)b)->seconds, ((const Blamed *)a)->seconds);
}

static void add_blamed(GArray *all, const Entry *entry, double seconds)
{
    if (entry->copy <= 1)
        g_array_append_vals(all, &(Blamed){entry, 0}, 1);
    g_array_index(all, Blamed, all->len - 1).seconds += seconds;
}

/* Takes @all. */
static GPtrArray *dup_worst(GArray *all)
{
    GPtrArray *worst = g_ptr_array_new();
    double sum = 0;

    g_array_sort(all, compare_blamed);
    for (guint i = 0; i < all->len; i++)
        sum += g_array_index(all, Blamed, i).seconds;
    for (guint i = 0; i < all->len && g_array_index(all, Blamed, i).seconds > sum / 100; i++)
        g_ptr_array_add(worst, (void *)g_array_index(all, Blamed, i).spec);
    g_array_unref(all);
    return worst;
}

GPtrArray *case_dup_blamed_frameworks(const Case *known)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Blamed));

    for (uint32_t i = 0; i < known->trace->frameworks.count; i++) {
        const FrameworkSpec *framework = &known->trace->frameworks.at[i];

        add_blamed(all, &framework->entry,
                   blame_seconds_of(known->blame, known->cause, framework_report_name(framework)));
    }
    return dup_worst(all);
}

GPtrArray *case_dup_pools(const Case *known, Cause cause)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Blamed));
    uint32_t count;
    const double *seconds = blame_get_agents(known->blame, cause, &count);

    for (uint32_t i = 0; i < known->trace->agents.count; i++)
        add_blamed(all, &known->trace->agents.at[i].entry, i < count ? seconds[i] : 0);
    return dup_worst(all);
}

bool case_blames_member(const Case *known, const EventSpec *event)
{
    uint32_t count;
    const double *seconds = blame_get_agents(known->blame, known->cause, &count);

    if (event->step.form->subject == FOR_AGENTS)
        SPECS_EACH (uint32_t, agent, event->members)
            if (*agent < count && seconds[*agent] > 0)
                return true;
    return false;
}

bool case_is_member(const Case *known, const EventSpec *event)
{
    SPECS_EACH (uint32_t, member, event->members)
        if (g_str_equal(known->trace->frameworks.at[*member].entry.entry_name, known->victim->entry.entry_name))
            return true;
    return false;
}

const PeerConstraint *case_get_blamed_peers(const Case *known, PeerTest test)
{
    g_autoptr(GArray) culprits = blame_dup_culprits(known->blame, CAUSE_CONSTRAINTS);

    for (guint i = 0; i < culprits->len; i++)
        SPECS_EACH (JobSpec, job, known->victim->jobs)
            for (uint32_t k = 0; job->constraints && k < job->constraints->of_peers.count; k++) {
                const PeerConstraint *cap = &job->constraints->of_peers.at[k];
                g_autofree char *words = peer_constraint_dup_words(cap);

                if (cap->test == test && g_str_equal(words, g_array_index(culprits, Culprit, i).name))
                    return cap;
            }
    return NULL;
}

char *job_dup_path(const FrameworkSpec *framework, uint32_t index)
{
    const char *name = framework->jobs.at[index].name;

    return g_strdup_printf("frameworks.%s.jobs.%s", framework->entry.entry_name,
                           name ? name : number_fixed(index, 0).text);
}

char *frameworks_dup_names(const GPtrArray *frameworks, guint count)
{
    enum { MOST_NAMED = 4 };
    GString *names = g_string_new(NULL);

    for (guint i = 0; i < MIN(count, MOST_NAMED); i++) {
        if (i > 0)
            g_string_append(names, i + 1 == count ? " and " : ", ");
        g_string_append(names, ((const FrameworkSpec *)frameworks->pdata[i])->entry.entry_name);
    }
    if (count > MOST_NAMED)
        g_string_append_printf(names, " and %u more", count - MOST_NAMED);
    return g_string_free(names, FALSE);
}

Bounds case_get_size(const Case *known, double times)
{
    Bounds size = {0};

    ITEMS_EACH (item, known->demand)
        if (rule_is_plain(item) && known->measures->state.scalar_names & NAME_BIT(item->name)) {
            size.names |= NAME_BIT(item->name);
            size.amounts.of[item->name] = llround((double)item->amount * times);
        }
    return size;
}
