#include "resources/kind.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/ids.h"
#include "base/words.h"

void vocabulary_init(Vocabulary *vocabulary, Arena *arena)
{
    *vocabulary = (Vocabulary){
        .arena = arena,
        .roles = g_hash_table_new(g_str_hash, g_str_equal),
        .kinds = g_hash_table_new(hash_text_key, g_str_equal),
        .member_numbers = g_hash_table_new(g_str_hash, g_str_equal),
    };
}

void vocabulary_clear(Vocabulary *vocabulary)
{
    g_hash_table_unref(vocabulary->roles);
    g_hash_table_unref(vocabulary->kinds);
    g_hash_table_unref(vocabulary->member_numbers);
    vec_free(vocabulary->members);
}

NameSet vocabulary_find_name(const Vocabulary *vocabulary, const char *text)
{
    for (unsigned name = 0; name < vocabulary->name_count; name++)
        if (strcmp(vocabulary->names[name], text) == 0)
            return NAME_BIT(name);
    return 0;
}

static bool check_length(const Vocabulary *vocabulary, const char *what, const char *text, GError **error)
{
    return !vocabulary->limits_length || strlen(text) <= MAX_NAME_BYTES ||
           fail_input(error, "a %s of %zu bytes is past the limit of %d; shorten it", what, strlen(text),
                      MAX_NAME_BYTES);
}

bool vocabulary_name(Vocabulary *vocabulary, const char *text, NameId *name, GError **error)
{
    static const char *const predefined[] = {"cpus", "mem", "disk", "gpus", "ports", NULL};
    int index = words_find(predefined, text);

    if (index >= 0)
        text = predefined[index];
    NameSet known = vocabulary_find_name(vocabulary, text);
    if (known) {
        *name = (NameId)__builtin_ctz(known);
        vocabulary->spare_names &= ~known;
        return true;
    }
    if (!*text || strpbrk(text, " \t\r\n:;|,=()[]{}"))
        return fail_input(error, "'%s' is not a resource name; write one word, such as cpus or mem", text);
    if (!check_length(vocabulary, "resource name", text, error))
        return false;
    if (vocabulary->name_count < MAX_RESOURCE_NAMES) {
        *name = (NameId)vocabulary->name_count++;
    } else if (vocabulary->spare_names) {
        *name = (NameId)__builtin_ctz(vocabulary->spare_names);
        vocabulary->spare_names &= ~NAME_BIT(*name);
        vocabulary->reused_names |= NAME_BIT(*name);
    } else {
        return fail_input(error, "'%s' is past the limit of %d resource names; use fewer", text, MAX_RESOURCE_NAMES);
    }
    vocabulary->names[*name] = arena_strdup(vocabulary->arena, text);
    return true;
}

static bool is_valid_role(const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);

    if (strcmp(text, "*") == 0)
        return true;
    for (char **part = parts; *part; part++)
        if (g_strv_contains((const char *const[]){"", ".", "..", "*", NULL}, *part) || **part == '-')
            return false;
    for (const char *c = text; *c; c++)
        if (*c == ' ' || g_ascii_iscntrl(*c))
            return false;
    return *text && g_strv_length(parts) <= MAX_ROLE_DEPTH;
}

const RolePath *vocabulary_role(Vocabulary *vocabulary, const char *text, GError **error)
{
    RolePath *role = g_hash_table_lookup(vocabulary->roles, text);

    if (role)
        return role;

    const char *meant = vocabulary->role_spellings ? g_hash_table_lookup(vocabulary->role_spellings, text) : NULL;
    if (meant)
        return vocabulary_role(vocabulary, meant, error);
    if (!check_length(vocabulary, "role", text, error))
        return NULL;
    if (!is_valid_role(text)) {
        (void)fail_input(error,
                         "'%s' is not a role; write * or a path such as dev/web, with no spaces, at most %d parts, and "
                         "no part that is empty, '.', '..' or '*' or starts with '-'",
                         text, MAX_ROLE_DEPTH);
        return NULL;
    }
    const char *slash = strrchr(text, '/');
    role = arena_array(vocabulary->arena, RolePath, 1);
    if (slash) {
        g_autofree char *parent = g_strndup(text, (size_t)(slash - text));
        role->parent = vocabulary_role(vocabulary, parent, NULL);
    }
    role->top = role->parent ? role->parent->top : role;
    role->text = arena_strdup(vocabulary->arena, text);
    role->hash = hash_text(text);
    role->id = g_hash_table_size(vocabulary->roles);
    g_hash_table_insert(vocabulary->roles, (char *)role->text, role);
    return role;
}

static void append_reservations(GString *text, const Reservation *reservation)
{
    if (!reservation)
        return;
    append_reservations(text, reservation->below);
    g_string_append(g_string_append_c(text, '('), reservation->role->text);
    if (reservation->principal)
        g_string_append(g_string_append(text, ", "), reservation->principal);
    g_string_append_c(text, ')');
}

static void append_kind(GString *text, const char *name, const Kind *kind)
{
    g_string_append(text, name);
    append_reservations(text, kind->reservation);
    if (kind->mount)
        g_string_append(g_string_append(text, "[MOUNT:"), kind->mount);
    if (kind->volume)
        g_string_append(g_string_append_c(text, kind->mount ? ',' : '['), kind->volume);
    if (kind->mount || kind->volume)
        g_string_append_c(text, ']');
    if (kind->revocable)
        g_string_append(text, "{REV}");
}

static const Reservation *copy_reservations(Arena *arena, const Reservation *reservation)
{
    if (!reservation)
        return NULL;
    Reservation *copy = arena_array(arena, Reservation, 1);
    *copy = (Reservation){reservation->role, arena_strdup(arena, reservation->principal),
                          copy_reservations(arena, reservation->below)};
    return copy;
}

static uint8_t traits_of(const Kind *kind)
{
    const Reservation *top = kind->reservation;
    bool claimed = top && top->principal && g_str_has_prefix(top->principal, CLAIM_PRINCIPAL_PREFIX);

    return (uint8_t)((kind->type != VALUE_SCALAR ? TRAIT_MEMBERS : 0) | (top ? TRAIT_RESERVED : 0) |
                     (top && top->below ? TRAIT_REFINED : 0) | (kind->revocable ? TRAIT_REVOCABLE : 0) |
                     (kind->mount ? TRAIT_MOUNT : 0) | (kind->volume ? TRAIT_VOLUME : 0) |
                     (claimed ? TRAIT_CLAIMED : 0));
}

static void read_claim(Kind *kind)
{
    char *end;

    kind->claim_job = kind->claim_task = NO_ID;
    if (!(kind->traits & TRAIT_CLAIMED))
        return;

    JobId job = (JobId)g_ascii_strtoull(kind->reservation->principal + strlen(CLAIM_PRINCIPAL_PREFIX), &end, 10);
    if (*end != '.')
        return;
    kind->claim_task = (uint32_t)g_ascii_strtoull(end + 1, &end, 10);
    kind->claim_job = *end ? NO_ID : job;
}

const Kind *vocabulary_kind(Vocabulary *vocabulary, const Kind *parts)
{
    const char *name = vocabulary->names[parts->name];
    g_autoptr(GString) key = g_string_new(name);

    /* \1 sorts before every character of a name or path. */
    g_string_append(g_string_append_c(key, '\1'), parts->mount ? parts->mount : "");
    g_string_append_c(g_string_append_c(key, '\1'), (char)('0' + parts->type));
    size_t text_start = key->len;
    append_kind(key, name, parts);

    Kind *kind = g_hash_table_lookup(vocabulary->kinds, key->str);
    if (kind)
        return kind;
    kind = arena_array(vocabulary->arena, Kind, 1);
    *kind = *parts;
    kind->reservation = copy_reservations(vocabulary->arena, parts->reservation);
    kind->mount = arena_strdup(vocabulary->arena, parts->mount);
    kind->volume = arena_strdup(vocabulary->arena, parts->volume);
    kind->traits = traits_of(kind);
    read_claim(kind);
    kind->owner_tag = kind->reservation ? role_tag(kind->reservation->role) : 0;
    kind->sort_key = arena_strdup(vocabulary->arena, key->str);
    kind->text = kind->sort_key + text_start;
    kind->sort_prefix = 0;
    memcpy(&kind->sort_prefix, key->str, MIN(key->len, sizeof kind->sort_prefix));
    kind->sort_prefix = GUINT64_FROM_BE(kind->sort_prefix);
    kind->hash = hash_text(kind->sort_key);
    g_hash_table_insert(vocabulary->kinds, (char *)kind->sort_key, kind);
    return kind;
}

uint32_t vocabulary_member(Vocabulary *vocabulary, const char *text)
{
    gpointer number;

    if (g_hash_table_lookup_extended(vocabulary->member_numbers, text, NULL, &number))
        return GPOINTER_TO_UINT(number);
    char *copy = arena_strdup(vocabulary->arena, text);
    g_hash_table_insert(vocabulary->member_numbers, copy, GUINT_TO_POINTER(vocabulary->members.count));
    *vec_add(vocabulary->members) = copy;
    return vocabulary->members.count - 1;
}
