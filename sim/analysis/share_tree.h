/* For fair_share.c: progressive filling down the role tree, in closed form. It knows weights and quota, but not how
 * much there is: it tells what each claimant has as the root's level rises. */
#pragma once

#include "analysis/claimant.h"

typedef struct ShareTree ShareTree;

/* No claimant grows past its `part`. */
ShareTree *share_tree_new(const Commons *commons, Claimant *const *claimants, uint32_t count);
void share_tree_free(ShareTree *tree);

/* The number of stages of the filling. At the first all have nothing, at the last each has all that it can, and from
 * one to the next all grow evenly. */
uint32_t share_tree_count_stages(ShareTree *tree);

/* Sets @parts, by claimant. The stages must have been counted since the last share_tree_cap(). */
void share_tree_read(const ShareTree *tree, uint32_t stage, double *parts);

/* The claimant grows no further than @part. */
void share_tree_cap(ShareTree *tree, uint32_t claimant, double part);

/* What the role's own frameworks may have of @name together, in thousandths. */
double role_terms_limit(RoleTerms terms, NameId name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShareTree, share_tree_free)
