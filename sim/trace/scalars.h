/* Field types for single values, each beside the C type that it fills in. */
#pragma once

#include "base/time.h"
#include "trace/schema.h"

extern const FieldType type_text;     /* const char * */
extern const FieldType type_remark;   /* const char *: may be left empty */
extern const FieldType type_name;     /* const char *: not empty, on one line */
extern const FieldType type_flag;     /* bool */
extern const FieldType type_count;    /* uint32_t */
extern const FieldType type_seed;     /* uint64_t */
extern const FieldType type_positive; /* double */
extern const FieldType type_factor;   /* double, 0 or more */
extern const FieldType type_node;     /* const Yaml *, for the caller to read */

/* SimTime: */
extern const FieldType type_time;     /* finite, 0 or more */
extern const FieldType type_interval; /* finite, above 0 */
extern const FieldType type_span;     /* 0 or more, or forever */
extern const FieldType type_timeout;  /* above 0, or forever */
extern const FieldType type_any_time; /* negative too */

/* Exactly, as a trace would have it: "90m". */
ShortText time_written(SimTime time);

bool flag_is_true(const char *text);

bool field_text(Reader *reader, const Yaml *node, const Field *field, void *out);

/* Reads one of the type's words into an enumeration. */
bool field_word(Reader *reader, const Yaml *node, const Field *field, void *out);

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ENUMERATION(...)                                                                                               \
    {                                                                                                                  \
        .name = "", .read = field_word, .words = WORDS(__VA_ARGS__)                                                    \
    }

/* Reads a value outside any table. */
static inline bool reader_read(Reader *reader, const Yaml *node, const FieldType *type, void *out)
{
    return type->read(reader, node, &(Field){.key = node->key, .type = type}, out);
}

/* The key of @entry as a value, for mappings whose keys are data. */
Yaml yaml_key(const Yaml *entry);
