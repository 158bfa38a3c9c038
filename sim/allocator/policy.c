#include "allocator/policy.h"

/* The build defines EACH_FILTER_POLICY from the files in policies/. */
#include "policy_list.h"

#define DECLARE(policy) extern const FilterPolicy policy;
#define LIST(policy) &(policy),

EACH_FILTER_POLICY(DECLARE)

const FilterPolicy *const filter_policies[] = {EACH_FILTER_POLICY(LIST) NULL};
