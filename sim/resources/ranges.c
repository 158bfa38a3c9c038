#include "resources/ranges.h"

#include "base/vec.h"

#include <stdlib.h>

/* @next starts no earlier than the last of @out. */
static uint32_t append_merging(Range *out, uint32_t count, Range next)
{
    if (count > 0 && next.first <= (uint64_t)out[count - 1].last + 1) {
        out[count - 1].last = MAX(out[count - 1].last, next.last);
        return count;
    }
    out[count] = next;
    return count + 1;
}

Ranges ranges_union(Ranges a, Ranges b, Range *out)
{
    uint32_t count = 0;

    for (uint32_t i = 0, j = 0; i < a.count || j < b.count;) {
        bool from_a = j == b.count || (i < a.count && a.at[i].first <= b.at[j].first);

        count = append_merging(out, count, from_a ? a.at[i++] : b.at[j++]);
    }
    return (Ranges){out, count};
}

Ranges ranges_difference(Ranges a, Ranges b, Range *out)
{
    uint32_t count = 0;

    for (uint32_t i = 0, j = 0; i < a.count; i++) {
        uint64_t from = a.at[i].first;

        while (j < b.count && b.at[j].last < from)
            j++;
        for (uint32_t k = j; k < b.count && b.at[k].first <= a.at[i].last; k++) {
            if (b.at[k].first > from)
                out[count++] = (Range){(uint32_t)from, b.at[k].first - 1};
            from = (uint64_t)b.at[k].last + 1;
        }
        if (from <= a.at[i].last)
            out[count++] = (Range){(uint32_t)from, a.at[i].last};
    }
    return (Ranges){out, count};
}

Ranges ranges_intersection(Ranges a, Ranges b, Range *out)
{
    uint32_t count = 0;

    for (uint32_t i = 0, j = 0; i < a.count && j < b.count;) {
        Range common = {MAX(a.at[i].first, b.at[j].first), MIN(a.at[i].last, b.at[j].last)};

        if (common.first <= common.last)
            out[count++] = common;
        if (a.at[i].last < b.at[j].last)
            i++;
        else
            j++;
    }
    return (Ranges){out, count};
}

Ranges ranges_lowest(Ranges a, uint64_t members, Range *out)
{
    uint32_t count = 0;

    for (; count < a.count && members > 0; count++) {
        uint64_t taken = MIN(members, (uint64_t)a.at[count].last - a.at[count].first + 1);

        out[count] = (Range){a.at[count].first, (uint32_t)(a.at[count].first + taken - 1)};
        members -= taken;
    }
    return (Ranges){out, count};
}

static int compare_firsts(const void *a, const void *b)
{
    return COMPARE(((const Range *)a)->first, ((const Range *)b)->first);
}

Ranges ranges_normalize(Range *ranges, uint32_t count)
{
    uint32_t merged = 0;

    if (count > 1)
        qsort(ranges, count, sizeof *ranges, compare_firsts);
    for (uint32_t i = 0; i < count; i++)
        merged = append_merging(ranges, merged, ranges[i]);
    return (Ranges){ranges, merged};
}

bool ranges_contain(Ranges whole, Ranges part)
{
    for (uint32_t i = 0, j = 0; j < part.count; j++) {
        while (i < whole.count && whole.at[i].last < part.at[j].last)
            i++;
        if (i == whole.count || whole.at[i].first > part.at[j].first)
            return false;
    }
    return true;
}

uint64_t ranges_size(Ranges ranges)
{
    uint64_t size = 0;

    for (uint32_t i = 0; i < ranges.count; i++)
        size += (uint64_t)ranges.at[i].last - ranges.at[i].first + 1;
    return size;
}
