#include "resources/conversion.h"

#include "resources/quantities.h"

const char *const conversion_names[] = {"reserve", "unreserve", "create_volume", "destroy_volume", NULL};

static bool is_about_volumes(ConversionType type)
{
    return type == CONVERT_CREATE_VOLUME || type == CONVERT_DESTROY_VOLUME;
}

const char *conversion_objection(ConversionType type, const Resources *named)
{
    if (named == NO_RESOURCES)
        return "it names no resources; give some";
    ITEMS_EACH (item, named) {
        const Kind *kind = item->kind;

        if (is_about_volumes(type) && !kind->volume)
            return "each item must be a volume, such as disk(dev, ann)[data]:1024";
        if (!is_about_volumes(type) && (!kind->reservation || !kind->reservation->principal))
            return "each item must be a dynamic reservation, with a role and a principal, such as cpus(dev, ann):2";
    }
    return NULL;
}

static const Resources *add_as(ResourcePool *pool, const Resources *sum, const Item *item, const Kind *parts)
{
    return resources_add(pool, sum, resources_of_item(pool, vocabulary_kind(&pool->vocabulary, parts), item));
}

/* @named without its volumes, or else without its last reservations. */
static const Resources *undo(ResourcePool *pool, const Resources *named, bool volumes)
{
    const Resources *before = NO_RESOURCES;
    Memo *memo;

    if (pool_recall_by_number(pool, MEMO_UNDO, named, volumes, &memo))
        return memo->result;
    ITEMS_EACH (item, named) {
        Kind parts = *item->kind;

        if (volumes)
            parts.volume = NULL;
        else
            parts.reservation = parts.reservation->below;
        before = add_as(pool, before, item, &parts);
    }
    /* The additions may have used the same memo. */
    pool_recall_by_number(pool, MEMO_UNDO, named, volumes, &memo);
    return memo->result = before;
}

Conversion conversion_of(ResourcePool *pool, ConversionType type, const Resources *named)
{
    const Resources *before = undo(pool, named, is_about_volumes(type));

    return type == CONVERT_RESERVE || type == CONVERT_CREATE_VOLUME ? (Conversion){before, named}
                                                                    : (Conversion){named, before};
}

const Resources *resources_reserved_for(ResourcePool *pool, const Resources *set, const RolePath *role,
                                        const char *principal)
{
    const Resources *reserved = NO_RESOURCES;

    ITEMS_EACH (item, set) {
        Kind parts = *item->kind;
        Reservation top = {role, principal, parts.reservation};

        parts.reservation = &top;
        reserved = add_as(pool, reserved, item, &parts);
    }
    return reserved;
}

const Resources *resources_as_volume(ResourcePool *pool, const Resources *set, const char *volume)
{
    const Resources *volumes = NO_RESOURCES;

    ITEMS_EACH (item, set) {
        Kind parts = *item->kind;

        parts.volume = volume;
        volumes = add_as(pool, volumes, item, &parts);
    }
    return volumes;
}

char *claim_dup_principal(JobId job, uint32_t task)
{
    return g_strdup_printf(CLAIM_PRINCIPAL_PREFIX "%u.%u", job, task);
}

const Resources *resources_unclaimed(ResourcePool *pool, const Resources *set)
{
    const Resources *before = resources_without(pool, set, TRAIT_CLAIMED);
    Quantities plain = {0}; /* most claims were plain scalars before */
    NameSet plain_names = 0;

    if (before == set)
        return set;
    ITEMS_EACH (item, set)
        if ((item->traits & ~TRAIT_VOLUME) == (TRAIT_CLAIMED | TRAIT_RESERVED) && !pool->test.no_short_cuts) {
            plain.of[item->name] += item->amount;
            plain_names |= NAME_BIT(item->name);
        } else if (item->traits & TRAIT_CLAIMED) {
            Kind parts = *item->kind;

            parts.volume = NULL;
            parts.reservation = parts.reservation->below;
            before = add_as(pool, before, item, &parts);
        }
    return resources_add(pool, before, resources_of_quantities(pool, &plain, plain_names));
}
