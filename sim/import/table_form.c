#include "import/table_form.h"

#include "base/time.h"
#include "base/words.h"
#include "resources/text.h"

double unit_factor(Content content, const char *unit)
{
    static const char *const millis[] = {"m", "milli", "millis", "millicore", "millicores", "millicpus", NULL};
    static const char *const wholes[] = {"core", "cores", "cpu", "cpus", "gpu", "gpus", "count", NULL};
    g_autofree char *amount = g_strconcat(content == HOLDS_SIZE ? "1024" : "1", unit, NULL);
    int64_t value;

    if (!*unit || strpbrk(unit, "0123456789"))
        return 0;
    if (content == HOLDS_CORES)
        return words_find(millis, unit) >= 0 ? 0.001 : words_find(wholes, unit) >= 0;
    if (content == HOLDS_SIZE && words_find((const char *const[]){"b", "byte", "bytes", NULL}, unit) >= 0)
        return 1.0 / (1 << 20);
    if (content == HOLDS_SIZE)
        return amount_parse("mem", amount, &value, NULL) ? amount_to_double(value) / 1024 : 0;
    if (content == HOLDS_INSTANT && words_equal(unit, "utc"))
        return 1;
    return content >= HOLDS_INSTANT && time_parse(amount, &value, NULL) ? time_seconds(value) : 0;
}

static char *dup_letters(const char *text, size_t length)
{
    GString *letters = g_string_new(NULL);

    for (size_t i = 0; i < length; i++)
        if (g_ascii_isalnum(text[i]) || text[i] == '%' || (guchar)text[i] >= 0x80)
            g_string_append_c(letters, g_ascii_tolower(text[i]));
    g_string_replace(letters, "\u00a0", "", 0);
    return g_string_free(letters, FALSE);
}

/* "CPU (s)" is a time, though its letters are those of "CPU(s)". */
static bool ends_in_seconds(const char *header)
{
    return g_str_has_suffix(header, " (s)") || g_str_has_suffix(header, "[s]") || g_str_has_suffix(header, "_s");
}

int column_rank(const char *header, const Wanted *wanted, double *factor)
{
    g_autofree char *letters = dup_letters(header, strlen(header));
    /* The m of "time (m)" is a unit, and the s of "times" is not. */
    bool may_have_letter = strpbrk(header, " _-([/") != NULL;
    int rank = 0;

    if (wanted->content == HOLDS_CORES && ends_in_seconds(header))
        return -1;
    for (const char *name = wanted->names; *name; name += strspn(name, " "), rank++) {
        size_t length = strcspn(name, " ");

        if (strncmp(letters, name, length) == 0) {
            const char *unit = letters + length;

            *factor = unit_factor(wanted->content, g_str_has_prefix(unit, "in") ? unit + 2 : unit);
            if (!*unit || (*factor > 0 && (unit[1] || may_have_letter)))
                return rank;
        }
        name += length;
    }
    return -1;
}

bool column_is_named(const char *header, const char *name)
{
    g_autofree char *wanted = dup_letters(name, strlen(name));
    g_autofree char *letters = dup_letters(header, strlen(header));

    return *wanted && g_str_equal(letters, wanted);
}

uint32_t column_number(const char *mapping)
{
    size_t digits = strspn(mapping, "0123456789");

    return digits <= 6 && strchr(":", mapping[digits]) ? (uint32_t)g_ascii_strtoull(mapping, NULL, 10) : 0;
}

const char *unit_of_mapping(const char *mapping, const char *header)
{
    const char *colon = strrchr(mapping, ':');
    g_autofree char *name = g_strndup(mapping, colon ? (size_t)(colon - mapping) : 0);

    if (!*header)
        return NULL;
    return words_equal(mapping, header) ? "" : colon && words_equal(name, header) ? colon + 1 : NULL;
}

bool column_is_mapped(const char *header, char **mappings)
{
    for (; mappings && *mappings; mappings++)
        if (strchr(*mappings, '=') && unit_of_mapping(strchr(*mappings, '=') + 1, header))
            return true;
    return false;
}
