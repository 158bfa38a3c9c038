#include "trace/paths.h"

#include "base/number.h"

bool pattern_matches(const char *pattern, size_t length, const char *name)
{
    bool is_braced = length > 2 && pattern[0] == '{' && pattern[length - 1] == '}' && memchr(pattern, ',', length);
    g_autofree char *list = g_strndup(pattern + is_braced, length - (is_braced ? 2 : 0));
    g_auto(GStrv) alternatives = g_strsplit(list, ",", -1);

    for (char **alternative = alternatives; *alternative; alternative++)
        if (g_pattern_match_simple(g_strstrip(*alternative), name))
            return true;
    return false;
}

bool path_begins_with_pattern(const char *path)
{
    return strcspn(path, "*?,") < strcspn(path, ".");
}

size_t path_picks(const char *path, const Yaml *entry, uint32_t index)
{
    YamlRoom room;
    const Yaml *name = yaml_get(yaml_open(entry, &room), "name");
    ShortText number = number_fixed(index, 0);
    const char *word = name && name->type == NODE_TEXT ? name->text : number.text;
    size_t length = strlen(word);
    size_t first = strcspn(path, ".");

    if (strncmp(path, word, length) == 0 && (path[length] == '.' || !path[length]))
        return length;
    return (first == 1 && *path == '*') || (path_begins_with_pattern(path) && pattern_matches(path, first, word))
               ? first
               : 0;
}
