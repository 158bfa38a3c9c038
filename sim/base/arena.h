/* Memory for many small things that all end together. */
#pragma once

#include <glib.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);

/* Zeroed, and aligned for pointers, doubles and 64-bit integers. */
void *arena_alloc(Arena *arena, size_t size) G_GNUC_WARN_UNUSED_RESULT;
#define arena_array(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))

char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_strdup(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Calls @destroy on @object when the arena ends. */
void arena_adopt(Arena *arena, void *object, GDestroyNotify destroy);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)
