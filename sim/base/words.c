#include "base/words.h"

#include <string.h>

enum { LONGEST_COMPARED = 64, MOST_LISTED = 40 };

static char fold(char c)
{
    if (c == '-' || c == ' ')
        return '_';
    return g_ascii_tolower(c);
}

bool words_equal(const char *a, const char *b)
{
    for (; *a == *b || fold(*a) == fold(*b); a++, b++)
        if (*a == '\0')
            return true;
    return false;
}

int words_find(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (words_equal(words[i], word))
            return i;
    return -1;
}

/* Edits from @a to @b, where a swap of neighbours is one. */
static size_t distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_COMPARED);
    size_t columns = strnlen(b, LONGEST_COMPARED);
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};

    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;

            if (i > 0 && j > 0) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

char *words_advise(const char *const *words, const char *word)
{
    const char *nearest = NULL;
    size_t tolerance = strlen(word) / 3 + 1;
    size_t least = tolerance + 1;

    for (size_t i = 0; words[i]; i++) {
        size_t edits = distance(words[i], word);

        if (strlen(word) >= 3 && strlen(words[i]) >= 3 && (strstr(words[i], word) || strstr(word, words[i])))
            edits = MIN(edits, tolerance);
        if (edits < least) {
            least = edits;
            nearest = words[i];
        }
    }
    if (nearest)
        return g_strdup_printf("did you mean '%s'?", nearest);
    if (!words[0])
        return g_strdup("there are none");

    GString *advice = g_string_new("use one of: ");
    for (size_t i = 0; words[i] && i <= MOST_LISTED; i++)
        g_string_append_printf(advice, "%s%s", i ? ", " : "", i < MOST_LISTED ? words[i] : "...");
    return g_string_free(advice, FALSE);
}
