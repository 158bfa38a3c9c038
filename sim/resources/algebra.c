#include "resources/algebra.h"

/* 0 if the items match. */
static inline int compare_items(const Item *a, const Item *b)
{
    if (a->kind != b->kind)
        return kinds_compare(a->kind, b->kind);
    return a->traits & TRAITS_INDIVISIBLE ? COMPARE(a->amount, b->amount) : 0;
}

static inline bool items_match(const Item *a, const Item *b)
{
    return a->kind == b->kind && (!(a->traits & TRAITS_INDIVISIBLE) || a->amount == b->amount);
}

static inline const Item *find_match(const Item *from, const Item *end, const Item *item)
{
    while (from != end && !items_match(item, from))
        from++;
    return from;
}

static void draft_sum(ResourcePool *pool, const Item *a, const Item *b)
{
    if (a->traits & TRAIT_MEMBERS) {
        pool_draft_ranges(pool, a->kind, ranges_union(item_ranges(a), item_ranges(b), pool_draft_space(pool)));
    } else if (a->traits & TRAITS_INDIVISIBLE) {
        pool_draft_copy(pool, a);
        pool_draft_copy(pool, b);
    } else {
        pool_draft_scalar(pool, a->kind, a->amount + b->amount);
    }
}

static void draft_difference(ResourcePool *pool, const Item *a, const Item *b)
{
    if (a->traits & TRAIT_MEMBERS)
        pool_draft_ranges(pool, a->kind, ranges_difference(item_ranges(a), item_ranges(b), pool_draft_space(pool)));
    else
        pool_draft_scalar(pool, a->kind, a->amount - b->amount);
}

/* The first item from @from on that does not come before @item. */
static const Item *find_item(const Item *from, const Item *end, const Item *item)
{
    while (from < end) {
        const Item *middle = from + (end - from) / 2;

        if (compare_items(middle, item) < 0)
            from = middle + 1;
        else
            end = middle;
    }
    return from;
}

static void draft_copy_all(ResourcePool *pool, const Item *from, const Item *end)
{
    memcpy(pool->draft.at + pool->draft.count, from, (size_t)(end - from) * sizeof *from);
    pool->draft.count += (uint32_t)(end - from);
}

/* A large set on its way into the draft. */
typedef struct {
    const Item *next, *end;
    Derivation derivation; /* of the draft and the rest together */
} Copy;

static inline void count_item(Derivation *derivation, const Item *item, Amount sign)
{
    derivation->hash += (uint64_t)sign * item_hash(item);
    if (item->name < NARROW_NAMES)
        derivation->amounts[item->name] += sign * item->amount;
}

/* Copies all that comes before @item, and then adds it or takes it away. */
static void copy_with(ResourcePool *pool, Copy *copy, MemoOperation operation, const Item *item)
{
    const Item *place = operation == MEMO_ADD ? copy->end : find_match(copy->next, copy->end, item);

    if (place == copy->end)
        place = find_item(copy->next, copy->end, item);
    draft_copy_all(pool, copy->next, place);
    copy->next = place;

    uint32_t unchanged = pool->draft.count;
    if (place < copy->end && compare_items(place, item) == 0) {
        count_item(&copy->derivation, place, -1);
        (operation == MEMO_ADD ? draft_sum : draft_difference)(pool, copy->next++, item);
    } else if (operation == MEMO_ADD) {
        pool_draft_copy(pool, item);
    }
    while (unchanged < pool->draft.count)
        count_item(&copy->derivation, &pool->draft.at[unchanged++], 1);
}

/* An agent's set has a few items for each stateful task, and changes by one task's at a time. So this copies the rest
 * in rows, and takes what it can of the summary from @large. @gone and @come have no kind in common. */
static const Resources *change_few(ResourcePool *pool, const Resources *large, const Resources *gone,
                                   const Resources *come)
{
    Copy copy = {large->items, large->items + large->count, {large, gone, come, .hash = large->hash}};

    memcpy(copy.derivation.amounts, large->amounts, sizeof large->amounts);
    for (uint32_t i = 0, j = 0; i < gone->count || j < come->count;)
        if (j == come->count || (i < gone->count && compare_items(&gone->items[i], &come->items[j]) < 0))
            copy_with(pool, &copy, MEMO_SUBTRACT, &gone->items[i++]);
        else
            copy_with(pool, &copy, MEMO_ADD, &come->items[j++]);
    draft_copy_all(pool, copy.next, copy.end);
    return pool_draft_finish_derived(pool, &copy.derivation);
}

/* Drafts the difference without putting any kinds in order. False if an item of @part has no match in @whole. */
static bool draft_without_part(ResourcePool *pool, const Resources *whole, const Resources *part)
{
    const Item *next = part->items;
    const Item *const end = next + part->count;

    ITEMS_EACH (item, whole)
        if (next == end || !items_match(item, next))
            pool_draft_copy(pool, item);
        else if (item->amount > next++->amount || item->traits & TRAIT_MEMBERS)
            draft_difference(pool, item, next - 1);
    if (next != end)
        pool->draft.count = pool->draft_ranges.count = 0;
    return next == end;
}

/* Such a set is one agent's alone, and so is its reserved part. To work on its parts would only copy it twice. */
static inline bool is_large(const ResourcePool *pool, const Resources *set)
{
    return set->count > LARGE_SET && !pool->test.no_short_cuts;
}

static bool is_far_larger(const ResourcePool *pool, const Resources *a, const Resources *b)
{
    return a->count > 4 * b->count + 4 && !pool->test.no_short_cuts;
}

static const Resources *merge(ResourcePool *pool, MemoOperation operation, const Resources *a, const Resources *b)
{
    pool_draft_begin(pool, a->count + b->count, resources_count_ranges(a) + resources_count_ranges(b));
    if (is_far_larger(pool, a, b))
        return operation == MEMO_ADD ? change_few(pool, a, NO_RESOURCES, b) : change_few(pool, a, b, NO_RESOURCES);
    if (operation == MEMO_ADD && is_far_larger(pool, b, a))
        return change_few(pool, b, NO_RESOURCES, a);
    if (operation != MEMO_ADD && is_large(pool, b) && resources_contain(b, a))
        return NO_RESOURCES;
    if (operation != MEMO_ADD && is_large(pool, a) && draft_without_part(pool, a, b))
        return pool_draft_finish(pool);
    for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
        int order = j == b->count ? -1 : i == a->count ? 1 : compare_items(&a->items[i], &b->items[j]);

        if (order < 0)
            pool_draft_copy(pool, &a->items[i]);
        else if (order == 0)
            (operation == MEMO_ADD ? draft_sum : draft_difference)(pool, &a->items[i], &b->items[j]);
        else if (operation == MEMO_ADD)
            pool_draft_copy(pool, &b->items[j]);
        i += order <= 0;
        j += order >= 0;
    }
    return pool_draft_finish(pool);
}

static const Resources *join(ResourcePool *pool, Parts parts)
{
    if (parts.open == NO_RESOURCES || parts.reserved == NO_RESOURCES)
        return parts.open == NO_RESOURCES ? parts.reserved : parts.open;

    const Resources *set = pool_find_by_parts(pool, parts);
    if (!set) {
        set = merge(pool, MEMO_ADD, parts.open, parts.reserved);
        ((Resources *)set)->parts = parts;
    }
    return set;
}

/* A set with both parts is often one agent's alone, while its parts recur. So the work is done on those. */
static G_GNUC_NO_INLINE const Resources *combine_parts(ResourcePool *pool, MemoOperation operation, const Resources *a,
                                                       const Resources *b)
{
    Parts parts = resources_parts(pool, a);

    if (operation == MEMO_ADD)
        return join(pool, parts_add(pool, parts, b));
    return join(pool, operation == MEMO_DEDUCT ? parts_deduct(pool, parts, b) : parts_subtract(pool, parts, b));
}

static bool share_a_kind(const Resources *a, const Resources *b)
{
    ITEMS_EACH (one, a)
        ITEMS_EACH (other, b)
            if (one->kind == other->kind)
                return true;
    return false;
}

static const Resources *replace_few(ResourcePool *pool, const Resources *set, const Resources *old,
                                    const Resources *new)
{
    Memo *memo;

    if (pool_recall_by_number(pool, MEMO_REPLACE, set, (uint64_t)old->id << 32 | new->id, &memo))
        return memo->result;
    pool_draft_begin(pool, set->count + new->count,
                     resources_count_ranges(set) + resources_count_ranges(old) + resources_count_ranges(new));
    return memo->result = change_few(pool, set, old, new);
}

/* It copies a large set only once, and joins the parts of a small one only once. */
const Resources *resources_replace(ResourcePool *pool, const Resources *set, const Resources *old, const Resources *new)
{
    if (pool->test.no_short_cuts)
        return resources_add(pool, resources_subtract(pool, set, old), new);
    if (is_large(pool, set) && old->count + new->count <= LARGE_SET && !share_a_kind(old, new))
        return replace_few(pool, set, old, new);
    return join(pool, parts_add(pool, parts_subtract(pool, resources_parts(pool, set), old), new));
}

const Resources *resources_combine(ResourcePool *pool, MemoOperation operation, const Resources *a, const Resources *b)
{
    Memo *memo;

    if (G_UNLIKELY((a->traits | b->traits) & TRAIT_RESERVED) && (a->has_open || b->has_open) &&
        !pool->test.no_short_cuts && !is_large(pool, a) && !is_large(pool, b))
        return combine_parts(pool, operation, a, b);
    if (pool_recall(pool, operation, a, b, &memo))
        return memo->result;
    g_assert(operation != MEMO_DEDUCT || resources_contain(a, b));
    return memo->result = merge(pool, operation, a, b);
}

static int compare_drafted(const void *a, const void *b)
{
    return compare_items(a, b);
}

/* Drafts all the items in their order. False if two would have to be added up. */
static bool draft_union(ResourcePool *pool, const Resources *const *sets, uint32_t count)
{
    pool_draft_begin(pool, count, 0);
    for (uint32_t i = 0; i < count; i++) {
        vec_reserve(pool->draft, pool->draft.count + sets[i]->count);
        draft_copy_all(pool, sets[i]->items, sets[i]->items + sets[i]->count);
    }
    vec_sort(pool->draft, compare_drafted);
    for (uint32_t i = 1; i < pool->draft.count; i++)
        if (pool->draft.at[i].kind == pool->draft.at[i - 1].kind)
            return false;
    return true;
}

const Resources *resources_sum_items(ResourcePool *pool, const Resources **items, uint32_t count)
{
    if (count > 2 && !pool->test.no_short_cuts && draft_union(pool, items, count))
        return pool_draft_finish(pool);
    return resources_sum(pool, items, count);
}

const Resources *resources_sum(ResourcePool *pool, const Resources **sets, uint32_t count)
{
    for (uint32_t step = 1; step < count; step *= 2)
        for (uint32_t i = 0; i + step < count; i += 2 * step)
            sets[i] = resources_add(pool, sets[i], sets[i + step]);
    return count > 0 ? sets[0] : NO_RESOURCES;
}

static G_GNUC_NO_INLINE bool contains_each_item(const Resources *whole, const Resources *part)
{
    if (whole->parts.reserved == part)
        return true;
    if (whole->parts.open && part->parts.open)
        return resources_contain(whole->parts.open, part->parts.open) &&
               resources_contain(whole->parts.reserved, part->parts.reserved);
    if (resources_are_plainly_short(whole, part))
        return false;

    const Item *have = whole->items;
    const Item *const end = have + whole->count;
    const bool is_sparse = whole->count > 8 * LARGE_SET && whole->count > 32 * part->count;
    ITEMS_EACH (want, part) {
        if (is_sparse)
            have = find_item(have, end, want);
        while (have != end && !items_match(want, have))
            have++;
        if (have == end || have->amount < want->amount ||
            (want->traits & TRAIT_MEMBERS && !ranges_contain(item_ranges(have), item_ranges(want))))
            return false;
        have++;
    }
    return true;
}

bool resources_contain_items(const Resources *whole, const Resources *part)
{
    Amount signs = 0;

    if (!whole->is_simple || !part->is_simple || part->traits || whole->traits & TRAITS_INDIVISIBLE)
        return contains_each_item(whole, part);
    /* Each has at most one scalar of a name. */
    for (size_t name = 0; name < NARROW_NAMES; name++)
        signs |= whole->scalars[name] - part->scalars[name];
    return signs >= 0;
}

/* An agent may have reservations for a hundred roles. The tags rule most out with no look at their kinds. */
static const Resources *select_for_role(ResourcePool *pool, const Resources *set, const RolePath *role)
{
    const uint16_t tag = role_tag(role);
    bool owns_any = false;
    Memo *memo;

    pool_draft_begin(pool, set->count, 0);
    ITEMS_EACH (item, set)
        if (G_UNLIKELY(item->owner_tag == tag) && role_is_within(role, item->kind->reservation->role)) {
            pool_draft_copy(pool, item);
            owns_any = true;
        } else if (G_UNLIKELY(item->owner_tag == 0)) {
            pool_draft_copy(pool, item);
        }
    if (pool->draft.count == 0 || pool->draft.count == set->count)
        return pool->draft.count ? set : NO_RESOURCES;
    /* All roles that own nothing here share one memo. */
    if (pool_recall(pool, MEMO_FOR_ROLE, set, owns_any ? role : NULL, &memo))
        return memo->result;
    return memo->result = pool_draft_finish(pool);
}

const Resources *resources_select_for_role(ResourcePool *pool, const Resources *set, const RolePath *role)
{
    Memo *memo;

    if (!is_large(pool, set))
        return select_for_role(pool, set, role);
    if (pool_recall(pool, MEMO_FOR_ROLE_OF_LARGE, set, role, &memo))
        return memo->result;

    const Resources *selected = select_for_role(pool, set, role);
    pool_recall(pool, MEMO_FOR_ROLE_OF_LARGE, set, role, &memo); /* that may have used the same memo */
    return memo->result = selected;
}

/* The items that have one of @names, and none of @traits. */
static const Resources *keep_items(ResourcePool *pool, const Resources *set, NameSet names, unsigned traits)
{
    pool_draft_begin(pool, set->count, 0);
    ITEMS_EACH (item, set)
        if (names & NAME_BIT(item->name) && !(item->traits & traits))
            pool_draft_copy(pool, item);
    return pool_draft_finish(pool);
}

const Resources *resources_without(ResourcePool *pool, const Resources *set, unsigned traits)
{
    return set->traits & traits ? keep_items(pool, set, set->names, traits) : set;
}

Parts resources_split(ResourcePool *pool, const Resources *set)
{
    if (!set->has_open)
        return (Parts){NO_RESOURCES, set};
    if (set->parts.open)
        return set->parts;

    const Resources *open = resources_without(pool, set, TRAIT_RESERVED);
    Parts parts = {open, merge(pool, MEMO_SUBTRACT, set, open)};
    if (!pool->test.no_short_cuts)
        ((Resources *)set)->parts = parts;
    return parts;
}

const Resources *resources_keep_names(ResourcePool *pool, const Resources *set, NameSet names)
{
    Memo *memo;

    if (!(set->names & ~names))
        return set;
    if (pool_recall(pool, MEMO_KEEP, set, GUINT_TO_POINTER(set->names & names), &memo))
        return memo->result;
    return memo->result = keep_items(pool, set, names, 0);
}

const Resources *resources_cut(ResourcePool *pool, const Resources *set, const Amount *amounts)
{
    uint32_t whole = 0;

    while (whole < set->count && amounts[whole] == set->items[whole].amount)
        whole++;
    if (whole == set->count)
        return set;
    pool_draft_begin(pool, set->count, 0);
    for (uint32_t i = 0; i < set->count; i++)
        if (set->items[i].traits & TRAIT_MEMBERS)
            pool_draft_copy(pool, &set->items[i]);
        else
            pool_draft_scalar(pool, set->items[i].kind, amounts[i]);
    return pool_draft_finish(pool);
}

const Resources *resources_of_scalar(ResourcePool *pool, const Kind *kind, Amount amount)
{
    pool_draft_begin(pool, 1, 0);
    pool_draft_scalar(pool, kind, amount);
    return pool_draft_finish(pool);
}

const Resources *resources_of_item(ResourcePool *pool, const Kind *kind, const Item *item)
{
    if (kind->type == VALUE_SCALAR)
        return resources_of_scalar(pool, kind, item->amount);
    pool_draft_begin(pool, 1, 0);
    pool_draft_ranges(pool, kind, item_ranges(item));
    return pool_draft_finish(pool);
}
