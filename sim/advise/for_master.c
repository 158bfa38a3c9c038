/* Remedies that are flags of the master. */
#include "advise/proposers.h"
#include "advise/settings.h"

#include "resources/text.h"
#include "trace/lookup.h"

void propose_offer_timeout(const Case *known)
{
    /* A scheduler that thinks for longer than the timeout never launches, so a mild one is tried too. */
    static const SimTime shortest[] = {TIME_SECOND, 10 * TIME_SECOND};
    SimTime longest = MIN(known->trace->master.offer_timeout / 2, 5 * TIME_MINUTE);

    for (size_t i = 0; i < G_N_ELEMENTS(shortest); i++) {
        Proposal *proposal = case_add_proposal(known);

        DURATIONS_EACH (time, longest, shortest[i])
            change_master_duration(
                proposal_add_step(proposal, "take back offers that are unanswered for %s", time_rounded(time).text),
                "master", "offer_timeout", time);
    }
}

void propose_shorter_interval(const Case *known)
{
    Proposal *proposal = case_add_proposal(known);
    SimTime interval = known->trace->allocator.interval;

    DURATIONS_EACH (time, interval / 2, CLAMP(interval / 5, 100 * TIME_MILLISECOND, TIME_SECOND))
        change_master_duration(proposal_add_step(proposal, "allocate every %s", time_rounded(time).text), "allocator",
                               "allocation_interval", time);
    /* Each pass costs time to simulate. */
    proposal->first = interval <= TIME_SECOND ? 0 : proposal->first;
}

void propose_random_sorters(const Case *known)
{
    static const char *const keys[] = {"framework_sorter", "role_sorter"};
    Proposal *proposal = case_add_proposal(known);

    for (size_t count = 1; count <= G_N_ELEMENTS(keys); count++) {
        Change *change = proposal_add_step(proposal, count == 1 ? "offer to the frameworks of a role in random order"
                                                                : "offer to roles and frameworks in random order");

        for (size_t i = 0; i < count; i++) {
            g_autofree char *path = g_strconcat("allocator.", keys[i], NULL);
            g_autofree char *now = path_dup_value(known->trace, path);

            if (now && words_equal(now, "random"))
                continue;
            change_set(change, "random", "%s", path);
            change_needs(change, EFFORT_OPERATOR, THE_OPERATOR, "--%s=random", keys[i]);
        }
    }
}

static void set_minimum(Change *change, const char *minimum)
{
    g_autofree char *quoted = dup_quoted_value(minimum);

    change_set(change, quoted, "allocator.min_allocatable_resources");
    change_needs(change, EFFORT_OPERATOR, THE_OPERATOR, "--min_allocatable_resources='%s'", minimum);
}

static char *dup_text_of(const Case *known, Bounds size)
{
    GString *text = g_string_new(NULL);

    bounds_append(text, known->trace->pool, &size);
    return g_string_free(text, FALSE);
}

/* The part of its task's size that is the largest part of the cluster. */
static Bounds dominant_part(const Case *known, Bounds size)
{
    NameSet dominant = 0;
    double most = 0;

    NAMES_EACH (name, size.names) {
        double part = (double)size.amounts.of[name] / (double)MAX(known->trace->total.of[name], 1);

        dominant = part > most ? NAME_BIT(name) : dominant;
        most = MAX(most, part);
    }
    size.names = dominant;
    return size;
}

void propose_higher_minimum(const Case *known)
{
    Bounds task = case_get_size(known, 1);
    const Bounds sizes[] = {dominant_part(known, case_get_size(known, 0.5)), dominant_part(known, task), task};
    Proposal *proposal = case_add_proposal(known);

    for (size_t i = 0; task.names && i < G_N_ELEMENTS(sizes); i++) {
        g_autofree char *minimum = dup_text_of(known, sizes[i]);

        set_minimum(proposal_add_step(proposal, "make no offer of less than %s", minimum), minimum);
    }
}

void propose_lower_minimum(const Case *known)
{
    Bounds task = case_get_size(known, 1);
    g_autofree char *size = dup_text_of(known, task);
    const char *const minimums[] = {size, "cpus:0.01|mem:32", ""};
    Proposal *proposal = case_add_proposal(known);

    for (size_t i = task.names ? 0 : 1; i < G_N_ELEMENTS(minimums); i++) {
        Change *change = *minimums[i] ? proposal_add_step(proposal, "make offers as small as %s", minimums[i])
                                      : proposal_add_step(proposal, "make offers of any size");
        g_autofree char *quoted = dup_quoted_value(minimums[i]);

        if (known->victim->minimum)
            change_framework(change, known->victim, "min_allocatable_resources", quoted);
        else
            set_minimum(change, minimums[i]);
    }
}

void propose_offering_gpus(const Case *known)
{
    if (blame_seconds_of(known->blame, CAUSE_CAPABILITY, "gpu_resources") == 0)
        return;

    Change *change = proposal_add_step(case_add_proposal(known), "offer the agents that have GPUs to every framework");
    change_set(change, "false", "allocator.filter_gpu_resources");
    change_needs(change, EFFORT_OPERATOR, THE_OPERATOR, "--filter_gpu_resources=false");
}
