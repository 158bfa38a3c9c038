#include "analysis/network.h"

#include "base/hash.h"

#include <stdlib.h>

/* Less than this many thousandths is a rounding error. */
#define NOTHING 1e-6

enum { CLOSED = UINT32_MAX };

typedef struct Lot Lot;

typedef struct {
    uint32_t reach;
    Lot *lot;
    double flow;
} Edge;

/* All the stocks that are in exactly the same reaches. */
struct Lot {
    Quantities capacity;
    VEC(Edge *) edges;
    double left;
    uint32_t visit;
};

typedef struct {
    VEC(Edge) edges; /* those to the least shared lots first, which leaves little to reroute */
    uint32_t visit;
} Source;

struct Network {
    VEC(Lot) lots;
    VEC(Source) sources; /* by reach */
    uint32_t visit;      /* the present search. What a search that failed has seen is CLOSED. */
};

/* Returns the lot of each stock. */
static uint32_t *add_lots(Network *network, const Quantities *stocks, uint32_t stock_count, const Reach *reaches,
                          uint32_t reach_count)
{
    g_autofree uint64_t *signatures = g_new0(uint64_t, stock_count + 1);
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_int64_hash, g_int64_equal);
    uint32_t *lots = g_new(uint32_t, stock_count + 1);

    for (uint32_t i = 0; i < reach_count; i++)
        VEC_EACH (stock, reaches[i])
            signatures[*stock] = hash_combine(signatures[*stock], i);
    for (uint32_t i = 0; i < stock_count; i++) {
        const uint64_t *first = g_hash_table_lookup(firsts, &signatures[i]);

        lots[i] = first ? lots[first - signatures] : network->lots.count;
        if (!first)
            g_hash_table_add(firsts, &signatures[i]);
        vec_cover(network->lots, lots[i]);
        for (size_t name = 0; name < MAX_RESOURCE_NAMES; name++)
            network->lots.at[lots[i]].capacity.of[name] += stocks[i].of[name];
    }
    return lots;
}

static int compare_edges(const void *a, const void *b)
{
    const Lot *left = ((const Edge *)a)->lot;
    const Lot *right = ((const Edge *)b)->lot;

    return left->edges.count != right->edges.count ? COMPARE(left->edges.count, right->edges.count)
                                                   : COMPARE(left, right);
}

Network *network_new(const Quantities *stocks, uint32_t stock_count, const Reach *reaches, uint32_t reach_count)
{
    Network *network = g_new0(Network, 1);
    g_autofree uint32_t *lots = add_lots(network, stocks, stock_count, reaches, reach_count);

    for (uint32_t i = 0; i < reach_count; i++) {
        vec_cover(network->sources, i);
        VEC_EACH (stock, reaches[i]) {
            Lot *lot = &network->lots.at[lots[*stock]];

            if (lot->visit == i + 1)
                continue;
            lot->visit = i + 1;
            *vec_add(network->sources.at[i].edges) = (Edge){i, lot, 0};
            *vec_add(lot->edges) = NULL;
        }
    }
    VEC_EACH (source, network->sources)
        vec_sort(source->edges, compare_edges);
    VEC_EACH (lot, network->lots)
        lot->edges.count = 0;
    VEC_EACH (source, network->sources)
        VEC_EACH (edge, source->edges)
            *vec_add(edge->lot->edges) = edge;
    return network;
}

void network_free(Network *network)
{
    VEC_EACH (lot, network->lots)
        vec_free(lot->edges);
    VEC_EACH (source, network->sources)
        vec_free(source->edges);
    vec_free(network->lots);
    vec_free(network->sources);
    g_free(network);
}

uint32_t network_count_reaches(const Network *network)
{
    return network->sources.count;
}

static void begin_afresh(Network *network, NameId name)
{
    network->visit = 0;
    VEC_EACH (lot, network->lots) {
        lot->left = (double)lot->capacity.of[name];
        lot->visit = 0;
    }
    VEC_EACH (source, network->sources) {
        source->visit = 0;
        VEC_EACH (edge, source->edges)
            edge->flow = 0;
    }
}

/* Draws up to @wanted for @source: from what is left, or else from what others can draw elsewhere. */
static double draw(Network *network, Source *source, double wanted)
{
    double missing = wanted;

    source->visit = network->visit;
    VEC_EACH (edge, source->edges) {
        double amount = MIN(missing, edge->lot->left);

        edge->lot->left -= amount;
        edge->flow += amount;
        if ((missing -= amount) <= NOTHING)
            return wanted;
    }
    VEC_EACH (edge, source->edges) {
        if (edge->lot->visit >= network->visit)
            continue;
        edge->lot->visit = network->visit;
        VEC_EACH (other, edge->lot->edges) {
            Source *rival = &network->sources.at[(*other)->reach];

            if ((*other)->flow <= NOTHING || rival->visit >= network->visit)
                continue;

            double amount = draw(network, rival, MIN(missing, (*other)->flow));
            (*other)->flow -= amount;
            edge->flow += amount;
            if ((missing -= amount) <= NOTHING)
                return wanted;
        }
    }
    return wanted - missing;
}

/* Closes @source and all that it could draw on through others. Returns what that has of @name. */
static double close_source(Network *network, Source *source, NameId name)
{
    double capacity = 0;

    source->visit = CLOSED;
    VEC_EACH (edge, source->edges) {
        if (edge->lot->visit == CLOSED)
            continue;
        edge->lot->visit = CLOSED;
        capacity += (double)edge->lot->capacity.of[name];
        VEC_EACH (other, edge->lot->edges)
            if ((*other)->flow > NOTHING && network->sources.at[(*other)->reach].visit != CLOSED)
                capacity += close_source(network, &network->sources.at[(*other)->reach], name);
    }
    return capacity;
}

bool network_falls_short(Network *network, NameId name, const double *asked, bool *is_short, double *capacity)
{
    bool any = false;

    *capacity = 0;
    begin_afresh(network, name);
    for (uint32_t i = 0; i < network->sources.count; i++) {
        Source *source = &network->sources.at[i];
        double missing = asked[i];

        for (double drawn = missing; missing > NOTHING && drawn > NOTHING; missing -= drawn) {
            network->visit++;
            drawn = draw(network, source, missing);
        }
        if (missing > 1e-7 * asked[i] + 1e3 * NOTHING) {
            *capacity += close_source(network, source, name);
            any = true;
        }
    }
    for (uint32_t i = 0; any && i < network->sources.count; i++)
        is_short[i] = network->sources.at[i].visit == CLOSED;
    return any;
}

static void spread_group(Network *network, uint32_t reach, uint32_t *groups)
{
    VEC_EACH (edge, network->sources.at[reach].edges) {
        if (edge->lot->visit == CLOSED)
            continue;
        edge->lot->visit = CLOSED;
        VEC_EACH (other, edge->lot->edges)
            if (groups[(*other)->reach] != NO_ID && groups[(*other)->reach] != groups[reach]) {
                groups[(*other)->reach] = groups[reach];
                spread_group(network, (*other)->reach, groups);
            }
    }
}

void network_group(Network *network, uint32_t *groups)
{
    begin_afresh(network, 0);
    for (uint32_t i = 0; i < network->sources.count; i++)
        if (groups[i] == i)
            spread_group(network, i, groups);
}
