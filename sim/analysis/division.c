#include "analysis/division.h"

#include "analysis/fair_share.h"

static RoleTerms terms_of(const void *context, const RolePath *path)
{
    const Measures *measures = context;
    RoleState role = state_role(&measures->state, path);
    const RoleAccount *account = path->id < measures->roles_by_id.count ? measures->roles_by_id.at[path->id] : NULL;

    return (RoleTerms){role.weight > 0 ? role.weight : 1, role.quota, account ? &account->reserved : NULL};
}

static bool share_a_claimant(const Demand *a, const Demand *b)
{
    return a && a->framework == b->framework && a->tenancy == b->tenancy && a->site == b->site &&
           a->applicant.demand->names == b->applicant.demand->names;
}

static void add_to_amounts(double *amounts, const Demand *demand, double tasks)
{
    ITEMS_EACH (item, demand->applicant.demand)
        amounts[item->name] += tasks * (double)item->amount;
}

static void add_to_share(Demands *demands, Basis basis, Account *account, FrameworkAccount *framework,
                         const Demand *demand)
{
    FairShare *share = division_share_of(demands, basis, account);

    if (!share) {
        account->places[basis] = demands->divisions[basis].shares.count;
        share = vec_add(demands->divisions[basis].shares);
        *share = (FairShare){.account = account, .framework = framework};
    }
    add_to_amounts(share->amounts, demand, demand->portions[basis].fair);
}

static void sum_shares(Demands *demands, Basis basis)
{
    Division *division = &demands->divisions[basis];
    const ShareBase *base = &demands->measures->share_base;

    division->shares.count = 0;
    VEC_EACH (demand, demands->all)
        if ((*demand)->portions[basis].wanted > 0) {
            Tenancy *tenancy = (*demand)->tenancy;

            add_to_share(demands, basis, &tenancy->framework->account, tenancy->framework, *demand);
            add_to_share(demands, basis, &tenancy->role->account, NULL, *demand);
        }
    VEC_EACH (share, division->shares)
        NAMES_EACH (name, base->names)
            share->share = MAX(share->share, share->amounts[name] / AMOUNT_UNIT / base->of[name]);
}

/* Returns how many there are. */
static uint32_t fill_claimants(const Demands *demands, Basis basis, Claimant *claimants)
{
    const Demand *last = NULL;
    uint32_t count = 0;

    VEC_EACH (entry, demands->all) {
        const Demand *demand = *entry;
        const Site *site = demand->site;

        if (demand->portions[basis].wanted == 0)
            continue;
        if (!share_a_claimant(last, demand))
            claimants[count++] =
                (Claimant){.role = demand->tenancy->role->path, demand->framework, site->reach, site->id, site->slots};
        claimants[count - 1].tasks += demand->portions[basis].wanted;
        add_to_amounts(claimants[count - 1].demand, demand, demand->portions[basis].wanted);
        last = demand;
    }
    return count;
}

static void divide(Demands *demands, Basis basis)
{
    const Measures *measures = demands->measures;
    Division *division = &demands->divisions[basis];
    Commons commons = {measures->state.scalar_names,
                       &measures->state.total,
                       supply_get_network(demands->supply),
                       supply_count_sites(demands->supply),
                       terms_of,
                       measures};
    g_autofree Claimant *claimants = g_new(Claimant, division->demand_count);
    const Demand *last = NULL;
    uint32_t count = 0;

    division->is_contended = fair_share_divide(&commons, claimants, fill_claimants(demands, basis, claimants));
    VEC_EACH (demand, demands->all) {
        Portion *portion = &(*demand)->portions[basis];

        portion->fair = 0;
        if (portion->wanted == 0)
            continue;
        count += !share_a_claimant(last, *demand);
        portion->fair = claimants[count - 1].part * portion->wanted;
        last = *demand;
    }
    sum_shares(demands, basis);
}

const Division *division_update(Demands *demands, Basis basis, double (*wanted_by)(const Demands *, const Demand *))
{
    Division *division = &demands->divisions[basis];

    demands_refresh(demands);
    division->demand_count = 0;
    VEC_EACH (demand, demands->all) {
        double wanted = (*demand)->site ? wanted_by(demands, *demand) : 0;

        wanted = wanted > 0 ? MIN(wanted, (*demand)->site->slots) : 0;
        division->is_stale |= wanted != (*demand)->portions[basis].wanted;
        division->demand_count += wanted > 0;
        (*demand)->portions[basis].wanted = wanted;
    }
    if (division->is_stale)
        divide(demands, basis);
    division->is_stale = false;
    return division;
}

/* The waiting tasks whose own agent is away. */
static uint64_t count_stranded(const ClusterState *state, const Demand *demand)
{
    uint64_t count = 0;

    LIST_EACH (const JobAccount, account, demand->waiting_jobs)
        for (uint32_t i = 0; account->job->waiting_for_home > 0 && i < account->job->task_count; i++) {
            const TaskState *task = &account->job->tasks[i];

            count += task->is == TASK_IS_WAITING && task->has_home && !state->agents.at[task->agent].active;
        }
    return count;
}

/* A backlog has no end of tasks, however few of them wait at a time. */
static double wanted_at_present(const Demands *demands, const Demand *demand)
{
    uint64_t stranded = demand->applicant.is_stateful ? count_stranded(&demands->measures->state, demand) : 0;

    return demand->waiting_in_backlog > stranded
               ? demand->site->slots
               : (double)(demand->running + demand->waiting + demand->dropped - stranded);
}

const Division *division_of_present(Demands *demands)
{
    return division_update(demands, BASIS_PRESENT, wanted_at_present);
}
