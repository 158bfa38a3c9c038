/* Typed growable arrays, whose append is inlined: GArray's is a call and a memcpy, too slow for the path of an offer.
 * A zeroed VEC is empty. The macros evaluate their first argument more than once. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

#define VEC(Type)                                                                                                      \
    struct {                                                                                                           \
        Type *at;                                                                                                      \
        uint32_t count, capacity;                                                                                      \
    }

/* Returns @items with room for @needed, and updates @capacity. */
void *vec_grow(void *items, uint32_t *capacity, size_t needed, size_t item_size) G_GNUC_WARN_UNUSED_RESULT;

#define vec_reserve(vec, needed)                                                                                       \
    (G_UNLIKELY((needed) > (vec).capacity)                                                                             \
         ? (void)((vec).at = vec_grow((vec).at, &(vec).capacity, (needed), sizeof *(vec).at))                          \
         : (void)0)

/* Appends @more uninitialized items, and yields the address of the first. */
#define vec_extend(vec, more) (vec_reserve(vec, (vec).count + (more)), &(vec).at[((vec).count += (more)) - (more)])

#define vec_add(vec) vec_extend(vec, 1)

#define vec_last(vec) ((vec).at[(vec).count - 1])

/* Makes @index valid; new items are zeroed. */
#define vec_cover(vec, index)                                                                                          \
    do {                                                                                                               \
        while ((vec).count <= (index))                                                                                 \
            memset(vec_add(vec), 0, sizeof *(vec).at);                                                                 \
    } while (0)

#define vec_insert(vec, index, item)                                                                                   \
    do {                                                                                                               \
        vec_reserve(vec, (vec).count + 1);                                                                             \
        memmove((vec).at + (index) + 1, (vec).at + (index), ((vec).count++ - (index)) * sizeof *(vec).at);             \
        (vec).at[index] = (item);                                                                                      \
    } while (0)

/* Removes one item and keeps the order of the rest. */
#define vec_remove(vec, index)                                                                                         \
    memmove((vec).at + (index), (vec).at + (index) + 1, (--(vec).count - (index)) * sizeof *(vec).at)

/* Removes the first item equal to @value, which must be there. */
#define vec_remove_value(vec, value)                                                                                   \
    do {                                                                                                               \
        uint32_t found_ = 0;                                                                                           \
        while ((vec).at[found_] != (value))                                                                            \
            found_++;                                                                                                  \
        vec_remove(vec, found_);                                                                                       \
    } while (0)

/* @compare must be a total order, so that the result does not depend on the C library. */
#define vec_sort(vec, compare) ((vec).count > 1 ? qsort((vec).at, (vec).count, sizeof *(vec).at, compare) : (void)0)

#define vec_free(vec) (g_free((vec).at), (vec).at = NULL, (vec).count = (vec).capacity = 0)

/* Loops with @item pointing at each in turn. The body must not add or remove items. */
#define VEC_EACH(item, vec)                                                                                            \
    for (__typeof__(&*(vec).at) item = (vec).at, item##_end = (vec).count ? item + (vec).count : item;                 \
         item != item##_end; item++)

/* For the few functions on the path of every offer that the compiler would otherwise call. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
