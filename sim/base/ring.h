/* Typed first-in first-out queues in one block of memory. A zeroed RING is empty. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define RING(Type)                                                                                                     \
    struct {                                                                                                           \
        Type *at;                                                                                                      \
        uint32_t head, count, capacity; /* capacity is a power of two */                                               \
    }

/* Doubles a full ring. */
void *ring_grow(void *items, uint32_t head, uint32_t *capacity, size_t item_size) G_GNUC_WARN_UNUSED_RESULT;

#define ring_at(ring, index) (&(ring).at[((ring).head + (index)) & ((ring).capacity - 1)])

/* Appends an uninitialized item, and yields its address. */
#define ring_add(ring)                                                                                                 \
    (G_UNLIKELY((ring).count == (ring).capacity)                                                                       \
         ? (void)((ring).at = ring_grow((ring).at, (ring).head, &(ring).capacity, sizeof *(ring).at))                  \
         : (void)0,                                                                                                    \
     ring_at(ring, (ring).count++))

#define ring_first(ring) (&(ring).at[(ring).head])

/* An emptied ring starts again at the front, which is still in the cache. */
#define ring_drop(ring, number)                                                                                        \
    ((ring).head = ((ring).count -= (number)) ? ((ring).head + (number)) & ((ring).capacity - 1) : 0)
#define ring_drop_first(ring) ring_drop(ring, 1)

#define ring_free(ring) (g_free((ring).at), (ring).at = NULL, (ring).head = (ring).count = (ring).capacity = 0)
