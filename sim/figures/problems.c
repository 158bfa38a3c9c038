#include "figures/problems.h"

#include "base/words.h"
#include "figures/html.h"
#include "figures/palette.h"
#include "report/overview.h"

static double mean_wait(const json_t *account)
{
    return json_number_at(json_object_get(account, "wait"), "mean");
}

/* Earlier summaries do not name an entry's harm. */
static bool is_harmed(const json_t *entry, const json_t *account)
{
    enum { LONG_WAIT = 10 };

    if (json_object_get(entry, "harm"))
        return json_is_string(json_object_get(entry, "harm"));
    return mean_wait(account) >= LONG_WAIT || json_number_at(account, "tasks_lost") > 0;
}

static void add_trouble(Troubles *troubles, const json_t *account)
{
    Trouble *trouble = &troubles->at[troubles->count++];
    const json_t *each;
    size_t i;

    *trouble = (Trouble){account, arena_array(troubles->album->arena, LegWaits, troubles->legs->len), .reasons = ""};
    json_array_foreach (json_object_get(troubles->summary, "frameworks"), i, each)
        if (each == account || g_str_equal(json_text_at(each, "entry"), json_text_at(account, "name")))
            g_hash_table_insert(troubles->by_framework, (char *)json_text_at(each, "name"), trouble);
}

static void find_legs(Troubles *troubles, const Recording *recording)
{
    enum { MOST_PLAYED_WHOLE = 2 };
    GArray *legs = troubles->legs = arena_items(troubles->album->arena, sizeof(Window));
    double end = json_number_at(troubles->summary, "duration");
    Window leg = {0, 0};

    if (recording)
        VEC_EACH (block, recording->blocks.blocks)
            if (block->kind == BLOCK_SNAPSHOT && time_seconds(block->time) > leg.until &&
                time_seconds(block->time) < end) {
                leg = (Window){leg.until, time_seconds(block->time)};
                g_array_append_val(legs, leg);
            }
    g_array_append_vals(legs, &(Window){leg.until, end}, 1);
    troubles->is_played_whole = legs->len <= MOST_PLAYED_WHOLE;
    if (troubles->is_played_whole)
        g_array_append_vals(g_array_set_size(legs, 0), ((Window[]){{0, end / 2}, {end / 2, end}}), 2);
}

static int compare_waits(const void *a, const void *b)
{
    return COMPARE(mean_wait(*(const json_t *const *)b), mean_wait(*(const json_t *const *)a));
}

/* Of those that came to most harm, it takes the longest mean waits first, as `advise` does. */
Troubles *troubles_new(Album *album, const json_t *summary, const Recording *recording)
{
    enum { MOST_CANDIDATES = 100 };
    g_autoptr(GPtrArray) harmed = g_ptr_array_new();
    Troubles *troubles = arena_array(album->arena, Troubles, 1);
    const json_t *entry;
    size_t i;

    troubles->album = album;
    troubles->summary = summary;
    troubles->by_framework = arena_index(album->arena);
    troubles->warmup = json_number_at(summary, "warmup");
    find_legs(troubles, recording);
    json_array_foreach (summary_entries(summary), i, entry) {
        bool is_candidate = harmed->len < MOST_CANDIDATES;
        const json_t *account = is_candidate ? summary_account_of(summary, entry) : entry;

        troubles->further += is_harmed(entry, account);
        if (is_candidate && is_harmed(entry, account))
            g_ptr_array_add(harmed, (json_t *)account);
    }
    g_ptr_array_sort(harmed, compare_waits);
    for (i = 0; i < MIN(harmed->len, MOST_TROUBLES); i++, troubles->further--)
        add_trouble(troubles, harmed->pdata[i]);
    return troubles;
}

void troubles_see_wait(Troubles *troubles, const char *framework, double from, double until)
{
    void *name;
    Trouble *trouble;

    if (!g_hash_table_lookup_extended(troubles->by_framework, framework, &name, (void **)&trouble))
        return;
    for (guint i = 0; i < troubles->legs->len; i++) {
        Window leg = g_array_index(troubles->legs, Window, i);
        TaskWait wait = {name, MAX(from, MAX(leg.from, troubles->warmup)), MIN(until, leg.until)};
        LegWaits *waits = &trouble->legs[i];

        if (wait.until <= wait.from)
            continue;
        trouble->task_seconds += wait.until - wait.from;
        waits->task_seconds += wait.until - wait.from;
        if (wait.until - wait.from > waits->longest.until - waits->longest.from)
            waits->longest = wait;
    }
}

const char *wait_sentence(Arena *arena, const char *name, double mean, double never_started)
{
    return arena_printf(arena, "%s waits %s on average%s.", name, seconds_rounded(mean).text,
                        never_started > 0 ? arena_printf(arena, ", and %s of its tasks never start%s",
                                                         amount_text(never_started).text, never_started == 1 ? "s" : "")
                                          : "");
}

void causes_append_bars(GString *out, const double parts[CAUSES])
{
    bool is_shown[CAUSES] = {0};

    html_bars(out);
    for (;;) {
        Cause largest = CAUSES;

        for (Cause cause = 0; cause < CAUSES; cause++)
            if (!is_shown[cause] && parts[cause] >= 0.01 && (largest == CAUSES || parts[cause] > parts[largest]))
                largest = cause;
        if (largest == CAUSES)
            break;
        is_shown[largest] = true;
        html_bar(out, cause_texts[largest].label, parts[largest], percent_text(parts[largest]).text);
    }
    html_bars_end(out);
}

static void append_harms(GString *out, const json_t *account)
{
    g_autoptr(GString) text = g_string_new(NULL);
    double lost = json_number_at(account, "tasks_lost");
    double starved = json_number_at(account, "starved_seconds");
    double short_for = json_number_at(account, "below_target_seconds");

    g_string_printf(text, "Its longest wait was %s.",
                    seconds_rounded(json_number_at(json_object_get(account, "wait"), "max")).text);
    if (lost > 0)
        g_string_append_printf(text, " It lost %s task%s.", amount_text(lost).text, words_plural(lost));
    if (short_for > 0)
        g_string_append_printf(text, " A service was below its target for %s.", seconds_rounded(short_for).text);
    if (starved >= 2)
        g_string_append_printf(text, " %s starved for %s.",
                               json_number_at(account, "copies") > 1 ? "Its worst copy" : "It",
                               seconds_rounded(starved).text);
    html_element(out, "p", "%s", text->str);
}

static void append_causes(Album *album, const Trouble *trouble)
{
    GString *out = album->answer;
    g_autofree char *word = g_shell_quote(json_text_at(trouble->account, "name"));

    html_paragraphs(out, "reasons", trouble->reasons);
    causes_append_bars(out, trouble->parts);
    if (trouble->is_sampled)
        html_text(
            out,
            "<p class=\"aside\">A rough estimate, from a sample of its waiting. For a closer look: <code>offersim "
            "explain . --framework ",
            word, "</code></p>\n");
}

void troubles_append(const Troubles *troubles, bool has_recording)
{
    Album *album = troubles->album;
    GString *out = album->answer;

    html_section(out, "problems", "Problems");
    if (troubles->count == 0) {
        html_element(out, "p", "No framework lost a task, starved or waited long.");
        return;
    }
    for (const Trouble *trouble = troubles->at; trouble < troubles->at + troubles->count; trouble++) {
        const json_t *account = trouble->account;
        const char *name = summary_entry_label(album->arena, account);

        g_string_append(out, "<article>\n");
        html_element(
            out, "h3", "%s",
            wait_sentence(album->arena, name, mean_wait(account), json_number_at(account, "tasks_never_started")));
        append_harms(out, account);
        if (has_recording && mean_wait(account) > 0)
            append_causes(album, trouble);
        g_string_append(out, "</article>\n");
    }
    if (troubles->further > 0)
        html_element(out, "p", "%s more came to harm; the table of frameworks has the worst first.",
                     amount_text(troubles->further).text);
    if (!has_recording)
        html_paragraphs(out, "aside", "The causes need the recording. Run without --no-record to get them.");
    g_string_append(
        out, "<p>For remedies, each tested, run this in the result's folder: <code>offersim advise .</code></p>\n");
}
