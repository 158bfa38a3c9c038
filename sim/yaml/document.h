/* A YAML file as a compact tree that remembers where each value came from. Aliases and `<<` are already resolved;
 * an alias shares its anchor's children, so a branch must be copied before it is changed.
 * The entries of a list under the key `jobs`, which may number millions, are packed: see yaml_open(). */
#pragma once

#include "base/arena.h"
#include "base/vec.h"
#include "base/words.h"

#include <stdbool.h>

typedef enum { NODE_NULL, NODE_TEXT, NODE_LIST, NODE_MAP } YamlType;

typedef struct Yaml Yaml;
struct Yaml {
    const char *key; /* within a map */
    union {
        const char *text;
        Yaml *children;
    };
    uint32_t count;
    uint32_t line; /* from 1; or, with @from_option, an index into the document's options */
    uint32_t column;
    uint16_t key_column;
    uint8_t key_lines_above;
    uint8_t type : 2;
    bool quoted : 1, flow : 1, from_option : 1;
    bool was_added : 1; /* by an override */
    bool packed : 1;    /* a mapping that looks empty until it is opened */
};

enum { YAML_MOST_PACKED = 48 };

typedef struct {
    Yaml map;
    Yaml nodes[YAML_MOST_PACKED];
} YamlRoom;

typedef struct {
    const char *name;
    Yaml root;
    Arena *arena;
    GHashTable *keys, *shapes;
    GStringChunk *packed;
    VEC(const char *) options;
} Document;

#define YAML_EACH(child, node)                                                                                         \
    for (const Yaml *child = (node)->children, *child##_end = (node)->count ? child + (node)->count : child;           \
         child != child##_end; child++)

/* @name is what messages call the text, after which comes a zero byte. NULL on failure. */
Document *document_parse(const char *name, const char *text, size_t length, GError **error);
Document *document_load(const char *path, GError **error);

/* A document that can be changed without changing @base, whose tree it borrows. Several threads may borrow one. */
Document *document_new_borrowing(const Document *base);
void document_free(Document *document);

/* Parses a value that is not from the file. Messages about it start with @option, such as "--set seed=x". */
bool document_parse_option(Document *document, const char *option, const char *text, Yaml *value, GError **error);

/* "FILE:LINE:COLUMN" of a value or of its key, or the option that gave it. */
char *document_dup_place(const Document *document, const Yaml *node, bool of_key);

/* The entry of @map for @key, in any letter case. NULL if there is none, or if @map is NULL or not a map. */
const Yaml *yaml_get(const Yaml *map, const char *key);

/* Packs @map, unless it is empty or too large. It then needs none of its children's memory. */
bool document_pack(Document *document, Yaml *map, GString *scratch);

/* @node itself, or, if it is packed, its whole tree in @room. The texts last as long as the document. */
const Yaml *yaml_open(const Yaml *node, YamlRoom *room);

/* words_equal(), with a shortcut for the many keys that differ in their first letter. */
static inline bool yaml_key_is(const char *key, const char *word)
{
    return (*word < 'a' || (*key | 0x20) == *word) && words_equal(key, word);
}

/* A top-level key that starts with "x-" is only a place for anchors, and is left out of the tree. */
static inline bool yaml_key_holds_anchors(const char *key)
{
    return g_ascii_strncasecmp(key, "x-", 2) == 0;
}

/* Copies the tree below @node, with its texts, into the document. */
void document_keep(Document *document, Yaml *node);

/* Gives @node children of its own, unpacked, with room for @extra more. */
void document_unshare(Document *document, Yaml *node, uint32_t extra);

void yaml_append_text(GString *out, const Yaml *node, bool on_one_line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)
