#include "figures/run.h"

#include "base/words.h"
#include "report/folder.h"
#include "report/overview.h"

static void add_time(Sheet *row, void *times)
{
    times_add(times, row, 0);
}

static void add_cell(const RunSource *run, GPtrArray *row, const char *text)
{
    g_ptr_array_add(row, arena_strdup(run->album->arena, text));
}

static void add_member_row(const RunSource *run, const Member *member)
{
    const json_t *wait = json_object_get(member->account, "wait");
    GPtrArray *row = album_add_row(run->album);

    add_cell(run, row, member->name);
    add_cell(run, row, percent_text(json_number_at(member->account, "mean_share")).text);
    add_cell(run, row, percent_text(json_number_at(member->account, "mean_fair_share")).text);
    add_cell(run, row, seconds_text(member->starved).text);
    add_cell(run, row, seconds_text(json_number_at(wait, "mean")).text);
    add_cell(run, row, seconds_text(json_number_at(wait, "p95")).text);
    for (const char *const *key = (const char *const[]){"tasks_started", "offers", "declines", NULL}; *key; key++)
        add_cell(run, row, number_grouped((uint64_t)json_integer_value(json_object_get(member->account, *key))).text);
}

static void describe(const RunSource *run)
{
    static const char *const header[] = {"framework", "mean share",    "fair share", "starved", "mean wait",
                                         "p95 wait",  "tasks started", "offers",     "declines"};
    Album *album = run->album;
    const Cast *cast = run->frameworks;
    GPtrArray *row = album_add_row(album);
    g_autofree char *path = g_build_filename(run->folder, FINDINGS_FILE, NULL);
    g_autofree char *finding = NULL;

    album->title = json_text_at(run->summary, "name");
    album->subtitle = arena_printf(
        album->arena, "%s with %u framework%s, seed %" JSON_INTEGER_FORMAT "; %s. Fairness is %.3f.",
        seconds_text(json_number_at(run->summary, "duration")).text, cast->total, words_plural(cast->total),
        json_integer_value(json_object_get(run->summary, "seed")), json_text_at(run->summary, "outcome"),
        json_number_at(json_object_get(run->summary, "cluster"), "fairness"));
    if (g_file_get_contents(path, &finding, NULL, NULL))
        album->finding = arena_strdup(album->arena, finding);
    for (size_t i = 0; i < G_N_ELEMENTS(header); i++)
        add_cell(run, row, header[i]);
    for (unsigned i = 0; i < cast->count; i++)
        if (cast->members[i].account)
            add_member_row(run, &cast->members[i]);
        else
            g_string_append_printf(album->remarks, "summary.json has the other %u frameworks.\n", cast->total - i);
}

bool album_add_run(Album *album, const char *folder, Window window, GError **error)
{
    RunSource run = {
        .folder = folder,
        .album = album,
        .summary = sheet_read_json(album->arena, folder, "summary.json", error),
        .times = arena_items(album->arena, sizeof(double)),
        .window = window,
        .lively_time = -1,
    };

    if (!run.summary)
        return false;
    if (!json_is_array(json_object_get(run.summary, "frameworks")) || !json_object_get(run.summary, "cluster"))
        return sheet_fail(folder, "summary.json", "it is not the summary of a run", error);
    if (!sheet_read(folder, "activity.csv", "time", add_time, run.times, error))
        return false;
    if (run.times->len == 0)
        return sheet_fail(folder, "activity.csv", "it has no samples", error);
    run.frameworks = cast_new(album->arena, json_object_get(run.summary, "frameworks"));
    describe(&run);
    return window_fit(&run.window, g_array_index(run.times, double, run.times->len - 1), error) &&
           run_add_shares(&run, error) && run_add_resources(&run, error) && run_add_waits(&run, error) &&
           run_add_activity(&run, error) && run_add_offers(&run, error);
}
