/* Resource sets, and the pool that they are interned in.
 *
 * A set is immutable and equal sets are the same pointer. So an offer of all that is free, and its decline, move one
 * pointer, and other arithmetic is usually a hit in the pool's memo.
 *
 * Sets that nobody holds any more are collected by mark and sweep, at moments that the pool's owner chooses: when
 * pool_wants_collection() says so, it has every holder call resources_mark() and then calls pool_sweep(). */
#pragma once

#include "base/aligned.h"
#include "base/hash.h"
#include "base/ids.h"
#include "resources/kind.h"
#include "resources/narrow.h"
#include "resources/ranges.h"

typedef struct {
    const Kind *kind;
    Amount amount; /* of ranges and sets: the number of members, in thousandths too */
    const Range *ranges;
    uint32_t range_count;
    NameId name;        /* the kind's */
    uint8_t traits;     /* the kind's */
    uint16_t owner_tag; /* the kind's */
} Item;

typedef struct Resources Resources;

/* A set in two: what is not reserved, and what is. */
typedef struct {
    const Resources *open, *reserved;
} Parts;

/* Two cache lines, of which most uses read the first. The pool keeps them side by side, apart from their items. */
struct Resources {
    alignas(CACHE_LINE) uint64_t hash; /* of the content: the same on every machine, and the sum of its items' */
    const struct Minimum *minimum;     /* a note of the last minimum that it was held against */
    uint32_t id;                       /* dense; 0 for the empty set. After a collection, another set may have it. */
    NameSet names;
    uint8_t traits; /* of any item */
    bool meets_minimum;
    bool is_simple;        /* it is not wide, and has nothing reserved or revocable */
    bool has_open : 1;     /* something is not reserved */
    bool has_sub_role : 1; /* among the owners of its reservations; it is known only if there is a sole owner */
    bool marked : 1, pinned : 1;
    Amount scalars[NARROW_NAMES], amounts[NARROW_NAMES]; /* without and with ranges and sets */
    Parts parts;                                         /* a note, of a set that has both, until the next collection */
    const Item *items; /* by kind, indivisible ones of a kind by size; none is empty */
    uint32_t count;
    uint32_t sole_owner; /* the id of the top-level role, if everything is reserved within that one; else NO_ID */
};

/* Whether it has a name that is not narrow. */
static inline bool resources_are_wide(const Resources *set)
{
    return set->names >= NAME_BIT(NARROW_NAMES);
}

#define ITEMS_EACH(item, set)                                                                                          \
    for (const Item *item = (set)->items, *item##_end = item + (set)->count; item != item##_end; item++)

extern const Resources resources_none;
#define NO_RESOURCES (&resources_none)

typedef enum {
    MEMO_ADD = 1,
    MEMO_SUBTRACT,
    MEMO_DEDUCT,
    MEMO_FOR_ROLE,
    MEMO_FOR_ROLE_OF_LARGE,
    MEMO_TAKE,
    MEMO_KEEP,
    MEMO_REPLACE,
    MEMO_UNDO,
} MemoOperation;

typedef struct {
    uintptr_t left; /* with the operation in its low bits */
    uint64_t right;
    const Resources *result;
} Memo;

typedef struct {
    uint64_t hash;
    Resources *set;
} PoolSlot;

/* Switches for tests, of which none may change a result. They are here because every part of a run has the pool. */
typedef struct {
    bool no_short_cuts;  /* do all work at once and in the plain way: nothing is skipped, put off or recalled */
    bool check_caches;   /* after each step, recompute what is cached, and abort if it differs */
    bool collect_always; /* collect resource sets at every chance */
} TestMode;

/* Invariants:
 * - Each live set is in one of @slots, and no two are equal. At most half of the slots, a power of 2, are taken.
 * - Every other set of @slabs is spare.
 * - Memos, @parsed, @texts and the notes of parts name only live sets: a collection empties them. */
typedef struct {
    TestMode test; /* see pool_set_test_mode() */
    Arena *arena;  /* for whatever should live as long as the pool */
    Vocabulary vocabulary;
    const Kind *plain_kinds[MAX_RESOURCE_NAMES]; /* by name, once asked for */
    GHashTable *attribute_sets;
    GHashTable *parsed, *texts; /* from text to set, and back */

    VEC(Resources *) slabs;
    VEC(Resources *) spare_sets; /* their items are NULL */
    PoolSlot *slots;
    size_t slot_mask, set_count, collect_at;
    size_t item_count, collect_at_items; /* a few sets can be large: each stateful task adds items to its agent's */
    uint64_t collections;                /* so far */
    Memo *memos;
    unsigned memo_shift; /* there are 2^(64 - this) of them */

    VEC(Item) draft; /* the set being built */
    VEC(Range) draft_ranges;
} ResourcePool;

/* Its test mode is what the environment variable OFFERSIM_TEST lists: no-short-cuts, check-caches, collect-always. */
ResourcePool *pool_new(void);
void pool_free(ResourcePool *pool);

/* Before anything runs in the pool. */
void pool_set_test_mode(ResourcePool *pool, TestMode mode);

/* Building a set: begin with room enough, add items in their order, and finish. Empty items are left out. */
void pool_draft_begin(ResourcePool *pool, uint32_t items, uint32_t ranges);
const Resources *pool_draft_finish(ResourcePool *pool);

/* How a draft came from a @large set, so that most of its summary need not be worked out from all its items. */
typedef struct {
    const Resources *large, *gone, *come;
    uint64_t hash;                /* of the draft */
    Amount amounts[NARROW_NAMES]; /* likewise */
} Derivation;

const Resources *pool_draft_finish_derived(ResourcePool *pool, const Derivation *derivation);

static inline uint64_t item_hash(const Item *item)
{
    uint64_t value = item->kind->hash + (uint64_t)item->amount;

    for (uint32_t i = 0; i < item->range_count; i++)
        value = (value ^ (value >> 29) ^ ((uint64_t)item->ranges[i].first << 32 | item->ranges[i].last)) * HASH_GOLDEN;
    return hash_mix(value);
}

static inline uint32_t resources_count_ranges(const Resources *set)
{
    uint32_t count = 0;

    if (set->traits & TRAIT_MEMBERS)
        ITEMS_EACH (item, set)
            count += item->range_count;
    return count;
}

static inline void pool_draft_scalar(ResourcePool *pool, const Kind *kind, Amount amount)
{
    if (amount > 0)
        pool->draft.at[pool->draft.count++] = (Item){kind, amount, NULL, 0, kind->name, kind->traits, kind->owner_tag};
}

static inline void pool_draft_copy(ResourcePool *pool, const Item *item)
{
    pool->draft.at[pool->draft.count++] = *item;
}

/* The set that is noted to have @parts, or NULL. */
const Resources *pool_find_by_parts(const ResourcePool *pool, Parts parts);

/* For a search that may soon follow. */
static inline void pool_prefetch_by_parts(const ResourcePool *pool, Parts parts)
{
    __builtin_prefetch(&pool->slots[(parts.open->hash + parts.reserved->hash) & pool->slot_mask]);
}

/* Where to compute ranges for pool_draft_ranges(). */
static inline Range *pool_draft_space(ResourcePool *pool)
{
    return pool->draft_ranges.at + pool->draft_ranges.count;
}

void pool_draft_ranges(ResourcePool *pool, const Kind *kind, Ranges ranges);

/* Finds the memo for an operation. If it returns false, the caller must fill in the result before the next call. */
static inline bool pool_recall_by_number(ResourcePool *pool, MemoOperation operation, const Resources *left,
                                         uint64_t right, Memo **memo)
{
    uintptr_t key = (uintptr_t)left | operation;
    uint64_t hash = key * UINT64_C(0x9e3779b97f4a7c15) + right * UINT64_C(0xbf58476d1ce4e5b9);

    *memo = &pool->memos[hash >> pool->memo_shift];
    if ((*memo)->left == key && (*memo)->right == right && !pool->test.no_short_cuts)
        return true;
    **memo = (Memo){key, right, NULL};
    return false;
}

static inline bool pool_recall(ResourcePool *pool, MemoOperation operation, const Resources *left, const void *right,
                               Memo **memo)
{
    return pool_recall_by_number(pool, operation, left, (uintptr_t)right, memo);
}

/* Keeps every set that exists now for the pool's life. */
void pool_pin_all(ResourcePool *pool);

static inline bool pool_wants_collection(const ResourcePool *pool)
{
    return pool->set_count >= pool->collect_at || pool->item_count >= pool->collect_at_items ||
           pool->test.collect_always;
}

/* @set may be NULL. */
static inline void resources_mark(const Resources *set)
{
    if (set && set != NO_RESOURCES)
        ((Resources *)set)->marked = true;
}

void pool_sweep(ResourcePool *pool);

static inline Ranges item_ranges(const Item *item)
{
    return (Ranges){item->ranges, item->range_count};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ResourcePool, pool_free)
