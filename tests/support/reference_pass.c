/* The reference's pass. Every share and sum is worked out afresh whenever it is needed. */
#include "reference.h"

#include "resources/text.h"

#include <stdlib.h>

typedef struct {
    Reference *reference;
    Quantities total, required, headroom, consumed[REFERENCE_MOST];
    PassResult result;
} Pass;

typedef struct {
    double share;
    uint64_t count;
    const char *name;
    const RolePath *role;
    bool is_own;
    FrameworkId framework;
} Contender;

static int compare_contenders(const void *a, const void *b)
{
    const Contender *left = a;
    const Contender *right = b;

    if (left->share != right->share)
        return COMPARE(left->share, right->share);
    return left->count != right->count ? COMPARE(left->count, right->count) : strcmp(left->name, right->name);
}

static void add_holding(Quantities *sum, const RefHolding *holding, unsigned except)
{
    quantities_count(sum, holding->offered, except, 1);
    quantities_count(sum, holding->used, except, 1);
}

static void take_away(Quantities *from, const Quantities *amounts)
{
    for (size_t n = 0; n < MAX_RESOURCE_NAMES; n++)
        from->of[n] = MAX(from->of[n] - amounts->of[n], 0);
}

static Quantities less(Quantities from, const Quantities *amounts)
{
    take_away(&from, amounts);
    return from;
}

static bool is_empty(const Quantities *amounts)
{
    return memcmp(amounts, &(Quantities){0}, sizeof *amounts) == 0;
}

static double share_of(const Pass *pass, const RolePath *role, bool with_subtree, FrameworkId framework)
{
    Quantities held = {0};
    double share = 0;

    VEC_EACH (holding, pass->reference->holdings)
        if ((with_subtree ? role_is_within(holding->role, role) : holding->role == role) &&
            (framework == NO_ID || holding->framework == framework))
            add_holding(&held, holding, TRAIT_MEMBERS);
    for (size_t n = 0; n < MAX_RESOURCE_NAMES; n++)
        if (pass->total.of[n] > 0 && !(pass->reference->config->unshared_names & NAME_BIT(n)))
            share = MAX(share, amount_to_double(held.of[n]) / amount_to_double(pass->total.of[n]));
    return share;
}

static void list_roles(const Pass *pass, const RolePath *parent, GPtrArray *order)
{
    const Reference *reference = pass->reference;
    Contender children[REFERENCE_MOST];
    size_t count = 0;

    if (parent && reference_has_tracked(reference, parent, true, false))
        children[count++] = (Contender){
            share_of(pass, parent, false, NO_ID), reference->roles[parent->id].own_count, "", parent, true, NO_ID};
    for (const RefRole *role = reference->roles; role->path; role++)
        if (role->path->parent == parent && reference_has_tracked(reference, role->path, true, true))
            children[count++] = (Contender){share_of(pass, role->path, true, NO_ID) / role->weight,
                                            role->count,
                                            role->path->text,
                                            role->path,
                                            false,
                                            NO_ID};
    qsort(children, count, sizeof *children, compare_contenders);
    for (size_t i = 0; i < count; i++)
        if (children[i].is_own)
            g_ptr_array_add(order, (RolePath *)parent);
        else
            list_roles(pass, children[i].role, order);
}

/* Names outside @budget.names are left whole. */
static const Resources *shrink(ResourcePool *pool, const Resources *plain, Bounds budget)
{
    const Resources *kept = NO_RESOURCES;

    ITEMS_EACH (item, plain) {
        Amount *left = &budget.amounts.of[item->name];
        Amount amount = !(budget.names & NAME_BIT(item->name)) || item->amount <= *left ? item->amount
                        : item->kind->mount                                             ? 0
                                                                                        : *left;

        *left -= amount;
        kept = resources_add(pool, kept, resources_of_scalar(pool, item->kind, amount));
    }
    return kept;
}

static Quantities quantities_of(const Resources *set)
{
    Quantities sum = {0};

    quantities_count(&sum, set, 0, 1);
    return sum;
}

static const Resources *available_to(const Pass *pass, AgentId id, FrameworkId framework,
                                     const Subscription *subscription)
{
    const Reference *reference = pass->reference;
    const RefAgent *agent = &reference->agents[id];
    unsigned capabilities = reference->frameworks[framework].info->capabilities;
    bool has_gpus = agent->total->names & vocabulary_find_name(&reference->pool->vocabulary, "gpus");
    bool is_remote = agent->info->region && g_strcmp0(agent->info->region, reference->config->region) != 0;

    if (!constraints_admit(subscription->constraints, agent->info->attributes) ||
        (has_gpus && reference->config->filter_gpu_resources && !(capabilities & CAPABLE_OF_GPUS)) ||
        (is_remote && !(capabilities & CAPABLE_OF_REGIONS)))
        return NO_RESOURCES;

    const Resources *available =
        resources_for_role(reference->pool, reference_free_on(reference, id), subscription->role);
    if (!(capabilities & CAPABLE_OF_REVOCABLE))
        available = resources_without(reference->pool, available, TRAIT_REVOCABLE);
    if (!(capabilities & CAPABLE_OF_REFINEMENT))
        available = resources_without(reference->pool, available, TRAIT_REFINED);
    return available;
}

static bool is_filtered(const Reference *reference, const Grant *grant)
{
    VEC_EACH (filter, reference->filters)
        if (filter->place.framework == grant->framework && filter->place.role == grant->role &&
            filter->place.agent == grant->agent && resources_contain(filter->place.resources, grant->resources))
            return true;
    return false;
}

static void give(Pass *pass, Grant grant)
{
    ResourcePool *pool = pass->reference->pool;
    RefHolding *holding = reference_holding(pass->reference, grant.framework, grant.role, grant.agent);

    holding->offered = resources_add(pool, holding->offered, grant.resources);
    reference_count_grant(pass->reference, grant.framework, grant.role);
    VEC_EACH (earlier, pass->result.grants)
        if (earlier->framework == grant.framework && earlier->role == grant.role && earlier->agent == grant.agent) {
            earlier->resources = resources_add(pool, earlier->resources, grant.resources);
            return;
        }
    *vec_add(pass->result.grants) = grant;
}

static void try_framework(Pass *pass, int stage, AgentId id, const RolePath *role, FrameworkId framework)
{
    const Reference *reference = pass->reference;
    ResourcePool *pool = reference->pool;
    const Subscription *subscription = reference_subscription(reference, framework, role);
    const Quota *quota = &reference->roles[role->id].quota;
    Quantities *consumed = &pass->consumed[role->id];
    const Resources *available = available_to(pass, id, framework, subscription);
    const Resources *plain = resources_without(pool, available, TRAITS_NOT_PLAIN);
    const Resources *guaranteed =
        stage == 1 ? shrink(pool, plain, (Bounds){UINT32_MAX, less(quota->guarantees.amounts, consumed)})
                   : NO_RESOURCES;
    Quantities of_guarantee = quantities_of(guaranteed);
    const Resources *extra =
        shrink(pool, resources_subtract(pool, plain, guaranteed),
               (Bounds){quota->limits.names, less(less(quota->limits.amounts, consumed), &of_guarantee)});

    if (!is_empty(&pass->required))
        extra = shrink(pool, extra, (Bounds){UINT32_MAX, less(pass->headroom, &pass->required)});

    const Resources *counted = resources_add(pool, guaranteed, extra);
    Grant grant = {framework, id, role, resources_add(pool, counted, resources_subtract(pool, available, plain))};
    if ((stage == 1 && guaranteed == NO_RESOURCES) || is_filtered(reference, &grant) ||
        !minimum_is_met(subscription->minimum ? subscription->minimum : reference->config->minimum, grant.resources))
        return;
    give(pass, grant);
    quantities_count(consumed, counted, 0, 1);
    take_away(&pass->required, &of_guarantee);
    of_guarantee = quantities_of(counted);
    take_away(&pass->headroom, &of_guarantee);
}

static void try_role(Pass *pass, int stage, AgentId id, const RolePath *role)
{
    const Reference *reference = pass->reference;
    Contender frameworks[REFERENCE_MOST];
    size_t count = 0;

    for (FrameworkId f = 0; f < REFERENCE_MOST; f++) {
        const RefFramework *framework = &reference->frameworks[f];

        if (reference_subscription(reference, f, role) && framework->active && !framework->suppressed[role->id])
            frameworks[count++] = (Contender){
                share_of(pass, role, false, f), framework->count[role->id], framework->info->name, role, false, f};
    }
    qsort(frameworks, count, sizeof *frameworks, compare_contenders);
    for (size_t i = 0; i < count; i++)
        try_framework(pass, stage, id, role, frameworks[i].framework);
}

static void take_stock(Pass *pass)
{
    const Reference *reference = pass->reference;
    Quantities held = {0};
    Quantities held_unreserved = {0};
    Quantities reserved = {0};
    Quantities free_revocable = {0};

    for (AgentId a = 0; a < REFERENCE_MOST; a++) {
        if (!reference->agents[a].info)
            continue;
        quantities_count(&pass->total, reference->agents[a].total, TRAIT_MEMBERS, 1);
        ITEMS_EACH (item, reference->agents[a].total)
            if ((item->traits & (TRAIT_RESERVED | TRAIT_MEMBERS)) == TRAIT_RESERVED) {
                reserved.of[item->name] += item->amount;
                pass->consumed[item->kind->reservation->role->top->id].of[item->name] += item->amount;
            }
        ITEMS_EACH (item, reference_free_on(reference, a))
            free_revocable.of[item->name] += item->traits & TRAIT_REVOCABLE ? item->amount : 0;
    }
    VEC_EACH (holding, reference->holdings) {
        add_holding(&held, holding, TRAIT_MEMBERS);
        add_holding(&held_unreserved, holding, TRAIT_MEMBERS | TRAIT_RESERVED);
        add_holding(&pass->consumed[holding->role->top->id], holding, TRAITS_NOT_PLAIN);
    }
    for (const RefRole *role = reference->roles; role->path; role++)
        for (size_t n = 0; n < MAX_RESOURCE_NAMES; n++)
            pass->required.of[n] += less(role->quota.guarantees.amounts, &pass->consumed[role->path->id]).of[n];

    Quantities held_reserved = less(held, &held_unreserved);
    Quantities idle_reserved = less(reserved, &held_reserved);
    pass->headroom = less(less(less(pass->total, &held), &idle_reserved), &free_revocable);
}

static void make_inverse_offers(Pass *pass)
{
    Reference *reference = pass->reference;

    VEC_EACH (holding, reference->holdings) {
        RefAgent *agent = &reference->agents[holding->agent];
        FrameworkId f = holding->framework;

        if (agent->candidate && agent->under_maintenance && reference->frameworks[f].active &&
            !agent->inverse_outstanding[f] && agent->inverse_filtered_until[f] <= reference->now) {
            agent->inverse_outstanding[f] = true;
            *vec_add(pass->result.inverse_offers) = (InverseOffer){f, holding->agent};
        }
    }
}

void reference_pass(Reference *reference)
{
    g_autofree Pass *pass = g_new0(Pass, 1);

    pass->reference = reference;
    take_stock(pass);
    for (int stage = 1; stage <= 2; stage++)
        for (AgentId a = 0; a < REFERENCE_MOST; a++) {
            if (!reference->agents[a].candidate || !reference->agents[a].active)
                continue;

            g_autoptr(GPtrArray) order = g_ptr_array_new();
            list_roles(pass, NULL, order);
            for (guint i = 0; i < order->len; i++)
                try_role(pass, stage, a, order->pdata[i]);
        }
    make_inverse_offers(pass);
    reference_log_offers(reference->log, reference->pool, reference->now, &pass->result);
    for (AgentId a = 0; a < REFERENCE_MOST; a++)
        reference->agents[a].candidate = false;
    vec_free(pass->result.grants);
    vec_free(pass->result.inverse_offers);
}

void reference_log_offers(GString *log, ResourcePool *pool, SimTime time, const PassResult *pass)
{
    bool inverse[REFERENCE_MOST][REFERENCE_MOST] = {{0}};

    VEC_EACH (grant, pass->grants)
        g_string_append_printf(log, "%s f%u %s a%u %s\n", time_exact(time).text, grant->framework, grant->role->text,
                               grant->agent, resources_get_text(pool, grant->resources));
    VEC_EACH (offer, pass->inverse_offers)
        inverse[offer->framework][offer->agent] = true;
    for (unsigned i = 0; pass->inverse_offers.count > 0 && i < REFERENCE_MOST * REFERENCE_MOST; i++)
        if (inverse[i / REFERENCE_MOST][i % REFERENCE_MOST])
            g_string_append_printf(log, "%s f%u inverse a%u\n", time_exact(time).text, i / REFERENCE_MOST,
                                   i % REFERENCE_MOST);
}
