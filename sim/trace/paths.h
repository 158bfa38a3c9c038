/* The paths of --set and --vary: which entries of a list they pick. */
#pragma once

#include "yaml/document.h"

/* Whether the first @length bytes of @pattern match @name. They are alternatives, "web,api" or "{web,api}", in which *
 * stands for any text and ? for any character. */
bool pattern_matches(const char *pattern, size_t length, const char *name);

/* The length of the part of @path that picks @entry of a list: by its name, which may hold dots; by @index if it has no
 * name; or by a pattern. 0 if none does. The entries that a path picks are those with the longest. */
size_t path_picks(const char *path, const Yaml *entry, uint32_t index);

/* Whether @path begins with a pattern that may pick several entries. */
bool path_begins_with_pattern(const char *path);
