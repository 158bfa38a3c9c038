#include "explain/quota.h"

/* Whose offers take the largest part of the limit of @role, in what @demand asks for. NO_ID if there are none. */
static FrameworkId find_main_holder(const ClusterState *state, const RolePath *role, const Resources *demand)
{
    const Bounds *limits = &state_role(state, role).quota->limits;
    g_autofree double *parts = g_new0(double, state->frameworks.count);
    FrameworkId most = NO_ID;

    for (AgentId agent = 0; agent < state->agents.count; agent++)
        for (uint32_t i = 0; i < state_offer_count(state, agent); i++) {
            const OfferState *offer = state_offer(state, agent, i);

            if (offer->role->top != role->top)
                continue;
            NAMES_EACH (name, limits->names & demand->names)
                parts[offer->framework] +=
                    (double)resources_amount(offer->resources, (NameId)name) / (double)MAX(limits->amounts.of[name], 1);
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
        if (!role->quota || role->path == own)
            continue;

        const TreeHoldings *tree = role->path->id < book->trees.count ? &book->trees.at[role->path->id] : NULL;
        NAMES_EACH (name, demand->names) {
            Amount consumed = tree ? rule_consumed(tree->reserved.of[name], tree->plain_used.of[name]) : 0;
            double part = (double)rule_unmet(role->quota, name, consumed) / (double)MAX(book->plain_total.of[name], 1);

            found = part > most ? role->path->text : found;
            most = MAX(most, part);
        }
    }
    return found;
}

/* Where offers fill the limit, whoever sits on an agent's room is still to blame for that room. */
static QuotaObstacle filled_by_offers(const Judge *judge, const Applicant *applicant, SimTime now, MainHolder *holder)
{
    const Recording *recording = judge->recording;
    const RolePath *role = applicant->subscription->role;

    if (now >= holder->until)
        *holder = (MainHolder){find_main_holder(&recording->state, role, applicant->demand),
                               now + recording->facts.allocator.interval};
    if (holder->framework == NO_ID || holder->framework == applicant->job->framework)
        return (QuotaObstacle){CAUSE_OWN_OFFERS, CAUSE_HELD, role->text};
    return (QuotaObstacle){CAUSE_HELD, CAUSE_HELD, recording_framework(recording, holder->framework)->report_name};
}

QuotaObstacle judge_quota(const Judge *judge, const Applicant *applicant, SimTime now, MainHolder *holder)
{
    const ClusterState *state = &judge->recording->state;
    const RolePath *role = applicant->subscription->role;

    if (state->roles.count == 0)
        return (QuotaObstacle){CAUSES, CAUSES, NULL};
    if (quota_book_limits(&judge->quota, state, role, applicant->demand, false))
        return (QuotaObstacle){CAUSE_LIMIT, CAUSE_HEADROOM, role->text};
    if (quota_book_limits(&judge->quota, state, role, applicant->demand, true))
        return filled_by_offers(judge, applicant, now, holder);
    if (quota_book_holds_back(&judge->quota, state, role, applicant->demand))
        return (QuotaObstacle){CAUSE_HEADROOM, CAUSE_HEADROOM, find_main_guarantee(judge, role, applicant->demand)};
    return (QuotaObstacle){CAUSES, CAUSES, NULL};
}
