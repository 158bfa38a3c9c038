#include "base/arena.h"

#include "base/vec.h"

enum { BLOCK_SIZE = 32 * 1024, ALIGNMENT = 8 };

typedef struct {
    void *object;
    GDestroyNotify destroy;
} Adopted;

struct Arena {
    char *next;
    size_t left;
    VEC(Adopted) adopted;
};

Arena *arena_new(void)
{
    return g_new0(Arena, 1);
}

void arena_free(Arena *arena)
{
    /* Last first, since an adopted object may live in an earlier block. */
    for (uint32_t i = arena->adopted.count; i-- > 0;)
        arena->adopted.at[i].destroy(arena->adopted.at[i].object);
    vec_free(arena->adopted);
    g_free(arena);
}

void arena_adopt(Arena *arena, void *object, GDestroyNotify destroy)
{
    *vec_add(arena->adopted) = (Adopted){object, destroy};
}

static char *add_block(Arena *arena, size_t size)
{
    char *block = g_malloc0(size);

    arena_adopt(arena, block, g_free);
    return block;
}

void *arena_alloc(Arena *arena, size_t size)
{
    size = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > BLOCK_SIZE / 4)
        return add_block(arena, size);
    if (size > arena->left) {
        arena->next = add_block(arena, BLOCK_SIZE);
        arena->left = BLOCK_SIZE;
    }
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

char *arena_strndup(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_strdup(Arena *arena, const char *text)
{
    return text ? arena_strndup(arena, text, strlen(text)) : NULL;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_strdup(arena, text);
}
