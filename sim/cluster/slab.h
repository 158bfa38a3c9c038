/* Records of one size, each found by the number of its slot. A slot is used again once it is given up, but its memory
 * neither moves nor goes. So an id or a timer may outlive its record, if it can tell that record from a later one. */
#pragma once

#include "base/vec.h"

enum { SLAB_BLOCK = 256 };

/* Slots below @count are in use or in @spare. A zeroed one with a @record_size is empty. */
typedef struct {
    size_t record_size;
    uint32_t count;
    VEC(char *) blocks;
    VEC(uint32_t) spare;
} Slab;

static inline void *slab_at(const Slab *slab, uint32_t slot)
{
    return slab->blocks.at[slot / SLAB_BLOCK] + slot % SLAB_BLOCK * slab->record_size;
}

/* Returns a slot. Its record is zeroed, or as its last user left it. */
static inline uint32_t slab_add(Slab *slab)
{
    if (slab->spare.count > 0)
        return slab->spare.at[--slab->spare.count];
    if (slab->count % SLAB_BLOCK == 0)
        *vec_add(slab->blocks) = g_malloc0_n(SLAB_BLOCK, slab->record_size);
    return slab->count++;
}

static inline void slab_remove(Slab *slab, uint32_t slot)
{
    *vec_add(slab->spare) = slot;
}

static inline uint32_t slab_in_use(const Slab *slab)
{
    return slab->count - slab->spare.count;
}

static inline void slab_clear(Slab *slab)
{
    VEC_EACH (block, slab->blocks)
        g_free(*block);
    vec_free(slab->blocks);
    vec_free(slab->spare);
    slab->count = 0;
}
