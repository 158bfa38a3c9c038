#include "figures/cast.h"

#include "base/vec.h"

enum { MOST_FOR_STARVING = 4 };

typedef struct {
    Member member;
    double size;
    size_t index;
    size_t copy; /* how many of its entry are worse off, or larger */
} Candidate;

static int compare_sizes(const void *a, const void *b)
{
    const Candidate *left = a;
    const Candidate *right = b;

    if (left->member.has_work != right->member.has_work)
        return COMPARE(right->member.has_work, left->member.has_work);
    if (left->copy != right->copy)
        return COMPARE(left->copy, right->copy);
    return left->size != right->size ? COMPARE(right->size, left->size) : COMPARE(left->index, right->index);
}

static int compare_needs(const void *a, const void *b)
{
    const Candidate *left = a;
    const Candidate *right = b;
    int order = COMPARE(right->copy ? 0 : right->member.starved, left->copy ? 0 : left->member.starved);

    return order ? order : compare_sizes(a, b);
}

/* So that one of each entry is named before a second of any. */
static void number_copies(Candidate *candidates, size_t count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (Candidate *each = candidates; each < candidates + count; each++) {
        const char *entry = json_text_at(each->member.account, "entry");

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
    while (starved < MOST_FOR_STARVING && candidates[starved].member.starved > 0 && candidates[starved].copy == 0)
        starved++;
    qsort(candidates + starved, count - starved, sizeof *candidates, compare_sizes);
    return candidates;
}

Cast *cast_new(Arena *arena, const json_t *accounts)
{
    Cast *cast = arena_array(arena, Cast, 1);
    const Candidate *candidates = rank_candidates(arena, accounts);

    cast->total = (unsigned)json_array_size(accounts);
    cast->ranks = g_hash_table_new(g_str_hash, g_str_equal);
    arena_adopt(arena, cast->ranks, (GDestroyNotify)g_hash_table_unref);
    for (unsigned i = 0; i < cast->total; i++)
        cast->idle += !candidates[i].member.has_work;

    unsigned named = cast->total <= MEMBER_COLOURS ? cast->total : MIN(cast->total - cast->idle, MEMBER_COLOURS - 1);
    for (; cast->count < named; cast->count++) {
        Member *member = &cast->members[cast->count];

        *member = candidates[cast->count].member;
        member->colour = member_colour(cast->count);
        g_hash_table_insert(cast->ranks, (char *)member->name, member);
    }
    if (named < cast->total) {
        cast->pooled = cast->total - cast->idle - named;
        cast->members[cast->count++] = (Member){.name = arena_printf(arena, "the other %u", cast->pooled),
                                                .colour = member_colour(MEMBER_COLOURS),
                                                .has_work = cast->pooled > 0};
    }
    return cast;
}

unsigned cast_rank(const Cast *cast, const char *name)
{
    const Member *member = g_hash_table_lookup(cast->ranks, name);

    if (member)
        return (unsigned)(member - cast->members);
    return cast->count && !cast->members[cast->count - 1].account ? cast->count - 1 : MEMBER_COLOURS;
}

void cast_note(const Cast *cast, Figure *figure)
{
    if (cast->pooled)
        figure_note(figure, "The most starved are named, then the largest, one of each entry first.");
    if (cast->idle)
        figure_note(figure, "Not shown: %u with no work.", cast->idle);
}
