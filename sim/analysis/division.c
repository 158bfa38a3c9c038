#include "analysis/division.h"

#include "analysis/confines.h"
#include "base/hash.h"

#include <stdlib.h>

Division *division_new(Demands *demands, Basis basis)
{
    Division *division = g_new(Division, 1);

    *division = (Division){demands, basis, .by_hash = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    return division;
}

void division_free(Division *division)
{
    g_hash_table_unref(division->by_hash);
    vec_free(division->claims);
    vec_free(division->shares);
    vec_free(division->amounts);
    g_free(division);
}

/* The waiting tasks whose own agent is away. */
static uint64_t count_stranded(const ClusterState *state, const Demand *demand)
{
    uint64_t count = 0;
    uint32_t seen = 0;

    LIST_EACH (const JobAccount, account, demand->waiting_jobs) {
        const JobState *job = account->job;

        if (seen == job->subscription->waiting_for_home && !state->pool->test.no_short_cuts)
            break;
        seen += job->waiting_for_home;
        for (uint32_t i = 0; job->waiting_for_home > 0 && i < job->task_count; i++) {
            const TaskState *task = &job->tasks[i];

            count += task->is == TASK_IS_WAITING && task->has_home && !state->agents.at[task->agent].active;
        }
    }
    return count;
}

/* A backlog has no end of tasks, however few of them wait at a time. */
static double wanted_at_present(Demands *demands, Demand *demand)
{
    if (!demand->site)
        return 0;

    uint64_t held = (demand->applicant.is_stateful ? count_stranded(&demands->measures->state, demand) : 0) +
                    (demand->is_particular ? confines_of_demand(demands, demand) : 0);
    double tasks = (double)(demand->running + demand->waiting + demand->dropped - held);
    return demand->waiting_in_backlog > held ? demand->site->slots : MIN(tasks, demand->site->slots);
}

/* Each task bears the part of an executor that it would on a full agent, in whole thousandths so that sums are exact.
 */
void claim_count(Claim *claim, const Demand *demand, double tasks)
{
    const Resources *executor = demand->applicant.framework->executor;

    claim->claimant.tasks += tasks;
    ITEMS_EACH (item, demand->applicant.demand)
        claim->claimant.demand[item->name] += tasks * (double)item->amount;
    if (G_UNLIKELY(executor) && tasks != 0)
        ITEMS_EACH (item, executor)
            claim->claimant.demand[item->name] +=
                tasks * floor((double)item->amount * claim->site->agents / claim->site->slots);
}

static void count_at_present(Division *division, Demand *demand)
{
    Membership *membership = &demand->memberships[BASIS_PRESENT];
    double tasks = wanted_at_present(division->demands, demand);

    division->is_stale |= tasks != membership->tasks;
    claim_count(membership->claim, demand, tasks - membership->tasks);
    membership->claim->running += (double)demand->running - membership->running;
    membership->tasks = tasks;
    membership->running = (double)demand->running;
}

static Claim *claim_of(Division *division, Demand *demand)
{
    if (demand->site_layout != division->edition.layout)
        demand->site = supply_site(division->demands->supply, demand->applicant, demand->role, demand->group);
    demand->site_layout = division->edition.layout;

    const Site *site = demand->site;
    const RolePath *role = demand->subscription->role->path;
    uint64_t hash = hash_combine(hash_combine(role->hash + (site ? site->hash : 0), demand->framework),
                                 demand->applicant.demand->names);
    Claim *claim = g_hash_table_lookup(division->by_hash, &hash);

    if (claim)
        return claim;
    claim = g_new(Claim, 1);
    *claim = (Claim){hash, demand->subscription, site, .claimant = {.role = role, .framework = demand->framework}};
    if (site) {
        claim->claimant.reach = site->reach;
        claim->claimant.site = site->id;
        claim->claimant.slots = site->slots;
    }
    g_hash_table_add(division->by_hash, claim);
    return *vec_add(division->claims) = claim;
}

static bool wants_anything(const Demand *demand, Basis basis)
{
    if (basis == BASIS_IDEAL)
        return demand->ideal_jobs.count > 0 || demand->backlog_until > 0;
    return demand->waiting + demand->running + demand->dropped > 0;
}

static void take_up(Division *division, Demand *demand)
{
    Membership *membership = &demand->memberships[division->basis];
    bool wants = wants_anything(demand, division->basis);

    membership->has_changed = false;
    if (wants && !membership->claim) {
        membership->claim = claim_of(division, demand);
        list_append(&membership->claim->demands, &membership->link, demand);
    }
    if (membership->claim && division->basis == BASIS_PRESENT)
        count_at_present(division, demand);
    if (wants)
        return;
    if (membership->claim)
        g_queue_unlink(&membership->claim->demands, &membership->link);
    *membership = (Membership){0};
    demands_forget_if_over(division->demands, demand);
}

/* For when the sites have changed. */
static void dissolve_claims(Division *division)
{
    VEC_EACH (claim, division->claims)
        LIST_EACH (Demand, demand, (*claim)->demands) {
            Membership *membership = &demand->memberships[division->basis];

            *membership = (Membership){.has_changed = membership->has_changed};
            demands_touch(division->demands, demand, division->basis);
        }
    g_hash_table_remove_all(division->by_hash);
    division->claims.count = 0;
    division->is_stale = true;
}

static int compare_claims(const void *a, const void *b)
{
    const Claim *left = *(const Claim *const *)a;
    const Claim *right = *(const Claim *const *)b;

    if (left->subscription->role != right->subscription->role)
        return COMPARE(left->subscription->role->account.index, right->subscription->role->account.index);
    if (left->claimant.framework != right->claimant.framework)
        return COMPARE(left->claimant.framework, right->claimant.framework);
    return COMPARE(left->hash, right->hash);
}

/* Drops the empty ones, and moves those from @first_new to their places. */
static void tidy_claims(Division *division, uint32_t first_new)
{
    Claim **claims = division->claims.at;
    uint32_t new_count = division->claims.count - first_new;
    uint32_t kept = 0;

    if (new_count > 0) {
        g_autofree Claim **fresh = g_memdup2(claims + first_new, new_count * sizeof(Claim *));

        qsort(fresh, new_count, sizeof(Claim *), compare_claims);
        for (uint32_t old = first_new; new_count > 0;) {
            uint32_t place = old + new_count - 1;

            claims[place] = old > 0 && compare_claims(&claims[old - 1], &fresh[new_count - 1]) > 0 ? claims[--old]
                                                                                                   : fresh[--new_count];
        }
    }
    VEC_EACH (claim, division->claims)
        if ((*claim)->demands.length > 0) {
            claims[kept++] = *claim;
        } else {
            division->is_stale = true;
            g_hash_table_remove(division->by_hash, *claim);
        }
    division->claims.count = kept;
}

static void touch_restless(Demands *demands)
{
    LIST_EACH (Demand, demand, demands->waiting)
        if (demand->is_restless)
            demands_touch(demands, demand, BASIS_PRESENT);
}

void division_gather(Division *division)
{
    Demands *demands = division->demands;
    SupplyEdition edition = supply_refresh(demands->supply);

    if (edition.version != division->edition.version)
        dissolve_claims(division);
    division->edition = edition;
    if (G_UNLIKELY(demands->has_restless) && division->basis == BASIS_PRESENT)
        touch_restless(demands);
    if (demands->changed[division->basis].count == 0)
        return;

    uint32_t first_new = division->claims.count;
    VEC_EACH (demand, demands->changed[division->basis])
        take_up(division, *demand);
    demands->changed[division->basis].count = 0;
    tidy_claims(division, first_new);
}

static RoleTerms terms_of(const void *context, const RolePath *path)
{
    const Measures *measures = context;
    RoleState role = state_role(&measures->state, path);
    const RoleAccount *account = path->id < measures->roles_by_id.count ? measures->roles_by_id.at[path->id] : NULL;

    return (RoleTerms){role.weight > 0 ? role.weight : 1, role.quota, account ? account->reserved : NULL};
}

static void add_to_share(Division *division, Account *account, FrameworkAccount *framework, const Claimant *claimant)
{
    NameSet names = division->demands->measures->share_base.names;
    uint32_t width = g_bit_storage(names);

    if (!division_share_of(division, account)) {
        account->places[division->basis] = division->shares.count;
        *vec_add(division->shares) = (FairShare){account, framework, 0};
        memset(vec_extend(division->amounts, width), 0, width * sizeof(double));
    }

    double *amounts = &division->amounts.at[(size_t)account->places[division->basis] * width];
    NAMES_EACH (name, names)
        amounts[name] += claimant->part * claimant->demand[name];
}

static void sum_shares(Division *division)
{
    const ShareBase *base = &division->demands->measures->share_base;

    division->shares.count = division->amounts.count = 0;
    VEC_EACH (claim, division->claims)
        if (claim_wants_anything(*claim)) {
            SubscriptionAccount *subscription = (*claim)->subscription;

            add_to_share(division, &subscription->framework->account, subscription->framework, &(*claim)->claimant);
            add_to_share(division, &subscription->role->account, NULL, &(*claim)->claimant);
        }
    VEC_EACH (share, division->shares) {
        const double *amounts =
            &division->amounts.at[(size_t)(share - division->shares.at) * g_bit_storage(base->names)];

        NAMES_EACH (name, base->names)
            share->share = MAX(share->share, amounts[name] / AMOUNT_UNIT / base->of[name]);
    }
}

void division_divide(Division *division)
{
    const Measures *measures = division->demands->measures;

    if (!division->is_stale && !measures->state.pool->test.no_short_cuts)
        return;

    Supply *supply = division->demands->supply;
    Commons commons = {measures->state.scalar_names,
                       &measures->state.total,
                       supply_get_network(supply),
                       supply_count_sites(supply),
                       terms_of,
                       measures};
    g_autofree Claimant **claimants = g_new(Claimant *, division->claims.count);
    uint32_t count = 0;

    VEC_EACH (claim, division->claims)
        if (claim_wants_anything(*claim))
            claimants[count++] = &(*claim)->claimant;
    division->is_contended = fair_share_divide(&commons, claimants, count);
    division->is_stale = false;
    division->divisions++;
    sum_shares(division);
}
