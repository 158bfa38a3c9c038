#include "figures/palette.h"

#include "base/vec.h"

enum { MOST_FOR_STARVING = 4 };

typedef struct {
    PaletteItem item;
    double size;
    size_t index;
    size_t copy; /* how many of its entry are worse off, or larger */
} Candidate;

static int compare_sizes(const void *a, const void *b)
{
    const Candidate *left = a;
    const Candidate *right = b;

    if (left->item.has_work != right->item.has_work)
        return COMPARE(right->item.has_work, left->item.has_work);
    if (left->copy != right->copy)
        return COMPARE(left->copy, right->copy);
    return left->size != right->size ? COMPARE(right->size, left->size) : COMPARE(left->index, right->index);
}

static int compare_needs(const void *a, const void *b)
{
    const Candidate *left = a;
    const Candidate *right = b;
    int order = COMPARE(right->copy ? 0 : right->item.starved, left->copy ? 0 : left->item.starved);

    return order ? order : compare_sizes(a, b);
}

/* So that one of each entry is named before a second of any. */
static void number_copies(Candidate *candidates, size_t count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (Candidate *each = candidates; each < candidates + count; each++) {
        const char *entry = json_text_at(each->item.account, "entry");

        each->copy = *entry ? GPOINTER_TO_SIZE(g_hash_table_lookup(seen, entry)) : 0;
        g_hash_table_insert(seen, (char *)entry, GSIZE_TO_POINTER(each->copy + 1));
    }
}

static Candidate *rank_candidates(Arena *arena, const json_t *accounts)
{
    size_t count = json_array_size(accounts);
    Candidate *candidates = arena_array(arena, Candidate, count + 1);
    size_t starved = 0;

    for (size_t i = 0; i < count; i++) {
        const json_t *account = json_array_get(accounts, i);
        double size = json_number_at(account, "mean_fair_share");
        bool has_work = size > 0 || json_number_at(account, "tasks_submitted") > 0 ||
                        json_number_at(account, "mean_share") > 0 || json_number_at(account, "waiting_seconds") > 0;

        candidates[i] = (Candidate){
            {json_text_at(account, "name"), NULL, account, json_number_at(account, "starved_seconds"), has_work},
            size,
            i,
            0};
    }
    qsort(candidates, count, sizeof *candidates, compare_needs);
    number_copies(candidates, count);
    qsort(candidates, count, sizeof *candidates, compare_needs);
    while (starved < MOST_FOR_STARVING && candidates[starved].item.starved > 0 && candidates[starved].copy == 0)
        starved++;
    qsort(candidates + starved, count - starved, sizeof *candidates, compare_sizes);
    return candidates;
}

Palette *palette_new(Arena *arena, const json_t *accounts)
{
    Palette *palette = arena_array(arena, Palette, 1);
    const Candidate *candidates = rank_candidates(arena, accounts);

    palette->total = (unsigned)json_array_size(accounts);
    palette->ranks = g_hash_table_new(g_str_hash, g_str_equal);
    arena_adopt(arena, palette->ranks, (GDestroyNotify)g_hash_table_unref);
    for (unsigned i = 0; i < palette->total; i++)
        palette->idle += !candidates[i].item.has_work;

    unsigned named =
        palette->total <= PALETTE_COLOURS ? palette->total : MIN(palette->total - palette->idle, PALETTE_COLOURS - 1);
    for (; palette->count < named; palette->count++) {
        PaletteItem *item = &palette->items[palette->count];

        *item = candidates[palette->count].item;
        item->colour = rank_colour(palette->count);
        g_hash_table_insert(palette->ranks, (char *)item->name, item);
    }
    if (named < palette->total) {
        palette->pooled = palette->total - palette->idle - named;
        palette->items[palette->count++] = (PaletteItem){.name = arena_printf(arena, "the other %u", palette->pooled),
                                                         .colour = rank_colour(PALETTE_COLOURS),
                                                         .has_work = palette->pooled > 0};
    }
    return palette;
}

unsigned palette_rank(const Palette *palette, const char *name)
{
    const PaletteItem *item = g_hash_table_lookup(palette->ranks, name);

    if (item)
        return (unsigned)(item - palette->items);
    return palette->count && !palette->items[palette->count - 1].account ? palette->count - 1 : PALETTE_COLOURS;
}

void palette_note(const Palette *palette, Figure *figure)
{
    if (palette->pooled)
        figure_note(figure, "The most starved are named, then the largest, one of each entry first.");
    if (palette->idle)
        figure_note(figure, "Not shown: %u with no work.", palette->idle);
}
