/* Use and waits by pool, which is an entry of agents or those with one attribute, and by subtree of roles. */
#include "figures/run_source.h"

#include "figures/bars.h"
#include "report/overview.h"

#include <math.h>

enum { MOST_RESOURCES = 5 };
enum { TIME, GROUP, RESOURCE, TOTAL, USED };

typedef struct {
    const char *group, *resource;
    double part;
} Fullest;

/* False if none of @groups has a number there. */
static bool read_bars(NamedBar *bars, unsigned count, const json_t *groups, const char *key, const char *inner,
                      const char *colour)
{
    bool has_any = false;

    for (unsigned i = 0; i < count; i++) {
        const json_t *group = json_array_get(groups, i);

        bars[i] =
            (NamedBar){json_text_at(group, "name"), json_number_or(json_object_get(group, key), inner, NAN), colour};
        has_any |= !isnan(bars[i].value);
    }
    return has_any;
}

static Figure *add_figure(RunSource *run, const char *name, const char *heading, const json_t *groups, Fullest *fullest)
{
    json_t *utilization = json_object_get(json_object_get(run->summary, "cluster"), "utilization");
    unsigned count = (unsigned)MIN(json_array_size(groups), MOST_BARS);
    Figure *figure = album_add_figure(run->album, name, heading, 1);
    NamedBar bars[MOST_BARS];
    const char *resource;
    const json_t *part;

    figure_set_columns(figure, 3);
    json_object_foreach (utilization, resource, part) {
        if (json_number_value(part) < 0.001 || figure->panels->len == MOST_RESOURCES ||
            !read_bars(bars, count, groups, "utilization", resource, "blue"))
            continue;
        figure_add_bars(figure, resource, arena_printf(figure->arena, "%s in use", resource), bars, count,
                        percent_text);
        for (unsigned i = 0; i < count; i++)
            if (bars[i].value > fullest->part)
                *fullest = (Fullest){bars[i].name, resource, bars[i].value};
    }
    read_bars(bars, count, groups, "wait", "mean", "orange");
    figure_add_bars(figure, "wait", "mean wait", bars, count, seconds_rounded);
    if (count < json_array_size(groups))
        figure_note(figure, "The first %u of %zu; summary.json has all.", count, json_array_size(groups));
    return figure;
}

static void add_row(CsvRow *row, void *explorer)
{
    Topic *pool = explorer_find(explorer, OF_POOL, csv_row_text(row, GROUP));
    TrackIndex track = explorer_use_track(explorer, csv_row_text(row, RESOURCE));
    double total = csv_row_number(row, TOTAL);

    if (pool && track < TRACKS)
        steps_set(&pool->tracks[track], csv_row_number(row, TIME),
                  total > 0 ? 100 * csv_row_number(row, USED) / total : 0);
}

static void describe_pools(Figure *figure, const json_t *pools, Fullest fullest)
{
    const json_t *emptiest = NULL;
    double least = fullest.part;

    if (!fullest.group) {
        figure_caption(figure, "Nothing was in use in any pool.");
        return;
    }
    for (size_t i = 0; i < MIN(json_array_size(pools), MOST_BARS); i++) {
        double part = json_number_or(json_object_get(json_array_get(pools, i), "utilization"), fullest.resource, NAN);

        emptiest = part < least ? json_array_get(pools, i) : emptiest;
        least = fmin(least, part);
    }
    figure_caption(figure, "%s is the fullest, with %s of its %s in use%s.", fullest.group,
                   percent_text(fullest.part).text, fullest.resource,
                   emptiest ? arena_printf(figure->arena, "; %s has %s in use", json_text_at(emptiest, "name"),
                                           percent_text(least).text)
                            : "");
}

bool run_add_pools(RunSource *run, GError **error)
{
    const json_t *pools = json_object_get(run->summary, "agent_groups");
    Fullest fullest = {0};

    if (json_array_size(pools) > 1) {
        Figure *figure = add_figure(run, "pools", "use by entry of agents, and by attribute", pools, &fullest);

        figure_note(
            figure,
            "Means over the run, as parts of what each pool has. The waits are of the tasks that started there.");
        describe_pools(figure, pools, fullest);
    }
    return !pools || result_file_read_csv(run->folder, "agent_groups.csv", "time,group,resource,total,used", add_row,
                                          run->explorer, error);
}

void run_add_subtrees(RunSource *run)
{
    const json_t *subtrees = json_object_get(run->summary, "subtrees");
    Fullest fullest = {0};

    if (json_array_size(subtrees) == 0)
        return;

    Figure *figure = add_figure(run, "subtrees", "use by role, with its sub-roles", subtrees, &fullest);
    figure_note(figure, "Means over the run, as parts of the cluster.");
    if (fullest.group)
        figure_caption(figure, "With its sub-roles, %s takes the most: %s of the cluster's %s.", fullest.group,
                       percent_text(fullest.part).text, fullest.resource);
    else
        figure_caption(figure, "No role that has sub-roles used anything.");
}
