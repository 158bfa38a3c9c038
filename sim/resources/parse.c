#include "resources/text.h"

#include "base/error.h"
#include "base/number.h"
#include "base/words.h"

#include <math.h>

#define ITEM_EXAMPLES "cpus:2, mem(dev):4096 or ports:[31000-32000]"

/* Megabytes in @unit, or 0. */
static double size_unit(const char *unit)
{
    static const char *const spellings[][6] = {
        {"k", "kb", "ki", "kib", "kilobytes"}, {"m", "mb", "mi", "mib", "megabytes"},
        {"g", "gb", "gi", "gib", "gigabytes"}, {"t", "tb", "ti", "tib", "terabytes"},
        {"p", "pb", "pi", "pib", "petabytes"},
    };

    for (int i = 0; i < (int)G_N_ELEMENTS(spellings); i++)
        if (words_find(spellings[i], unit) >= 0)
            return ldexp(1, 10 * (i - 1));
    return 0;
}

bool amount_parse(const char *name, const char *text, Amount *amount, GError **error)
{
    const char *rest = text + strspn(text, " \t");
    double value = 0;
    bool is_number = number_scan(&rest, &value);

    rest += strspn(rest, " \t");
    if (!is_number || *rest) {
        bool has_size = words_find((const char *const[]){"cpus", "gpus", "ports", NULL}, name) < 0;

        if (!is_number || !has_size || size_unit(rest) == 0)
            return fail_input(error, "'%s' is not an amount of %s; write a number such as %s", text, name,
                              has_size ? "1.5, 512MB or 4GB" : "2 or 0.5");
        value *= size_unit(rest);
    }
    if (value < 0 || value > MAX_AMOUNT)
        return fail_input(error, "'%s' is out of range for %s; write an amount from 0 to %g", text, name, MAX_AMOUNT);
    *amount = llround(value * AMOUNT_UNIT);
    return true;
}

/* Cuts "<open>inside<close>" off the front of @*text, if it is there. */
static char *cut_bracketed(char **text, char open, char close)
{
    char *start = *text + strspn(*text, " \t");
    char *end = *start == open ? strchr(start, close) : NULL;

    if (!end)
        return NULL;
    *end = '\0';
    *text = end + 1;
    return g_strstrip(start + 1);
}

/* Ends @text at its first comma, and returns what followed, if anything. */
static char *cut_at_comma(char *text)
{
    char *comma = strchr(text, ',');

    if (!comma)
        return NULL;
    *comma = '\0';
    g_strchomp(text);
    return g_strstrip(comma + 1);
}

static bool parse_reservations(ResourcePool *pool, char **text, Reservation *stack, Kind *kind, GError **error)
{
    for (char *inside; (inside = cut_bracketed(text, '(', ')'));) {
        const char *principal = cut_at_comma(inside);
        const RolePath *role = vocabulary_role(&pool->vocabulary, inside, error);

        if (!role)
            return false;
        if (role_is_default(role) && !principal && !kind->reservation)
            continue;
        if (role_is_default(role))
            return fail_input(error, "nothing can be reserved for the role *; name another role");
        /* This also bounds the stack, by the depth of roles. */
        if (kind->reservation && !role_is_within(role->parent, kind->reservation->role))
            return fail_input(error, "a reservation for %s cannot be refined for %s; name one of its sub-roles",
                              kind->reservation->role->text, role->text);
        *stack = (Reservation){role, principal, kind->reservation};
        kind->reservation = stack++;
    }
    return true;
}

static bool parse_kind_parts(ResourcePool *pool, const char *text, char *copy, Reservation *stack, Kind *kind,
                             GError **error)
{
    char *rest = copy + strcspn(copy, "([{");
    g_autofree char *name = g_strndup(copy, (size_t)(rest - copy));

    if (!vocabulary_name(&pool->vocabulary, g_strstrip(name), &kind->name, error) ||
        !parse_reservations(pool, &rest, stack, kind, error))
        return false;

    char *disk = cut_bracketed(&rest, '[', ']');
    if (disk && g_ascii_strncasecmp(disk, "MOUNT:", strlen("MOUNT:")) == 0) {
        kind->volume = cut_at_comma(disk);
        kind->mount = disk + strlen("MOUNT:");
    } else {
        kind->volume = disk;
    }
    const char *flag = cut_bracketed(&rest, '{', '}');
    kind->revocable = flag != NULL;
    if (*g_strchug(rest) || (flag && !words_equal(flag, "REV")) || (kind->volume && !*kind->volume) ||
        (disk && kind->type != VALUE_SCALAR))
        return fail_input(error,
                          "'%s' is not a kind of resource; write it like cpus, cpus(dev), cpus(dev, ann), "
                          "disk(dev, ann)[volume], disk[MOUNT:/path] or cpus{REV}",
                          text);
    return true;
}

const Kind *kind_parse(ResourcePool *pool, const char *text, ValueType type, GError **error)
{
    g_autofree char *copy = g_strdup(text);
    Reservation stack[MAX_ROLE_DEPTH];
    Kind parts = {.type = type};

    return parse_kind_parts(pool, text, copy, stack, &parts, error) ? vocabulary_kind(&pool->vocabulary, &parts) : NULL;
}

static bool parse_range(char *text, Range *range)
{
    char *dash = strchr(text, '-');
    guint64 first;
    guint64 last;

    if (!dash)
        return false;
    *dash = '\0';
    if (!g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, UINT32_MAX, &first, NULL) ||
        !g_ascii_string_to_unsigned(g_strstrip(dash + 1), 10, first, UINT32_MAX, &last, NULL))
        return false;
    *range = (Range){(uint32_t)first, (uint32_t)last};
    return true;
}

static const Resources *parse_members(ResourcePool *pool, const Kind *kind, const char *value, GError **error)
{
    g_autofree char *copy = g_strdup(value);
    char *rest = copy;
    char *inside = kind->type == VALUE_SET ? cut_bracketed(&rest, '{', '}') : cut_bracketed(&rest, '[', ']');
    bool valid = inside && !*g_strchug(rest);
    g_auto(GStrv) parts = g_strsplit(valid ? inside : "", ",", -1);
    uint32_t count = g_strv_length(parts);

    pool_draft_begin(pool, 1, count);
    Range *ranges = pool_draft_space(pool);
    for (uint32_t i = 0; valid && i < count; i++)
        if (kind->type == VALUE_RANGES)
            valid = parse_range(parts[i], &ranges[i]);
        else if ((valid = *g_strstrip(parts[i]) != '\0'))
            ranges[i].first = ranges[i].last = vocabulary_member(&pool->vocabulary, parts[i]);
    if (!valid) {
        (void)fail_input(error, "'%s' is not %s", value,
                         kind->type == VALUE_SET
                             ? "a set; write it like {eth0,eth1}"
                             : "a list of ranges; write it like [80-80,31000-32000], low end first");
        return NULL;
    }
    pool_draft_ranges(pool, kind, ranges_normalize(ranges, count));
    return pool_draft_finish(pool);
}

const Resources *item_parse(ResourcePool *pool, const char *kind_text, const char *value, const Kind **kind,
                            GError **error)
{
    char first = value[strspn(value, " \t")];
    Amount amount;

    *kind = kind_parse(pool, kind_text, first == '[' ? VALUE_RANGES : first == '{' ? VALUE_SET : VALUE_SCALAR, error);
    if (!*kind)
        return NULL;
    if ((*kind)->type != VALUE_SCALAR)
        return parse_members(pool, *kind, value, error);
    if (!amount_parse(pool->vocabulary.names[(*kind)->name], value, &amount, error))
        return NULL;
    return resources_of_scalar(pool, *kind, amount);
}

/* Ends the item @piece after its kind, and returns its value. A colon in brackets belongs to the kind. */
char *item_cut_value(char *piece, GError **error)
{
    int depth = 0;

    for (char *c = piece; *c; c++) {
        depth += (*c == '[' || *c == '(') - (*c == ']' || *c == ')');
        if (*c == ':' && depth == 0 && !strchr(c + 1, ':')) {
            *c = '\0';
            g_strchomp(piece);
            return g_strchug(c + 1);
        }
        if (*c == ':' && depth == 0)
            break;
    }
    (void)fail_input(error, "'%s' is not a resource; write items such as " ITEM_EXAMPLES ", joined by ';'", piece);
    return NULL;
}

/* Texts that differ mostly share their items, so those are remembered too. */
static const Resources *parse_piece(ResourcePool *pool, const char *piece, GError **error)
{
    const Resources *item = g_hash_table_lookup(pool->parsed, piece);

    if (item)
        return item;

    g_autofree char *kind_text = g_strdup(piece);
    const char *value = item_cut_value(kind_text, error);
    const Kind *kind;

    item = value ? item_parse(pool, kind_text, value, &kind, error) : NULL;
    if (item)
        g_hash_table_insert(pool->parsed, g_strdup(piece), (Resources *)item);
    return item;
}

static const Resources *parse_pieces(ResourcePool *pool, char *text, GError **error)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    Quantities sums = {0};

    for (char *rest = text, *piece; (piece = strsep(&rest, ";"));) {
        const Resources *item = *g_strstrip(piece) ? parse_piece(pool, piece, error) : NO_RESOURCES;

        if (!item)
            return NULL;
        if (item == NO_RESOURCES)
            continue;
        g_ptr_array_add(items, (Resources *)item);
        if (amount_to_double(sums.of[item->items->name] += item->items->amount) > MAX_AMOUNT) {
            (void)fail_input(error, "the items of %s add up past the limit of %g", item->items->kind->text, MAX_AMOUNT);
            return NULL;
        }
    }
    return resources_sum_items(pool, (const Resources **)items->pdata, items->len);
}

const Resources *resources_parse(ResourcePool *pool, const char *text, GError **error)
{
    const Resources *sum = g_hash_table_lookup(pool->parsed, text);

    if (sum)
        return sum;

    g_autofree char *copy = g_strdup(text);
    sum = parse_pieces(pool, copy, error);
    if (sum)
        g_hash_table_insert(pool->parsed, g_strdup(text), (Resources *)sum);
    return sum;
}

bool bounds_add(ResourcePool *pool, Bounds *bounds, const char *name, const char *value, GError **error)
{
    NameId id;

    if (!vocabulary_name(&pool->vocabulary, name, &id, error))
        return false;
    if (bounds->names & NAME_BIT(id))
        return fail_input(error, "%s is given twice; keep one", name);
    bounds->names |= NAME_BIT(id);
    return amount_parse(name, value, &bounds->amounts.of[id], error);
}

bool bounds_parse(ResourcePool *pool, Bounds *bounds, const char *text, GError **error)
{
    g_auto(GStrv) pieces = g_strsplit(text, ";", -1);

    for (char **piece = pieces; *piece; piece++) {
        if (!*g_strstrip(*piece))
            continue;
        const char *value = item_cut_value(*piece, error);
        if (!value || !bounds_add(pool, bounds, *piece, value, error))
            return false;
    }
    return true;
}

const Minimum *minimum_parse(ResourcePool *pool, const char *text, GError **error)
{
    g_auto(GStrv) pieces = g_strsplit(text, "|", -1);
    Minimum *minimum = arena_array(pool->arena, Minimum, 1);
    Bounds *alternatives = arena_array(pool->arena, Bounds, g_strv_length(pieces));

    minimum->alternatives = alternatives;
    for (char **piece = pieces; *piece; piece++)
        if (*g_strstrip(*piece) && !bounds_parse(pool, &alternatives[minimum->count++], *piece, error))
            return NULL;
    return minimum;
}
