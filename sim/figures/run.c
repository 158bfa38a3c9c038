#include "figures/run.h"

#include "base/words.h"
#include "figures/html.h"
#include "figures/run_source.h"
#include "figures/scene.h"
#include "record/recorder.h"
#include "report/folder.h"
#include "report/overview.h"
#include "report/terminal.h"

#include <math.h>

enum { MOST_ROWS = 30 };

static void add_time(CsvRow *row, void *times)
{
    times_add(times, row, 0);
}

static double measure_of(const json_t *account, const char *key, const char *statistic)
{
    return statistic ? json_number_or(json_object_get(account, key), statistic, NAN)
                     : json_number_or(account, key, NAN);
}

static void append_table(const RunSource *run)
{
    static const struct {
        const char *key, *statistic;
        Spelling spell; /* NULL for a time */
    } columns[] = {
        {"mean_share", NULL, percent_text},
        {"mean_fair_share", NULL, percent_text},
        {"starved_seconds", NULL, NULL},
        {"wait", "mean", NULL},
        {"wait", "p95", NULL},
        {"tasks_started", NULL, amount_text},
        {"tasks_never_started", NULL, amount_text},
        {"offers", NULL, amount_text},
        {"declines", NULL, amount_text},
    };
    const json_t *entries = summary_entries(run->summary);
    size_t rows = MIN(json_array_size(entries), MOST_ROWS);
    const json_t *accounts[MOST_ROWS];
    double values[G_N_ELEMENTS(columns)][MOST_ROWS];

    for (size_t row = 0; row < rows; row++) {
        accounts[row] = summary_account_of(run->summary, json_array_get(entries, row));
        for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
            values[i][row] = measure_of(accounts[row], columns[i].key, columns[i].statistic);
    }
    html_section(run->album->answer, "frameworks", "Frameworks");

    HtmlTable table =
        html_table(run->album->answer, 1,
                   (const char *const[]){"framework", "mean share", "fair share", "starved", "mean wait", "p95 wait",
                                         "tasks started", "not started", "offers", "declines", NULL});
    for (size_t row = 0; row < rows; row++) {
        html_cell(&table, "%s", summary_entry_label(run->album->arena, accounts[row]));
        for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
            html_cell(&table, "%s",
                      isnan(values[i][row]) ? "-"
                      : columns[i].spell    ? columns[i].spell(values[i][row]).text
                                            : column_time_text(values[i], rows, row).text);
    }
    html_table_end(&table);
    if (json_array_size(entries) > MOST_ROWS)
        html_element(run->album->answer, "p", "summary.json has the other %zu.", json_array_size(entries) - MOST_ROWS);
}

static bool is_told(const Album *album, const char *finding)
{
    for (guint i = 0; i < album->happenings->len; i++)
        if (g_str_equal(g_array_index(album->happenings, Happening, i).text, finding))
            return true;
    return false;
}

/* The first finding heads the page, with the main cause of the worst problem. The others follow the problems. */
static void append_findings(const RunSource *run)
{
    Album *album = run->album;
    g_autofree char *path = g_build_filename(run->folder, FINDINGS_FILE, NULL);
    g_autofree char *text = NULL;
    g_auto(GStrv) lines = g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
    GString *others = arena_string(album->arena);
    const Trouble *worst = run->troubles->at;

    album->finding = arena_strdup(album->arena, lines[0] ? lines[0] : "");
    if (run->troubles->count > 0 && *worst->reasons)
        album->finding = arena_printf(album->arena, "%s\n%s%.*s", album->finding, json_text_at(worst->account, "name"),
                                      (int)strcspn(worst->reasons + strlen("It"), "\n"), worst->reasons + strlen("It"));
    for (char **line = lines; *line && line[1]; line++)
        if (*line[1] && !is_told(album, line[1]))
            g_string_append_printf(others, "%s\n", line[1]);
    if (others->len)
        html_section(album->answer, "findings", "Other findings");
    html_paragraphs(album->answer, "findings", others->str);
}

static void describe(const RunSource *run)
{
    Album *album = run->album;
    const json_t *fairness = json_object_get(json_object_get(run->summary, "cluster"), "fairness");
    unsigned total = run->frameworks->total;

    album->title = json_text_at(run->summary, "name");
    album->subtitle = arena_printf(
        album->arena, "A run of %s with %u framework%s, seed %" JSON_INTEGER_FORMAT "; %s.%s",
        seconds_rounded(json_number_at(run->summary, "duration")).text, total, words_plural(total),
        json_integer_value(json_object_get(run->summary, "seed")), json_text_at(run->summary, "outcome"),
        json_is_number(fairness) ? arena_printf(album->arena, " Fairness is %.3f.", json_number_value(fairness)) : "");
}

static bool choose_palettes(RunSource *run, GError **error)
{
    const FigureChoice *choice = run->album->choice;
    Arena *arena = run->album->arena;
    const json_t *frameworks = json_object_get(run->summary, "frameworks");
    const json_t *roles = json_object_get(run->summary, "roles");

    run->frameworks = choice->frameworks ? palette_new_chosen(arena, frameworks, summary_entries(run->summary),
                                                              "--framework", choice->frameworks, error)
                                         : palette_new(arena, frameworks);
    if (run->frameworks)
        run->roles = choice->roles ? palette_new_chosen(arena, roles, NULL, "--role", choice->roles, error)
                                   : palette_new(arena, roles);
    return run->roles != NULL;
}

static bool fail_recording(const RunSource *run, GError **error)
{
    return result_file_fail(run->folder, RECORDING_FILE, "it is damaged; 'offersim replay --verify' says where", error);
}

static bool add_figures(RunSource *run, Recording *recording, GError **error)
{
    run_add_observed(run);
    if (!run_add_services(run, error) || !run_add_shares(run, error) || !run_add_resources(run, error) ||
        !run_add_pools(run, error))
        return false;
    run_add_subtrees(run);
    if (!run_add_waits(run, error))
        return false;
    run_add_placement(run);
    if (!recording)
        g_string_append(run->album->omissions, "The figure of who held each agent's offer is left out: it needs the "
                                               "recording. Run without --no-record to get it.\n");
    return run_add_activity(run, error) && (!recording || run_add_offers(run, recording) || fail_recording(run, error));
}

static bool add_all(RunSource *run, GError **error)
{
    bool has_recording = result_file_exists(run->folder, RECORDING_FILE);
    g_autoptr(Recording) recording = has_recording ? recording_open(run->folder, NULL) : NULL;
    GString *moments = arena_string(run->album->arena);

    if (has_recording && !recording)
        return fail_recording(run, error);
    describe(run);
    album_add_scene(run->album, run->folder, run->summary);
    run->explorer = explorer_new(run->album, run->summary, run->window);
    run->troubles = troubles_new(run->album, run->summary, recording);
    if (!add_figures(run, recording, error))
        return false;
    if (recording && album_has_page(run->album) && !troubles_survey(run->troubles, recording, moments, NULL))
        return fail_recording(run, error);
    troubles_append(run->troubles, has_recording);
    append_findings(run);
    append_table(run);
    explorer_finish(run->explorer, arena_printf(run->album->arena, "[%s]", moments->str));
    return true;
}

/* A run may have a million frameworks. So this leaves out what no figure reads, and shares what one has in common with
 * the last. */
static void keep_framework(void *frameworks, uint32_t list G_GNUC_UNUSED, uint32_t index, const json_t *account)
{
    static const char *const unread[] = {"busy",           "filters_set",    "filters_unseen",  "instances",
                                         "inverse_offers", "job_time",       "job_wait",        "jobs_abandoned",
                                         "jobs_finished",  "jobs_submitted", "makespan",        "rescinds",
                                         "revives",        "slowdown",       "tasks_abandoned", "tasks_finished",
                                         "tasks_killed",   "tasks_waiting",  "used_seconds",    NULL};
    const json_t *last = json_array_get(frameworks, index - 1);
    json_t *kept = json_object();
    const char *key;
    json_t *value;

    json_object_foreach ((json_t *)account, key, value)
        if (!g_strv_contains(unread, key))
            json_object_set_nocheck(kept, key,
                                    json_equal(json_object_get(last, key), value) ? json_object_get(last, key) : value);
    json_array_append_new(frameworks, kept);
}

static json_t *read_summary(Arena *arena, const char *folder, GError **error)
{
    json_t *frameworks = json_array();
    json_t *summary = result_file_read_json_without(arena, folder, "summary.json",
                                                    (LongLists){"frameworks", true, keep_framework, frameworks}, error);

    json_array_extend(json_object_get(summary, "frameworks"), frameworks);
    json_decref(frameworks);
    return summary;
}

bool album_add_run(Album *album, const char *folder, GError **error)
{
    RunSource run = {
        .folder = folder,
        .album = album,
        .summary = read_summary(album->arena, folder, error),
        .times = arena_items(album->arena, sizeof(double)),
        .window = album_window(album),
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
    return window_fit(&run.window, g_array_index(run.times, double, run.times->len - 1), error) &&
           choose_palettes(&run, error) && add_all(&run, error);
}
