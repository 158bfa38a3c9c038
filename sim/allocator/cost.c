#include "allocator/cost.h"

const CostModel cost_of_mesos = {
    .pass = 0,
    .agent = 3500,
    .agent_role = 90,
    .agent_framework = 25,
    .filter = 1800,
    .offer = 22000,
    .call = 35000,
    .expiry = 12000,
    .scale = 1,
};

SimTime cost_of_pass(const CostModel *cost, const PassWork *work)
{
    double subscriptions_per_role = work->roles ? (double)work->subscriptions / (double)work->roles : 0;
    double per_agent = (double)cost->agent + (double)cost->agent_role * (double)work->roles;

    return time_round(cost->scale *
                      ((double)cost->pass + per_agent * (double)work->agents +
                       (double)cost->agent_framework * subscriptions_per_role * (double)work->open_agents +
                       (double)cost->filter * (double)work->filters + (double)cost->offer * (double)work->offers));
}
