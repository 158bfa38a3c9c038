/* The sums that the rules of quota.h need, as a stream of events implies them. */
#pragma once

#include "events/state.h"
#include "rules/quota.h"

typedef struct {
    Quantities reserved, plain_used, plain_offered;
} TreeHoldings;

/* A zeroed one is empty. */
typedef struct {
    VEC(TreeHoldings) trees; /* by top-level role */
    Quantities plain_total, plain_used;
} QuotaBook;

/* Before @event is applied to @state. Offers count only for a reader who also shows them to quota_book_see_offers(). */
void quota_book_see(QuotaBook *book, const ClusterState *state, const Event *event);
void quota_book_see_offers(QuotaBook *book, const ClusterState *state, const Event *event);
void quota_book_clear(QuotaBook *book);

/* How many times @wanted fits below @role's limit. INT64_MAX if that does not bind it. */
int64_t quota_book_times_below_limit(const QuotaBook *book, const ClusterState *state, const RolePath *role,
                                     const Resources *wanted, bool with_offers);

/* How many times @role may have @wanted of the room that tasks leave, before the rest is held back for the guarantees
 * of others. INT64_MAX if the room itself runs out first. */
int64_t quota_book_times_not_held_back(const QuotaBook *book, const ClusterState *state, const RolePath *role,
                                       const Resources *wanted);

/* What the guarantee of the top-level @role lacks of the resource @name, offers aside. */
Amount quota_book_unmet(const QuotaBook *book, const RoleState *role, NameId name);

static inline bool quota_book_limits(const QuotaBook *book, const ClusterState *state, const RolePath *role,
                                     const Resources *wanted, bool with_offers)
{
    return quota_book_times_below_limit(book, state, role, wanted, with_offers) == 0;
}

static inline bool quota_book_holds_back(const QuotaBook *book, const ClusterState *state, const RolePath *role,
                                         const Resources *wanted)
{
    return quota_book_times_not_held_back(book, state, role, wanted) == 0;
}
