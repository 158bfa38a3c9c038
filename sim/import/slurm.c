#include "import/slurm.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/words.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"

bool slurm_parse_count(const char *text, double *count)
{
    double number;

    if (!g_ascii_isdigit(*text) || !number_scan(&text, &number))
        return false;
    if (g_str_equal(text, "K"))
        number *= 1024;
    else if (*text != '-' || !text[1] || text[1 + strspn(text + 1, DIGITS)])
        return false;
    if (number > MAX_TASKS_PER_JOB)
        return false;
    *count = round(number);
    return true;
}

static bool skip_prefix(char **text, const char *prefix)
{
    bool has_it = g_ascii_strncasecmp(*text, prefix, strlen(prefix)) == 0;

    *text += has_it ? strlen(prefix) : 0;
    return has_it;
}

/* @item is NAME[:TYPE][:COUNT], or NAME[:TYPE]=COUNT. A GPU with no count is one. */
static double count_of_item(const char *item)
{
    const char *mark = strchr(item, '=') ? strchr(item, '=') : strrchr(item, ':');
    double count;

    return mark && (number_parse(mark + 1, &count) || slurm_parse_count(mark + 1, &count)) ? CLAMP(count, 0, 1e6) : 1;
}

static bool is_named(const char *item, const char *name)
{
    return g_ascii_strncasecmp(item, name, strlen(name)) == 0 && strchr(":=", item[strlen(name)]);
}

SlurmGpus slurm_count_gpus(const char *list)
{
    g_autofree char *copy = g_strdup(list);
    SlurmGpus gpus = {0};
    double total = 0;
    char *rest = NULL;

    for (char *item = strtok_r(copy, ",; ", &rest); item; item = strtok_r(NULL, ",; ", &rest)) {
        bool is_for_the_job = skip_prefix(&item, "PER_JOB:");
        bool is_for_each_task = skip_prefix(&item, "PER_TASK:") || skip_prefix(&item, "PER_SOCKET:");

        skip_prefix(&item, "PER_NODE:");
        (void)(skip_prefix(&item, "gres/") || skip_prefix(&item, "gres:"));
        item[strcspn(item, "(")] = '\0';
        gpus.has_shares |= is_named(item, "shard") || is_named(item, "mps");
        /* Some releases print the number that stands for "gpu" inside Slurm. */
        if (!is_named(item, "gpu") && !is_named(item, "7696487"))
            continue;
        gpus.is_for_the_job |= is_for_the_job;
        gpus.is_for_each_task |= is_for_each_task;
        /* A list of TRES may give the total beside the count of each type. */
        *(skip_prefix(&(char *){item}, "gpu=") ? &total : &gpus.count) += count_of_item(item);
    }
    gpus.count = MAX(gpus.count, total);
    return gpus;
}

bool slurm_is_host_list(const char *header, const char *text)
{
    const char *bracket = strchr(text, '[');

    return (bracket && g_ascii_isdigit(bracket[1]) && bracket > text && bracket[-1] != ' ') ||
           (strchr(text, ',') && (words_equal(header, "nodelist") || words_equal(header, "hostnames")));
}

/* Reads "07" or "01-04" at @*text. */
static bool scan_range(const char **text, guint64 *low, guint64 *high)
{
    char *end;

    if (!g_ascii_isdigit(**text) || strspn(*text, DIGITS) > 9)
        return false;
    *low = *high = g_ascii_strtoull(*text, &end, 10);
    if (*end == '-' && g_ascii_isdigit(end[1]))
        *high = g_ascii_strtoull(end + 1, &end, 10);
    *text = end;
    return *low <= *high && (*end == ',' || *end == ']');
}

/* Adds each name that is @start followed by what the @length bytes at @rest stand for. */
static bool expand(GPtrArray *hosts, guint most, const char *start, const char *rest, size_t length)
{
    const char *open = memchr(rest, '[', length);
    const char *close = open ? memchr(open, ']', length - (size_t)(open - rest)) : NULL;

    if (!open) {
        g_ptr_array_add(hosts, g_strdup_printf("%s%.*s", start, (int)length, rest));
        return hosts->len <= most;
    }
    for (const char *range = open + 1; close && range <= close; range++) {
        int width = (int)strspn(range, DIGITS);
        guint64 low;
        guint64 high;

        if (!scan_range(&range, &low, &high) || strlen(start) > MAX_NAME_BYTES)
            return false;
        for (guint64 number = low; number <= high; number++) {
            g_autofree char *longer =
                g_strdup_printf("%s%.*s%0*" G_GUINT64_FORMAT, start, (int)(open - rest), rest, width, number);

            if (!expand(hosts, most, longer, close + 1, length - (size_t)(close + 1 - rest)))
                return false;
        }
    }
    return close;
}

GPtrArray *slurm_dup_hosts(const char *list, guint most)
{
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(g_free);

    for (const char *start = list, *end = list; *start; start = end += strspn(end, ", ")) {
        for (bool is_inside = false; *end && (is_inside || *end != ','); end++)
            is_inside = *end == '[' || (is_inside && *end != ']');
        if (end > start && !expand(hosts, most, "", start, (size_t)(end - start)))
            return NULL;
    }
    return g_steal_pointer(&hosts);
}
