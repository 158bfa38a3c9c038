/* For a trace from a master's log: what was observed there beside what was simulated, and whether to trust the run. */
#include "figures/run_source.h"

#include "figures/bars.h"
#include "figures/html.h"

#include <math.h>

static void add_panel(Figure *figure, const json_t *frameworks, const char *key, const char *title)
{
    NamedBar bars[MOST_BARS];
    unsigned count = 0;
    bool has_any = false;

    for (size_t i = 0; i < MIN(json_array_size(frameworks), MOST_BARS / 2); i++) {
        const json_t *framework = json_array_get(frameworks, i);
        const json_t *pair = json_object_get(framework, key);

        bars[count++] = (NamedBar){json_text_at(framework, "name"), json_number_or(pair, "observed", NAN), "others"};
        bars[count++] = (NamedBar){"", json_number_or(pair, "simulated", NAN), "blue"};
        has_any |= !isnan(bars[count - 2].value);
    }
    if (has_any || figure->panels->len == 0)
        figure_add_bars(figure, key, title, bars, count, amount_text);
}

void run_add_observed(RunSource *run)
{
    const json_t *observed = json_object_get(run->summary, "observed");
    const json_t *frameworks = json_object_get(observed, "frameworks");
    size_t count = json_array_size(frameworks);
    size_t agreeing = 0;

    if (count == 0)
        return;
    html_section(run->album->answer, "trust", "Is it true to the real cluster?");
    html_paragraphs(run->album->answer, json_is_false(json_object_get(observed, "trusted")) ? "warning" : "verdict",
                    json_text_at(observed, "verdict"));

    Figure *figure = album_add_figure(run->album, "observed", "the real cluster beside the simulated one", 2);
    bool has_tasks =
        json_is_number(json_object_get(json_object_get(json_array_get(frameworks, 0), "tasks"), "observed"));
    figure_set_columns(figure, 1 + has_tasks);
    figure_explain(figure, (Pen){MARK_BAR, "others", "observed"});
    figure_explain(figure, (Pen){MARK_BAR, "blue", "simulated"});
    add_panel(figure, frameworks, "offers", "offers");
    add_panel(figure, frameworks, "tasks", "tasks launched");
    figure_note(figure, "Over the %s that the log covers. Up to %d frameworks, those that disagree first.",
                seconds_rounded(json_number_at(observed, "duration")).text, MOST_BARS / 2);
    for (size_t i = 0; i < count; i++)
        agreeing += json_is_true(json_object_get(json_array_get(frameworks, i), "agrees"));
    figure_caption(figure, "The two bars of a framework should be about equally long. They agree for %s of %s.",
                   amount_text((double)agreeing).text, amount_text((double)count).text);
}
