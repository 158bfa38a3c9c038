#include "explain/quota.h"

/* Whose offers take the largest part of the limit of @role, in what @demand asks for. NO_ID if there are none. */
static FrameworkId find_main_holder(const ClusterState *state, const RolePath *role, const Resources *demand)
{
    const Quota *quota = state_role(state, role).quota;
    g_autofree double *parts = g_new0(double, state->frameworks.count);
    FrameworkId most = NO_ID;

    g_assert(quota);
    for (AgentId agent = 0; agent < state->agents.count; agent++)
        for (uint32_t i = 0; i < state_offer_count(state, agent); i++) {
            const OfferState *offer = state_offer(state, agent, i);

            if (offer->role->top != role->top)
                continue;
            NAMES_EACH (name, quota->limits.names & demand->names)
                parts[offer->framework] += (double)resources_amount(offer->resources, (NameId)name) /
                                           (double)MAX(quota->limits.amounts.of[name], 1);
            most = most == NO_ID || parts[offer->framework] > parts[most] ? offer->framework : most;
        }
    return most;
}

/* The role, other than @own, whose unmet guarantee holds back the largest part of anything that @demand asks for. */
static const char *find_main_guarantee(const Judge *judge, const RolePath *own, const Resources *demand)
{
    const QuotaBook *book = &judge->quota;
    const char *found = NULL;
    double most = 0;

    VEC_EACH (role, judge->recording->state.roles) {
        NAMES_EACH (name, role->path == own ? 0 : demand->names) {
            double part =
                (double)quota_book_unmet(book, role, (NameId)name) / (double)MAX(book->plain_total.of[name], 1);

            found = part > most ? role->path->text : found;
            most = MAX(most, part);
        }
    }
    return found;
}

static Obstacle filled_by_offers(const Judge *judge, const Applicant *applicant, SimTime now, MainHolder *holder)
{
    const Recording *recording = judge->recording;
    const RolePath *role = applicant->subscription->role;

    if (now >= holder->until)
        *holder = (MainHolder){find_main_holder(&recording->state, role, applicant->demand),
                               now + recording->facts.allocator.interval};
    if (holder->framework == NO_ID || holder->framework == applicant->job->framework)
        return (Obstacle){.cause = CAUSE_OWN_OFFERS, .culprit = role->text};
    return (Obstacle){.cause = CAUSE_HELD, .culprit = recording_framework(recording, holder->framework)->report_name};
}

QuotaObstacles judge_quota(const Judge *judge, const Applicant *applicant, SimTime now, MainHolder *holder)
{
    const ClusterState *state = &judge->recording->state;
    const RolePath *role = applicant->subscription->role;
    const Resources *demand = applicant->demand;
    int64_t below_limit = quota_book_times_below_limit(&judge->quota, state, role, demand, false);
    int64_t not_held_back = quota_book_times_not_held_back(&judge->quota, state, role, demand);
    QuotaObstacles quota = {.allowed = (uint64_t)MIN(below_limit, not_held_back),
                            .beyond = {.cause = CAUSE_LIMIT, .culprit = role->text}};

    if (not_held_back < below_limit)
        quota.beyond = (Obstacle){.cause = CAUSE_HEADROOM, .culprit = find_main_guarantee(judge, role, demand)};
    quota.offers_fill_limit = quota.allowed > 0 && quota_book_limits(&judge->quota, state, role, demand, true);
    if (quota.offers_fill_limit)
        quota.by_offers = filled_by_offers(judge, applicant, now, holder);
    return quota;
}
