#include "resources/pool.h"

enum {
    FIRST_SLOTS = 256,
    SLAB_SETS = 512,
    LEAST_GARBAGE = 50000,
    GARBAGE_PER_LIVE_SET = 3,
    LEAST_GARBAGE_ITEMS = 100000
};

/* Each collection clears the memos, so there are few where collections are many. */
enum { MEMO_BITS = 16, FEW_MEMO_BITS = 6 };

/* Loops over the sets in the order of their addresses, last first. The body may give @set up. */
#define SETS_EACH(set, pool)                                                                                           \
    for (size_t set##_index = (size_t)(pool)->slabs.count * SLAB_SETS; set##_index-- > 0;)                             \
        for (Resources *set = &(pool)->slabs.at[set##_index / SLAB_SETS][set##_index % SLAB_SETS]; set && set->items;  \
             set = NULL)

static const Item no_item;
const Resources resources_none = {.is_simple = true, .items = &no_item, .sole_owner = NO_ID};

static TestMode test_mode_of_environment(void)
{
    enum { NO_SHORT_CUTS = 1, CHECK_CACHES = 2, COLLECT_ALWAYS = 4 };
    static const GDebugKey keys[] = {
        {"no-short-cuts", NO_SHORT_CUTS}, {"check-caches", CHECK_CACHES}, {"collect-always", COLLECT_ALWAYS}};
    guint listed = g_parse_debug_string(g_getenv("OFFERSIM_TEST"), keys, G_N_ELEMENTS(keys));

    return (TestMode){listed & NO_SHORT_CUTS, listed & CHECK_CACHES, listed & COLLECT_ALWAYS};
}

void pool_set_test_mode(ResourcePool *pool, TestMode mode)
{
    unsigned bits = mode.collect_always ? FEW_MEMO_BITS : MEMO_BITS;

    pool->test = mode;
    g_free(pool->memos);
    pool->memos = g_new0(Memo, (size_t)1 << bits);
    pool->memo_shift = 64 - bits;
}

ResourcePool *pool_new(void)
{
    ResourcePool *pool = g_new0(ResourcePool, 1);

    pool->arena = arena_new();
    vocabulary_init(&pool->vocabulary, pool->arena);
    pool->attribute_sets = g_hash_table_new(g_str_hash, g_str_equal);
    pool->parsed = g_hash_table_new_full(hash_text_key, g_str_equal, g_free, NULL);
    pool->texts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    pool->slots = g_new0(PoolSlot, FIRST_SLOTS);
    pool->slot_mask = FIRST_SLOTS - 1;
    pool->collect_at = LEAST_GARBAGE;
    pool->collect_at_items = LEAST_GARBAGE_ITEMS;
    pool_set_test_mode(pool, test_mode_of_environment());
    return pool;
}

void pool_free(ResourcePool *pool)
{
    SETS_EACH (set, pool)
        g_free((Item *)set->items);
    VEC_EACH (slab, pool->slabs)
        free(*slab);
    vec_free(pool->slabs);
    vec_free(pool->spare_sets);
    g_free(pool->slots);
    g_free(pool->memos);
    vec_free(pool->draft);
    vec_free(pool->draft_ranges);
    g_hash_table_unref(pool->attribute_sets);
    g_hash_table_unref(pool->parsed);
    g_hash_table_unref(pool->texts);
    vocabulary_clear(&pool->vocabulary);
    arena_free(pool->arena);
    g_free(pool);
}

void pool_draft_begin(ResourcePool *pool, uint32_t items, uint32_t ranges)
{
    pool->draft.count = pool->draft_ranges.count = 0;
    vec_reserve(pool->draft, items + 1);
    vec_reserve(pool->draft_ranges, ranges + 1);
}

void pool_draft_ranges(ResourcePool *pool, const Kind *kind, Ranges ranges)
{
    Item item = {
        kind,           (Amount)ranges_size(ranges) * AMOUNT_UNIT, ranges.at, ranges.count, kind->name, kind->traits,
        kind->owner_tag};

    if (ranges.at == pool_draft_space(pool))
        pool->draft_ranges.count += ranges.count;
    if (ranges.count > 0)
        pool_draft_copy(pool, &item);
}

static uint64_t draft_hash(const ResourcePool *pool)
{
    uint64_t hash = 0;

    VEC_EACH (item, pool->draft)
        hash += item_hash(item);
    return hash;
}

static bool draft_equals(const ResourcePool *pool, const Resources *set)
{
    if (set->count != pool->draft.count)
        return false;
    for (uint32_t i = 0; i < set->count; i++) {
        const Item *a = &set->items[i];
        const Item *b = &pool->draft.at[i];

        if (a->kind != b->kind || a->amount != b->amount || a->range_count != b->range_count ||
            (a->range_count && memcmp(a->ranges, b->ranges, a->range_count * sizeof(Range)) != 0))
            return false;
    }
    return true;
}

static uint32_t top_owner(const Item *item)
{
    return item->kind->reservation ? item->kind->reservation->role->top->id : NO_ID;
}

static Resources *take_spare_set(ResourcePool *pool)
{
    if (pool->spare_sets.count == 0) {
        Resources *slab = *vec_add(pool->slabs) = aligned_new0(SLAB_SETS * sizeof(Resources));

        for (size_t i = SLAB_SETS; i-- > 0;) {
            slab[i].id = (uint32_t)((pool->slabs.count - 1) * SLAB_SETS + i + 1);
            *vec_add(pool->spare_sets) = &slab[i];
        }
    }
    return pool->spare_sets.at[--pool->spare_sets.count];
}

/* A set's `sole_owner` and `has_sub_role`. */
typedef struct {
    uint32_t sole;
    bool has_sub_role;
} Owners;

static Owners owners_of_draft(const ResourcePool *pool)
{
    Owners owners = {top_owner(pool->draft.at), false};

    VEC_EACH (item, pool->draft)
        if (item->owner_tag != pool->draft.at->owner_tag)
            return (Owners){NO_ID, false};
    VEC_EACH (item, pool->draft) {
        if (owners.sole == NO_ID || top_owner(item) != owners.sole)
            return (Owners){NO_ID, false};
        owners.has_sub_role |= item->kind->reservation->role->parent != NULL;
    }
    return owners;
}

static Owners derive_owners(const ResourcePool *pool, const Derivation *derivation)
{
    const Resources *large = derivation->large;
    const Resources *come = derivation->come;

    if (derivation->gone == NO_RESOURCES && come != NO_RESOURCES)
        return (Owners){large->sole_owner == come->sole_owner ? come->sole_owner : NO_ID,
                        large->has_sub_role || come->has_sub_role};
    if (come == NO_RESOURCES && large->sole_owner != NO_ID && !large->has_sub_role)
        return (Owners){large->sole_owner, false};
    return owners_of_draft(pool);
}

static void summarize_traits(Resources *set, unsigned traits, bool has_open)
{
    set->traits = (uint8_t)traits;
    set->has_open = has_open;
    set->is_simple = !resources_are_wide(set) && !(traits & (TRAIT_RESERVED | TRAIT_REVOCABLE));
}

/* False if it cannot. It looks at items only until it has seen that what has gone was not the last of its sort. */
static bool derive_summary(Resources *set, const Derivation *derivation)
{
    const Resources *large = derivation->large;
    const Resources *gone = derivation->gone;
    const Resources *come = derivation->come;
    unsigned in_doubt = gone->traits & large->traits & ~come->traits;
    bool open_in_doubt = gone->has_open && large->has_open && !come->has_open;

    if (resources_are_wide(large) || resources_are_wide(come) || (gone->traits | come->traits) & TRAIT_MEMBERS)
        return false;
    memcpy(set->amounts, derivation->amounts, sizeof set->amounts);
    for (unsigned name = 0; name < NARROW_NAMES; name++) {
        set->scalars[name] = set->amounts[name] - (large->amounts[name] - large->scalars[name]);
        set->names |= set->amounts[name] > 0 ? NAME_BIT(name) : 0;
    }
    for (const Item *item = set->items; (in_doubt || open_in_doubt) && item < set->items + set->count; item++) {
        in_doubt &= ~(unsigned)item->traits;
        open_in_doubt &= (item->traits & TRAIT_RESERVED) != 0;
    }
    summarize_traits(set, (large->traits | come->traits) & ~in_doubt,
                     (large->has_open || come->has_open) && !open_in_doubt);
    return true;
}

/* Items of one name are in a row. */
static void summarize(Resources *set)
{
    const Item *end = set->items + set->count;
    unsigned traits = 0;
    unsigned common = TRAIT_RESERVED;

    for (const Item *item = set->items; item < end;) {
        NameId name = item->name;
        Amount sum = 0;
        Amount members = 0;

        for (; item < end && item->name == name; item++) {
            traits |= item->traits;
            common &= item->traits;
            sum += item->amount;
            members += item->traits & TRAIT_MEMBERS ? item->amount : 0;
        }
        set->names |= NAME_BIT(name);
        if (name < NARROW_NAMES) {
            set->amounts[name] += sum;
            set->scalars[name] += sum - members;
        }
    }
    summarize_traits(set, traits, !common);
}

/* Their ranges come behind them, in the same block. */
static Item *dup_items(const Resources *set)
{
    size_t size = set->count * sizeof(Item);
    uint32_t range_count = resources_count_ranges(set);
    Item *items = memcpy(g_malloc(size + range_count * sizeof(Range)), set->items, size);
    Range *ranges = (Range *)(items + set->count);

    for (Item *item = items; range_count > 0 && item < items + set->count; item++)
        if (item->range_count) {
            item->ranges = memcpy(ranges, item->ranges, item->range_count * sizeof(Range));
            ranges += item->range_count;
        }
    return items;
}

static Resources *draft_dup(ResourcePool *pool, uint64_t hash, const Derivation *derivation)
{
    Owners owners = derivation ? derive_owners(pool, derivation) : owners_of_draft(pool);
    Resources *set = take_spare_set(pool);

    *set = (Resources){.hash = hash,
                       .id = set->id,
                       .items = pool->draft.at,
                       .count = pool->draft.count,
                       .sole_owner = owners.sole,
                       .has_sub_role = owners.has_sub_role};
    if (!derivation || !derive_summary(set, derivation))
        summarize(set);
    set->items = dup_items(set);
    pool->item_count += set->count;
    return set;
}

static void rehash(ResourcePool *pool, size_t slot_count)
{
    g_free(pool->slots);
    pool->slots = g_new0(PoolSlot, slot_count);
    pool->slot_mask = slot_count - 1;
    SETS_EACH (set, pool) {
        size_t i = set->hash & pool->slot_mask;

        while (pool->slots[i].set)
            i = (i + 1) & pool->slot_mask;
        pool->slots[i] = (PoolSlot){set->hash, set};
    }
}

static const Resources *intern(ResourcePool *pool, uint64_t hash, const Derivation *derivation)
{
    if (pool->draft.count == 0)
        return NO_RESOURCES;

    size_t i = hash & pool->slot_mask;
    for (; pool->slots[i].set; i = (i + 1) & pool->slot_mask)
        if (pool->slots[i].hash == hash && draft_equals(pool, pool->slots[i].set))
            return pool->slots[i].set;

    Resources *set = draft_dup(pool, hash, derivation);
    pool->slots[i] = (PoolSlot){hash, set};
    if (++pool->set_count > pool->slot_mask / 2)
        rehash(pool, 2 * (pool->slot_mask + 1));
    return set;
}

const Resources *pool_draft_finish(ResourcePool *pool)
{
    return intern(pool, draft_hash(pool), NULL);
}

const Resources *pool_draft_finish_derived(ResourcePool *pool, const Derivation *derivation)
{
    return intern(pool, derivation->hash, derivation);
}

const Resources *pool_find_by_parts(const ResourcePool *pool, Parts parts)
{
    uint64_t hash = parts.open->hash + parts.reserved->hash;

    for (size_t i = hash & pool->slot_mask; pool->slots[i].set; i = (i + 1) & pool->slot_mask) {
        const Resources *set = pool->slots[i].set;

        if (pool->slots[i].hash == hash && set->parts.open == parts.open && set->parts.reserved == parts.reserved)
            return set;
    }
    return NULL;
}

void pool_pin_all(ResourcePool *pool)
{
    SETS_EACH (set, pool)
        set->pinned = true;
}

void pool_sweep(ResourcePool *pool)
{
    SETS_EACH (set, pool)
        if (set->marked || set->pinned) {
            set->marked = false;
            set->parts = (Parts){0};
        } else {
            pool->item_count -= set->count;
            g_free((Item *)set->items);
            *set = (Resources){.id = set->id};
            *vec_add(pool->spare_sets) = set;
            pool->set_count--;
        }
    rehash(pool, pool->slot_mask + 1);
    memset(pool->memos, 0, sizeof(Memo) << (64 - pool->memo_shift));
    pool->collections++;
    g_hash_table_remove_all(pool->parsed);
    g_hash_table_remove_all(pool->texts);
    pool->collect_at = pool->set_count + MAX(GARBAGE_PER_LIVE_SET * pool->set_count, LEAST_GARBAGE);
    pool->collect_at_items = pool->item_count + MAX(pool->item_count, LEAST_GARBAGE_ITEMS);
}
