#include "figures/run.h"

#include "base/words.h"
#include "figures/run_source.h"
#include "report/folder.h"
#include "report/overview.h"

enum { MOST_ROWS = 30 };

static void add_time(CsvRow *row, void *times)
{
    times_add(times, row, 0);
}

static void add_cell(const RunSource *run, GPtrArray *row, const char *text)
{
    g_ptr_array_add(row, arena_strdup(run->album->arena, text));
}

/* "-" where it is null. */
static ShortText text_at(const json_t *object, const char *key, ShortText (*spell)(double))
{
    return json_is_number(json_object_get(object, key)) ? spell(json_number_at(object, key)) : (ShortText){"-"};
}

static ShortText count_text(double count)
{
    return number_grouped((uint64_t)count);
}

static void add_account_row(const RunSource *run, const json_t *account)
{
    const json_t *wait = json_object_get(account, "wait");
    const char *name = json_text_at(account, "name");
    double copies = json_number_at(account, "copies");
    GPtrArray *row = album_add_row(run->album);

    add_cell(run, row,
             copies > 1 ? arena_printf(run->album->arena, "%s (%s copies)", name, count_text(copies).text) : name);
    add_cell(run, row, text_at(account, "mean_share", percent_text).text);
    add_cell(run, row, text_at(account, "mean_fair_share", percent_text).text);
    add_cell(run, row, text_at(account, "starved_seconds", seconds_text).text);
    add_cell(run, row, text_at(wait, "mean", seconds_text).text);
    add_cell(run, row, text_at(wait, "p95", seconds_text).text);
    for (const char *const *key =
             (const char *const[]){"tasks_started", "tasks_never_started", "offers", "declines", NULL};
         *key; key++)
        add_cell(run, row, text_at(account, *key, count_text).text);
}

/* An entry of one copy has only its name there. */
static const json_t *account_of_entry(const json_t *entry, const json_t *frameworks)
{
    for (size_t i = 0; json_number_at(entry, "copies") == 1 && i < json_array_size(frameworks); i++)
        if (json_equal(json_object_get(json_array_get(frameworks, i), "name"), json_object_get(entry, "name")))
            return json_array_get(frameworks, i);
    return entry;
}

static void add_table(const RunSource *run)
{
    static const char *const header[] = {"framework", "mean share",    "fair share",  "starved", "mean wait",
                                         "p95 wait",  "tasks started", "not started", "offers",  "declines"};
    const json_t *frameworks = json_object_get(run->summary, "frameworks");
    const json_t *entries = json_object_get(run->summary, "entries");
    GPtrArray *row = album_add_row(run->album);

    entries = entries ? entries : frameworks;
    for (size_t i = 0; i < G_N_ELEMENTS(header); i++)
        add_cell(run, row, header[i]);
    for (size_t i = 0; i < MIN(json_array_size(entries), MOST_ROWS); i++)
        add_account_row(run, account_of_entry(json_array_get(entries, i), frameworks));
    if (json_array_size(entries) > MOST_ROWS)
        g_string_append_printf(run->album->remarks, "summary.json has the other %zu.\n",
                               json_array_size(entries) - MOST_ROWS);
}

static void describe(const RunSource *run)
{
    Album *album = run->album;
    const json_t *fairness = json_object_get(json_object_get(run->summary, "cluster"), "fairness");
    unsigned total = run->frameworks->total;
    g_autofree char *path = g_build_filename(run->folder, FINDINGS_FILE, NULL);
    g_autofree char *finding = NULL;

    album->title = json_text_at(run->summary, "name");
    album->subtitle = arena_printf(
        album->arena, "%s with %u framework%s, seed %" JSON_INTEGER_FORMAT "; %s.%s",
        seconds_text(json_number_at(run->summary, "duration")).text, total, words_plural(total),
        json_integer_value(json_object_get(run->summary, "seed")), json_text_at(run->summary, "outcome"),
        json_is_number(fairness) ? arena_printf(album->arena, " Fairness is %.3f.", json_number_value(fairness)) : "");
    if (g_file_get_contents(path, &finding, NULL, NULL))
        album->finding = arena_strdup(album->arena, finding);
    add_table(run);
}

bool album_add_run(Album *album, const char *folder, Window window, GError **error)
{
    RunSource run = {
        .folder = folder,
        .album = album,
        .summary = result_file_read_json(album->arena, folder, "summary.json", error),
        .times = arena_items(album->arena, sizeof(double)),
        .window = window,
        .lively_time = -1,
    };

    if (!run.summary)
        return false;
    if (!json_is_array(json_object_get(run.summary, "frameworks")) || !json_object_get(run.summary, "cluster"))
        return result_file_fail(folder, "summary.json", "it is not the summary of a run", error);
    if (!result_file_read_csv(folder, "activity.csv", "time", add_time, run.times, error))
        return false;
    if (run.times->len == 0)
        return result_file_fail(folder, "activity.csv", "it has no samples", error);
    run.frameworks = palette_new(album->arena, json_object_get(run.summary, "frameworks"));
    describe(&run);
    return window_fit(&run.window, g_array_index(run.times, double, run.times->len - 1), error) &&
           run_add_shares(&run, error) && run_add_resources(&run, error) && run_add_waits(&run, error) &&
           run_add_activity(&run, error) && run_add_offers(&run, error);
}
