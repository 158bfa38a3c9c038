/* A node's share, and the key that its sorter makes of it. */
#pragma once

#include "allocator/core.h"

/* What shares are measured against, by the ledger as it is now. */
void shares_find_base(const Allocator *allocator, ShareBase *base);

/* Unweighted. */
double shares_of(const Allocator *allocator, const Node *node);

/* For the node's Rank. */
uint64_t shares_sort_key_by_whole_rule(const Allocator *allocator, const Node *node);

static ALWAYS_INLINE uint64_t shares_sort_key(const Allocator *allocator, const Node *node)
{
    if (G_UNLIKELY(!allocator->has_plain_keys || node->weight != 1))
        return shares_sort_key_by_whole_rule(allocator, node);
    return rank_key_of_share(dominant_share(&node->held, &allocator->share_base));
}
