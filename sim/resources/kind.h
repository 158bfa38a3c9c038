/* The vocabulary of resources: names, role paths, and kinds (all of an item but its value). Each is interned in a
 * Vocabulary and lives as long as it does, so equal ones are the same pointer. */
#pragma once

#include "base/arena.h"
#include "base/limits.h"
#include "base/vec.h"

#include <stdbool.h>

typedef uint8_t NameId;
typedef uint32_t NameSet; /* a bit for each NameId */

G_STATIC_ASSERT(MAX_RESOURCE_NAMES <= 32);

#define NAME_BIT(name) ((NameSet)1 << (name))

/* There must be one. */
static inline NameId names_last(NameSet names)
{
    return (NameId)(g_bit_storage(names) - 1);
}

typedef struct RolePath RolePath;
struct RolePath {
    const char *text;
    const RolePath *parent; /* NULL at the top level */
    const RolePath *top;
    uint64_t hash;
    uint32_t id; /* dense */
};

typedef enum { VALUE_SCALAR, VALUE_RANGES, VALUE_SET } ValueType;

typedef enum {
    TRAIT_MEMBERS = 1 << 0, /* ranges or a set */
    TRAIT_RESERVED = 1 << 1,
    TRAIT_REFINED = 1 << 2, /* two or more reservations */
    TRAIT_REVOCABLE = 1 << 3,
    TRAIT_MOUNT = 1 << 4,
    TRAIT_VOLUME = 1 << 5,
    TRAIT_CLAIMED = 1 << 6, /* reserved for one stateful task */
    TRAITS_INDIVISIBLE = TRAIT_MOUNT | TRAIT_VOLUME,
    TRAITS_NOT_PLAIN = TRAIT_MEMBERS | TRAIT_RESERVED | TRAIT_REVOCABLE,
} Trait;

/* Principals that start with this mark a reservation as one task's own. */
#define CLAIM_PRINCIPAL_PREFIX "task/"

/* A stack of reservations, newest first. */
typedef struct Reservation Reservation;
struct Reservation {
    const RolePath *role;
    const char *principal; /* NULL if static */
    const Reservation *below;
};

typedef struct {
    NameId name;
    ValueType type;
    const Reservation *reservation; /* or NULL */
    const char *mount, *volume;     /* or NULL */
    bool revocable;

    /* Filled in by vocabulary_kind(): */
    uint8_t traits;
    uint16_t owner_tag;             /* role_tag() of the role that it is reserved for, or 0 */
    uint32_t claim_job, claim_task; /* whose reservation it is, with TRAIT_CLAIMED; else NO_ID */
    const char *text;
    const char *sort_key; /* by name, then ordinary disk before mount disks by path */
    uint64_t sort_prefix; /* its first bytes, as a number */
    uint64_t hash;
} Kind;

typedef struct {
    Arena *arena;
    const char *names[MAX_RESOURCE_NAMES + 1]; /* NULL-terminated */
    unsigned name_count;
    NameSet spare_names;        /* not asked for since the owner marked them: a new name takes their place if it must */
    NameSet reused_names;       /* those places */
    bool limits_length;         /* of new names and roles. Not for recordings, which may be older than the limit. */
    GHashTable *role_spellings; /* borrowed, or NULL: from a role's text to the text that it stands for */
    GHashTable *roles, *kinds, *member_numbers;
    VEC(const char *) members;
} Vocabulary;

void vocabulary_init(Vocabulary *vocabulary, Arena *arena);
void vocabulary_clear(Vocabulary *vocabulary);

/* Interns a resource name. Those that Mesos predefines may be in any letter case. */
bool vocabulary_name(Vocabulary *vocabulary, const char *text, NameId *name, GError **error);

/* The set that holds just @text, or the empty set if it is not a name yet. */
NameSet vocabulary_find_name(const Vocabulary *vocabulary, const char *text);

/* NULL if @text is not a valid role. */
const RolePath *vocabulary_role(Vocabulary *vocabulary, const char *text, GError **error);

/* Copies what @parts points to. */
const Kind *vocabulary_kind(Vocabulary *vocabulary, const Kind *parts);

/* Members of sets are numbered, so that sets and ranges share their arithmetic. */
uint32_t vocabulary_member(Vocabulary *vocabulary, const char *text);

/* The order of the items of a set. */
static inline int kinds_compare(const Kind *a, const Kind *b)
{
    if (a == b)
        return 0;
    return a->sort_prefix != b->sort_prefix ? COMPARE(a->sort_prefix, b->sort_prefix)
                                            : strcmp(a->sort_key, b->sort_key);
}

/* Never 0. Roles with different tags are under different top-level roles. */
static inline uint16_t role_tag(const RolePath *role)
{
    return (uint16_t)(role->top->id % UINT16_MAX + 1);
}

static inline bool role_is_within(const RolePath *role, const RolePath *ancestor)
{
    while (role && role != ancestor)
        role = role->parent;
    return role != NULL;
}

static inline bool role_is_default(const RolePath *role)
{
    return role->text[0] == '*' && role->text[1] == '\0';
}
