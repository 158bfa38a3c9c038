/* Matching the words that users type against those that the product knows. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Equal but for letter case, and for '-' or ' ' in place of '_'. */
bool words_equal(const char *a, const char *b);

/* The index of @word in the NULL-terminated @words, or -1. */
int words_find(const char *const *words, const char *word);

/* How to mend an unknown @word: "did you mean 'x'?" if one of @words is near, else "use one of: a, b, c". */
char *words_advise(const char *const *words, const char *word);

static inline const char *words_plural(double count)
{
    return count == 1 ? "" : "s";
}
