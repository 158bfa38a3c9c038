#include "report/obstacle.h"

#include "rules/placement.h"

/* The furthest that the task gets on any agent, in any of its roles. */
typedef struct {
    Bar if_empty;
    Bar closed_room; /* among the agents that have room for it; BAR_INACTIVE if none has */
    bool has_room, has_registered_room, is_within_limit, is_held_back;
} Survey;

static void survey_agent(Survey *survey, const Measures *measures, const Applicant *applicant, const AgentState *agent)
{
    const ClusterState *state = &measures->state;
    const RolePath *role = applicant->subscription->role;
    Bar bar = rule_bar(measures->settings.allocator, state->pool, applicant, agent, agent->used);
    Bar if_empty = rule_bar(measures->settings.allocator, state->pool, applicant, agent, NO_RESOURCES);

    survey->if_empty = MAX(survey->if_empty, if_empty == BAR_FULL ? BAR_NONE : if_empty);
    if (bar != BAR_NONE) {
        survey->closed_room = bar > BAR_FULL ? MAX(survey->closed_room, bar) : survey->closed_room;
        return;
    }

    const Resources *taken =
        rule_take(state->pool, applicant, resources_subtract(state->pool, agent->total, agent->used));
    survey->has_room = true;
    survey->has_registered_room |= !agent->unregistered;
    if (quota_book_limits(&measures->quota, state, role, taken, false))
        return;
    survey->is_held_back = (survey->is_held_back || !survey->is_within_limit) &&
                           quota_book_holds_back(&measures->quota, state, role, taken);
    survey->is_within_limit = true;
}

void obstacle_append(GString *out, const Measures *measures, const JobState *job)
{
    static const char *const closed[BAR_NONE] = {
        [BAR_RESERVED] = "the room is reserved for other roles",
        [BAR_CAPABILITY] = "its framework lacks a capability, such as gpu_resources",
        [BAR_CONSTRAINTS] = "constraints rule it out",
        [BAR_MAINTENANCE] = "there is maintenance, which its framework avoids",
    };
    const FrameworkState *framework = measures->state.frameworks.at[job->framework];
    Survey survey = {0};

    for (Applicant applicant = applicant_of_job(framework->info, job); applicant_next_role(&applicant, job->role);)
        VEC_EACH (agent, measures->state.agents)
            survey_agent(&survey, measures, &applicant, agent);

    if (survey.is_within_limit && (!framework->connected || measures->state.master_is_down))
        g_string_append(out, "an agent has room for the oldest, but its framework is not connected to a master");
    else if (survey.is_within_limit && !survey.has_registered_room)
        g_string_append(out, "the agents with room for the oldest have yet to register with the new master");
    else if (survey.is_within_limit && measures->state.allocation_is_paused)
        g_string_append(out, "an agent has room for the oldest, but allocation is paused after a failover");
    else if (survey.is_held_back)
        g_string_append(out, "an agent has room for the oldest, but that is held back for other roles' guarantees");
    else if (survey.is_within_limit && framework->info->habits & PUTS_OFF_LAUNCHES)
        g_string_append(
            out, "an agent has room for the oldest, but that room is not offered to it, or it has put off deciding");
    else if (survey.is_within_limit)
        g_string_append(out, "an agent has room for the oldest, but that room is not offered to it");
    else if (survey.has_room)
        g_string_append(out, "its role has reached its limit");
    else if (survey.if_empty == BAR_NONE)
        g_string_append(out, closed[survey.closed_room]
                                 ? "running tasks leave no room for the oldest on the agents that it may use"
                                 : "running tasks leave no room for the oldest");
    else if (job_waits_only_for_homes(job) && survey.if_empty <= BAR_VOLUME)
        g_string_append(out, "the oldest can run only where it has its reservation or volume, and that agent is away");
    else
        g_string_append(out, "the oldest fits on no active agent that it may use, even an empty one");

    Bar bar = survey.if_empty == BAR_NONE ? survey.closed_room : survey.if_empty;
    if (!survey.has_room && closed[bar])
        g_string_append_printf(out, " (on those that %s, %s)",
                               survey.if_empty == BAR_NONE ? "have room" : "are large enough", closed[bar]);
}
