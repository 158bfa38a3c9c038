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

/* Whether @role's limit keeps it from being given @wanted. */
bool quota_book_limits(const QuotaBook *book, const ClusterState *state, const RolePath *role, const Resources *wanted,
                       bool with_offers);

/* Whether tasks leave room for @wanted, but it is held back from @role for the guarantees of others. */
bool quota_book_holds_back(const QuotaBook *book, const ClusterState *state, const RolePath *role,
                           const Resources *wanted);
