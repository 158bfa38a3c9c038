#include "compare/remedy.h"

#include "allocator/plugins.h"

typedef enum { FLAG, ROLES, FRAMEWORKS, UPGRADE, PATCH, MASTER_PATCH, CLUSTER, WORKLOAD, REMEDY_COUNT } Remedy;

static const char *const phrases[REMEDY_COUNT] = {
    [FLAG] = "a master flag",
    [ROLES] = "a change of weights or quota",
    [FRAMEWORKS] = "a change in frameworks",
    [UPGRADE] = "today's Mesos allocator",
    [PATCH] = "an allocator patch",
    [MASTER_PATCH] = "a master patch",
    [CLUSTER] = "a different cluster",
    [WORKLOAD] = "a different workload",
};

/* The first match counts. */
static const struct {
    const char *pattern;
    Remedy remedy;
} rules[] = {
    {"allocator.filter_policy", UPGRADE},
    {"allocator.share_accounting", PATCH},
    {"allocator.overcommit", PATCH},
    {"allocator.agent_order", PATCH},
    {"allocator.cost*", PATCH},
    {"allocator*", FLAG},
    {"master.*rescind*", MASTER_PATCH},
    {"master.latency", CLUSTER},
    {"master*", FLAG},
    {"roles*", ROLES},
    {"agents*", CLUSTER},
    {"frameworks.*.jobs*", WORKLOAD},
    {"frameworks.*.count", WORKLOAD},
    {"frameworks.*.every*", WORKLOAD},
    {"frameworks.*.start", WORKLOAD},
    {"frameworks.*.stop", WORKLOAD},
    {"frameworks.*", FRAMEWORKS},
};

Remedies remedies_of_path(const char *path, const Trace *trace)
{
    g_autofree char *plain = g_strdelimit(g_ascii_strdown(path, -1), "- ", '_');

    if (g_str_has_prefix(plain, "allocator.") && plugins_need_patch(&trace->allocator, plain + strlen("allocator.")))
        return 1U << PATCH;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (g_pattern_match_simple(rules[i].pattern, plain))
            return 1U << rules[i].remedy;
    return 1U << WORKLOAD;
}

bool remedies_change_workload(Remedies remedies)
{
    return remedies & 1U << WORKLOAD;
}

const char **remedies_dup_phrases(Remedies remedies)
{
    const char **list = g_new0(const char *, REMEDY_COUNT + 1);
    size_t count = 0;

    for (Remedy remedy = 0; remedy < REMEDY_COUNT; remedy++)
        if (remedies & 1U << remedy)
            list[count++] = phrases[remedy];
    return list;
}
