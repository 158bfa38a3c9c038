/* Reading YAML into structs, by tables. One table gives a mapping's keys, their types, defaults and documentation. */
#pragma once

#include "base/number.h"
#include "resources/pool.h"
#include "yaml/document.h"

/* `{name}` in any text stands for @value. */
typedef struct Variable Variable;
struct Variable {
    const char *name;
    ShortText value;
    bool was_used;
    Variable *outer;
};

/* Sets @variable to @number, padded with zeros to the width of @last. */
void variable_set(Variable *variable, uint64_t number, uint64_t last);

typedef struct {
    Document *document;
    ResourcePool *pool; /* whose arena holds what is read */
    GError **error;
    Variable *variables;
    GString *scratch;
    GStringChunk *texts; /* those with variables replaced */
    void *context;       /* for the readers of a particular schema */
} Reader;

void reader_init(Reader *reader, Document *document, ResourcePool *pool, GError **error);
void reader_clear(Reader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

typedef struct Field Field;
typedef struct Schema Schema;

typedef struct {
    const char *name; /* for the reference */
    bool (*read)(Reader *reader, const Yaml *node, const Field *field, void *out);
    const char *const *words; /* of an enumeration */
    const Schema *schema;     /* of a nested mapping, or of a list's entries */
} FieldType;

extern const char field_required[];
#define REQUIRED field_required

struct Field {
    const char *key;
    const FieldType *type;
    size_t offset;
    const char *fallback; /* the default as it would be written; REQUIRED; or NULL to leave the member as it is */
    const char *help;
};

enum { MOST_FIELDS = 64 }; /* of one schema */

struct Schema {
    const char *noun; /* "an agent" */
    size_t size;
    const Field *fields;                                         /* read in this order; ends with a zeroed one */
    bool (*finish)(Reader *reader, const Yaml *node, void *out); /* checks across keys; may be NULL */
};

/* What field_list() and its like fill in. */
#define LIST_OF(Type)                                                                                                  \
    struct {                                                                                                           \
        Type *at;                                                                                                      \
        uint32_t count;                                                                                                \
    }

/* Loops over such a list. An empty one may be NULL. */
#define SPECS_EACH(Type, spec, list)                                                                                   \
    for (const Type *spec = (list).at; spec && spec != (list).at + (list).count; spec++)

void list_store(void *out, void *items, uint32_t count);

/* NULL if it has no such key. */
const Field *schema_field(const Schema *schema, const char *key);

/* Whether it, or any schema inside it, has that key. */
bool schema_knows_key(const Schema *schema, const char *key);

bool schema_read(Reader *reader, const Yaml *node, const Schema *schema, void *out);

/* Readers for field types with a schema: one mapping, and a list of them. */
bool field_mapping(Reader *reader, const Yaml *node, const Field *field, void *out);
bool field_list(Reader *reader, const Yaml *node, const Field *field, void *out);

/* These set the reader's error, which starts with the place of @node or its key, and yield false. */
void reader_report(Reader *reader, const Yaml *node, bool of_key, const char *format, ...) G_GNUC_PRINTF(4, 5);
#define reader_fail(reader, node, ...) (reader_report(reader, node, false, __VA_ARGS__), false)
#define reader_fail_key(reader, node, ...) (reader_report(reader, node, true, __VA_ARGS__), false)

/* Fails with "unknown @what '@word'" and advice from the NULL-terminated @words. */
bool reader_fail_unknown(Reader *reader, const Yaml *node, bool of_key, const char *what, const char *word,
                         const char *const *words);

/* Passes on the outcome of a call that was given the reader's error, and adds the place of @node to a failure. */
bool reader_check(Reader *reader, const Yaml *node, bool done);

/* Both accept an empty value as an empty list or mapping. */
bool reader_expect_list(Reader *reader, const Yaml *node);
bool reader_expect_map(Reader *reader, const Yaml *node, const char *example);

/* @text with variables replaced. It lasts as long as the document, or, if any was, until reader_forget_texts(). */
const char *reader_expand(Reader *reader, const char *text);
void reader_forget_texts(Reader *reader);

/* The same for a value that must be text. NULL on failure. */
const char *reader_text(Reader *reader, const Yaml *node);

/* A list, in which one value may stand for a list of one. */
Yaml yaml_as_list(const Yaml *node);

/* The entry for @key, or else @map: the best place for a message about that key. */
static inline const Yaml *yaml_place(const Yaml *map, const char *key)
{
    const Yaml *entry = yaml_get(map, key);

    return entry ? entry : map;
}
