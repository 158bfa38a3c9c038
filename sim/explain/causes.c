#include "explain/causes.h"

#include "base/quote.h"

const CauseText cause_texts[CAUSES] = {
    [CAUSE_NO_AGENT] = {"no_agent", "no agent was active", "no agent was active", "have agents there from the start"},
    [CAUSE_VOLUME_AWAY] = {"volume_away", "its volume is on an agent that is away",
                           "its task can run only where it has its reservation or volume, and that agent was away",
                           "bring that agent back"},
    [CAUSE_TOO_LARGE] = {"too_large", "the task is too large", "its task is too large for any agent, even an empty one",
                         "use larger agents, or smaller tasks"},
    [CAUSE_FULL] = {"full", "the cluster was full", "the cluster was full", "add agents"},
    [CAUSE_FRAGMENTED] = {"fragmented", "what was free was too fragmented",
                          "what was free was too fragmented: there was enough in all, but on no one agent",
                          "add agents, or use smaller tasks"},
    [CAUSE_RESERVED] = {"reserved", "what was free was reserved for others", "what was free was reserved for others",
                        "unreserve it, or run in the owner's role"},
    [CAUSE_CONSTRAINTS] = {"constraints", "constraints",
                           "its constraints, or a capability that it lacks, ruled out the agents that had room",
                           "relax them"},
    [CAUSE_UNREGISTERED] = {"unregistered", "agents had yet to register",
                            "the agents that had room had yet to register with the new master",
                            "have agents register sooner"},
    [CAUSE_MAINTENANCE] = {"maintenance", "it avoids maintenance",
                           "the agents that had room were under maintenance, which it avoids",
                           "end the maintenance sooner, or let it launch there"},
    [CAUSE_LIMIT] = {"limit", "its role's limit", "its role had reached its limit", "raise the limit"},
    [CAUSE_HEADROOM] = {"headroom", "headroom for others' guarantees",
                        "what was free was held back as headroom for others' guarantees",
                        "lower the guarantees that are not used"},
    [CAUSE_HELD] = {"held_by_others", "others sat on offers", "other frameworks sat on the offers", "time offers out"},
    [CAUSE_OWN_OFFERS] = {"own_offers", "it sat on a part of the agent itself",
                          "it held a part of what it needed, and could not be offered the rest",
                          "give unused offers back at once"},
    [CAUSE_MINIMUM] = {"minimum", "too small for the minimum",
                       "what was free was too small for the minimum size of an offer",
                       "lower min_allocatable_resources"},
    [CAUSE_PASSED_ROUND] =
        {"passed_round", "others passed it round",
         "frameworks ahead of it in the order passed the free resources round in offer/decline cycles",
         "have them suppress, or decline for longer"},
    [CAUSE_FILTER] = {"own_filter", "its own filter", "its own filter hid the resources from it",
                      "revive on new work, or decline for less long"},
    [CAUSE_SUPPRESSED] = {"suppressed", "it had not yet revived",
                          "it was suppressed, and its revive was put off or on its way", "revive sooner"},
    [CAUSE_NEXT_PASS] = {"next_pass", "the wait for the next pass", "it had to wait for the next allocation pass",
                         "shorten the allocation interval"},
    [CAUSE_BACKLOG] = {"backlog", "the allocator's backlog", "the allocator was busy with a long pass or a backlog",
                       "give the allocator less to do, with suppress or long filters"},
    [CAUSE_MESSAGES] = {"messages", "offer and answer in transit", "offers and answers were in transit",
                        "shorten the latency"},
    [CAUSE_THINKING] = {"thinking", "its own think time", "it was thinking", "make its scheduler faster"},
    [CAUSE_PACE] = {"own_pace", "it put off deciding",
                    "it put off deciding: until its next round, for more offers, or until the job's next try",
                    "have it decide at once"},
    [CAUSE_AWAY] = {"away", "it or the master was away", "it was not connected to a master",
                    "avoid the outage, or start it sooner"},
    [CAUSE_PAUSED] = {"paused", "the pause after a failover",
                      "allocation was paused after a failover, until enough agents had registered",
                      "wait for fewer agents"},
};

/* Overrides in YAML, with a capital letter for each part of the case; or, if it starts with '-', options. */
static const char *const tests[CAUSES] = {
    [CAUSE_NO_AGENT] = "agents.*.start: 0s, events: []",
    [CAUSE_VOLUME_AWAY] = "events: []",
    [CAUSE_TOO_LARGE] = "<agents.A.resources>: <cpus:0.01;D;D>",
    [CAUSE_FULL] = "<agents.A.count>: N",
    [CAUSE_FRAGMENTED] = "<agents.A.count>: N",
    [CAUSE_RESERVED] = "<frameworks.F.roles>: null, <frameworks.F.jobs.*.role>: null, <frameworks.F.role>: <O>",
    [CAUSE_CONSTRAINTS] =
        ("<frameworks.F.offer_constraints>: [], <frameworks.F.jobs.*.constraints>: [], <frameworks.F.capabilities>: "
         "[gpu_resources, region_aware, revocable_resources, reservation_refinement]"),
    [CAUSE_UNREGISTERED] = "events: []",
    [CAUSE_MAINTENANCE] = "<frameworks.F.avoid_maintenance>: false",
    [CAUSE_LIMIT] = "<roles.R.limits>: {}",
    [CAUSE_HEADROOM] = "roles.*.guarantees: {}",
    [CAUSE_HELD] = "master.offer_timeout: 5s",
    [CAUSE_OWN_OFFERS] = "<frameworks.F.hold>: 0s",
    [CAUSE_MINIMUM] = "allocator.min_allocatable_resources: <>, <frameworks.F.min_allocatable_resources>: <>",
    [CAUSE_PASSED_ROUND] = "--policy baseline,suppress,long-filter,random-sorter",
    [CAUSE_FILTER] = ("<frameworks.F.revive>: true, <frameworks.F.refuse>: 1s, <frameworks.F.refuse_launch>: 0s, "
                      "<frameworks.F.refuse_busy>: 1s"),
    [CAUSE_SUPPRESSED] = "<frameworks.F.revive_interval>: 0s, <frameworks.F.revive_refill>: 0s",
    [CAUSE_NEXT_PASS] = "allocator.allocation_interval: I",
    [CAUSE_BACKLOG] = "--policy baseline,suppress,long-filter",
    [CAUSE_MESSAGES] = "master.latency: 0s",
    [CAUSE_THINKING] = "<frameworks.F.think>: {}",
    [CAUSE_PACE] = ("<frameworks.F.decide_every>: 0s, <frameworks.F.gather>: 0s, <frameworks.F.retry_backoff>: 0s, "
                    "<frameworks.F.misfit>: skip"),
    [CAUSE_AWAY] = "<frameworks.F.start>: null, events: []",
    [CAUSE_PAUSED] = "master.allocator_agent_recovery_factor: 0",
};

/* Text between < and > gets quotes if it needs them. */
static void append_filled(GString *out, const char *form, const Case *known)
{
    const RunFacts *facts = known->facts;
    size_t start = 0;

    for (; *form; form++) {
        ShortText agents = number_fixed(2 * (int64_t)facts->agent_count, 0);
        ShortText interval = time_exact(MAX(facts->allocator.interval / 10, 1));
        const char *const parts[] = {facts->agent_entry, known->demand, facts_framework_entry(facts, known->framework),
                                     interval.text,      agents.text,   known->owner ? known->owner : "*",
                                     known->role};
        const char *letter = strchr("ADFINOR", *form);

        if (*form == '<') {
            start = out->len;
        } else if (*form != '>') {
            letter ? g_string_append(out, parts[strcspn("ADFINOR", (const char[]){*form, '\0'})])
                   : g_string_append_c(out, *form);
        } else if (!g_ascii_isalpha(out->str[start]) ||
                   out->str[start + strspn(out->str + start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-/*")]) {
            g_autofree char *text = g_strdup(out->str + start);

            append_quoted(g_string_truncate(out, start), text);
        }
    }
}

static char *dup_for_shell(const char *word)
{
    return word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-/")] ? g_shell_quote(word) : g_strdup(word);
}

char *cause_dup_command(Cause cause, const Case *facts_of_case)
{
    g_autofree char *path = dup_for_shell(facts_of_case->trace_path);
    g_autoptr(GString) policy = g_string_new("policies.remedy={");

    if (*tests[cause] == '-')
        return g_strdup_printf("offersim compare %s %s", path, tests[cause]);
    append_filled(policy, tests[cause], facts_of_case);

    g_autofree char *set = dup_for_shell(g_string_append_c(policy, '}')->str);
    return g_strdup_printf("offersim compare %s --policy baseline,remedy --set %s", path, set);
}
