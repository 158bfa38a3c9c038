#include "figures/advice.h"

#include "base/words.h"
#include "figures/bars.h"
#include "figures/html.h"
#include "figures/problems.h"
#include "figures/recommendation.h"
#include "figures/scene.h"

#include <math.h>

static const json_t *first_remedy(const json_t *problem)
{
    return json_array_get(json_object_get(problem, "remedies"), 0);
}

static const char *list_costs(Arena *arena, const json_t *remedy)
{
    GString *lines = arena_string(arena);
    const json_t *cost;
    size_t i;

    json_array_foreach (json_object_get(remedy, "costs"), i, cost)
        g_string_append_printf(lines, "%s\n", json_text_at(cost, json_object_get(cost, "text") ? "text" : "framework"));
    return lines->len ? lines->str : "nobody in this trace";
}

static const char *describe_test(Arena *arena, const json_t *remedy)
{
    double seeds = json_number_at(remedy, "seeds");

    return arena_printf(arena, "on %.0f seed%s%s; %s", seeds, words_plural(seeds),
                        json_is_true(json_object_get(remedy, "confirmed")) ? " that had no part in choosing it" : "",
                        g_str_equal(json_text_at(remedy, "effect"), "helps") ? "it helps, but is no cure" : "it works");
}

static void append_remedy(Album *album, const json_t *remedy, size_t index)
{
    GString *out = album->answer;

    g_string_append(out, index ? "<div class=\"remedy\">\n" : "<div class=\"remedy advised\">\n");
    html_element(out, "h4", "%s %c: %s.", index ? "Or remedy" : "Recommended, remedy", (char)('a' + index),
                 json_text_at(remedy, "what"));
    g_string_append(out, "<dl>\n");
    recommendation_append_change(out, "Mean wait", json_number_or(remedy, "wait_before", NAN),
                                 json_number_or(remedy, "wait", NAN), seconds_rounded);
    html_term(out, "Who must act", json_join(album->arena, json_object_get(remedy, "who"), ", "), false);
    html_term(out, "How", json_text_at(remedy, "how"), false);
    html_term(out, "It harms", list_costs(album->arena, remedy), false);
    html_term(out, "Tested", describe_test(album->arena, remedy), false);
    html_term(out, "To try it, --set", json_join(album->arena, json_object_get(remedy, "set"), "\n"), true);
    g_string_append(out, "</dl>\n</div>\n");
}

static void append_causes(GString *out, const json_t *causes)
{
    double parts[CAUSES] = {0};
    double sum = 0;
    const json_t *each;
    size_t i;

    json_array_foreach (causes, i, each)
        sum += json_number_at(each, "task_seconds");
    json_array_foreach (causes, i, each)
        for (Cause cause = 0; cause < CAUSES; cause++)
            if (g_str_equal(cause_texts[cause].key, json_text_at(each, "cause")))
                parts[cause] = json_number_at(each, "task_seconds") / sum;
    causes_append_bars(out, parts);
}

static void append_problem(Album *album, const json_t *problem)
{
    GString *out = album->answer;
    const json_t *remedy;
    size_t i;

    g_string_append(out, "<article>\n");
    html_element(out, "h3", "%s",
                 wait_sentence(album->arena, json_text_at(problem, "framework"), json_number_at(problem, "wait"), 0));
    html_element(out, "p", "It waits mostly because %s.", json_text_at(problem, "because"));
    append_causes(out, json_object_get(problem, "causes"));
    html_paragraphs(out, "aside", json_text_at(json_object_get(problem, "yardstick"), "text"));
    if (!first_remedy(problem))
        html_element(out, "p", "No remedy was found that helps, of %s that were tried.",
                     amount_text(json_number_at(problem, "tried")).text);
    json_array_foreach (json_object_get(problem, "remedies"), i, remedy)
        append_remedy(album, remedy, i);
    g_string_append(out, "</article>\n");
}

/* Each problem's wait as it is, and with each of its remedies. */
static void add_figure(Album *album, const json_t *problems)
{
    NamedBar bars[MOST_BARS];
    unsigned count = 0;
    const json_t *worst = NULL;
    const json_t *problem;
    size_t i;

    json_array_foreach (problems, i, problem) {
        const json_t *remedies = json_object_get(problem, "remedies");
        const char *name = json_text_at(problem, "framework");

        if (!first_remedy(problem) || count + json_array_size(remedies) >= MOST_BARS)
            continue;
        worst = worst ? worst : problem;
        bars[count++] = (NamedBar){arena_printf(album->arena, "%s: as it is", name),
                                   json_number_or(first_remedy(problem), "wait_before", NAN), "orange"};
        for (size_t k = 0; k < json_array_size(remedies); k++)
            bars[count++] = (NamedBar){arena_printf(album->arena, "%s: remedy %c", name, (char)('a' + k)),
                                       json_number_or(json_array_get(remedies, k), "wait", NAN), "blue"};
    }
    if (!worst)
        return;

    Figure *figure = album_add_figure(album, "remedies", "waits with and without each remedy", 1);
    figure_add_bars(figure, NULL, "mean wait", bars, count, seconds_rounded);
    figure_note(figure, "Means over the seeds on which each remedy was tested.");
    figure_caption(figure, "The shorter a bar, the better. Remedy a takes the mean wait of %s from %s to %s.",
                   json_text_at(worst, "framework"), seconds_rounded(bars[0].value).text,
                   seconds_rounded(bars[1].value).text);
}

static const char *find_headline(Arena *arena, const json_t *problem)
{
    const json_t *remedy = first_remedy(problem);

    if (!problem)
        return "No framework waits long enough to need a remedy.";

    const char *wait = wait_sentence(arena, json_text_at(problem, "framework"), json_number_at(problem, "wait"), 0);
    if (!remedy)
        return arena_printf(arena, "%s\nThat is mostly because %s. No remedy was found that helps.", wait,
                            json_text_at(problem, "because"));
    return arena_printf(arena, "%s %s: in the test, that took its wait from %s to %s.\nWho must act: %s.", wait,
                        json_text_at(remedy, "what"), seconds_rounded(json_number_at(remedy, "wait_before")).text,
                        seconds_rounded(json_number_at(remedy, "wait")).text,
                        json_join(arena, json_object_get(remedy, "who"), ", "));
}

bool album_add_advice(Album *album, const char *folder, GError **error)
{
    const json_t *json = result_file_read_json(album->arena, folder, "advice.json", error);
    const json_t *problems = json_object_get(json, "problems");
    const char *further = json_join(album->arena, json_object_get(json, "further_problems"), ", ");

    if (!json)
        return false;
    if (!json_is_array(problems))
        return result_file_fail(folder, "advice.json", "it has no list of problems", error);
    album->title = json_object_get(json, "name") ? json_text_at(json, "name") : "advice";
    album->finding = find_headline(album->arena, json_array_get(problems, 0));
    album->subtitle = arena_printf(
        album->arena,
        "Advice. What is asked: that no framework wait long, by the change that takes least and harms others least.%s",
        json_is_false(json_object_get(json, "complete"))
            ? " The search was stopped, so these are the best remedies so far."
            : "");
    html_paragraphs(album->answer, "warning", json_text_at(json, "assumption"));
    if (json_array_size(problems) > 0)
        html_section(album->answer, "problems", "Problems and remedies");
    for (size_t i = 0; i < json_array_size(problems); i++)
        append_problem(album, json_array_get(problems, i));
    if (*further)
        html_element(album->answer, "p", "These wait long too, and --framework gives advice for each: %s.", further);
    album_add_scene(album, folder, NULL);
    add_figure(album, problems);
    return true;
}
