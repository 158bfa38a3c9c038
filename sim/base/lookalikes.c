#include "base/lookalikes.h"

#include "base/number.h"
#include "base/vec.h"

typedef struct {
    const char *kind;
    GHashTable *by_folded; /* the first name that folds to each text */
    GHashTable *later;     /* the other names */
    const char *first, *second;
} Names;

struct Lookalikes {
    VEC(Names) kinds;
};

Lookalikes *lookalikes_new(void)
{
    return g_new0(Lookalikes, 1);
}

void lookalikes_free(Lookalikes *lookalikes)
{
    VEC_EACH (names, lookalikes->kinds) {
        g_hash_table_unref(names->by_folded);
        g_hash_table_unref(names->later);
    }
    vec_free(lookalikes->kinds);
    g_free(lookalikes);
}

static Names *get_names(Lookalikes *lookalikes, const char *kind)
{
    VEC_EACH (names, lookalikes->kinds)
        if (g_str_equal(names->kind, kind))
            return names;
    *vec_add(lookalikes->kinds) = (Names){.kind = kind,
                                          .by_folded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                          .later = g_hash_table_new(g_str_hash, g_str_equal)};
    return &vec_last(lookalikes->kinds);
}

static char *dup_folded(const char *name)
{
    /* The same result, many times as fast. */
    if (g_str_is_ascii(name))
        return g_ascii_strdown(name, -1);

    g_autofree char *normal = g_utf8_normalize(name, -1, G_NORMALIZE_ALL);
    return g_utf8_casefold(normal, -1);
}

void lookalikes_add(Lookalikes *lookalikes, const char *kind, const char *name)
{
    Names *names = get_names(lookalikes, kind);
    g_autofree char *folded = dup_folded(name);
    const char *earlier = g_hash_table_lookup(names->by_folded, folded);

    if (!earlier) {
        g_hash_table_insert(names->by_folded, g_steal_pointer(&folded), (char *)name);
    } else if (!g_str_equal(earlier, name) && g_hash_table_add(names->later, (char *)name) && !names->first) {
        names->first = earlier;
        names->second = name;
    }
}

static const char *difference_of(const char *first, const char *second)
{
    g_autofree char *left = g_utf8_normalize(first, -1, G_NORMALIZE_ALL);
    g_autofree char *right = g_utf8_normalize(second, -1, G_NORMALIZE_ALL);

    return g_str_equal(left, right) ? "Unicode form" : "letter case";
}

GStrv lookalikes_dup_sentences(const Lookalikes *lookalikes)
{
    g_autoptr(GStrvBuilder) sentences = g_strv_builder_new();

    VEC_EACH (names, lookalikes->kinds) {
        if (!names->first)
            continue;

        g_autoptr(GString) sentence = g_string_new(NULL);
        guint others = g_hash_table_size(names->later) - 1;
        g_string_printf(sentence,
                        "The %s '%s' and '%s' differ only in %s, and count as two; if they are one, spell them alike.",
                        names->kind, names->first, names->second, difference_of(names->first, names->second));
        if (others > 0)
            g_string_append_printf(sentence, " The like holds for %s more.", number_grouped(others).text);
        g_strv_builder_add(sentences, sentence->str);
    }
    return g_strv_builder_end(sentences);
}
