#include "replay/replay.h"

#include "base/error.h"
#include "replay/audit.h"
#include "report/summary.h"

typedef struct {
    Recording *recording;
    Audit *audit;
    Measures *measures;
    uint64_t events;
    char *fault;
} Verifier;

static void see(void *object, const Event *event)
{
    Verifier *verifier = object;
    AgentId agent;
    const char *fault = audit_see(verifier->audit, event, &agent);

    verifier->events += event_times(event);
    if (!fault) {
        measures_read(verifier->measures, event, 1);
        return;
    }
    verifier->fault =
        g_strdup_printf("the %s at %s s on %s breaks the rules: %s", event_kinds[event->type].name,
                        time_exact(event->time).text, recording_agent_name(verifier->recording, agent), fault);
    verifier->recording->stop = true;
}

static void mark(void *object)
{
    const Verifier *verifier = object;

    audit_mark(verifier->audit);
    measures_mark(verifier->measures);
}

static bool takes_row(void *object G_GNUC_UNUSED, const Event *row G_GNUC_UNUSED)
{
    return true;
}

/* Playing passes over these. */
static bool check_snapshots(Recording *recording, GError **error)
{
    Cursor content;

    VEC_EACH (entry, recording->blocks.blocks)
        if (entry->kind == BLOCK_SNAPSHOT && !block_read(&recording->blocks, entry, &content, error))
            return false;
    return true;
}

static bool check_summary(const Verifier *verifier, const char *stored, GError **error)
{
    const Recording *recording = verifier->recording;
    RunLabel label = {recording->facts.name, recording->facts.seed, recording->blocks.outcome};
    g_autofree char *fresh = summary_dup_text(&label, verifier->measures);
    g_autofree char *difference =
        stored ? summary_dup_difference(stored, fresh, recording->facts.allocator.unshared_names != 0) : NULL;

    if (!stored)
        return fail_work(error, "%s is sound, but there is no summary.json beside it: the result is incomplete",
                         recording->blocks.path);
    return !difference ||
           fail_work(error, "summary.json does not agree with %s: %s", recording->blocks.path, difference);
}

bool replay_verify(Recording *recording, const char *summary, FILE *out, GError **error)
{
    g_autoptr(Audit) audit =
        audit_new(recording->pool, recording->facts.allocator.filter_policy->clock == CLOCK_ON_WALL);
    g_autoptr(Measures) measures = measures_new(recording->pool, &recording->facts.settings, (RowReader){0});
    Verifier verifier = {recording, audit, measures, 0, NULL};

    measures->skips_series = true;
    measures->state.is_from_file = true;

    bool played = check_snapshots(recording, error) &&
                  recording_play(recording, 0, TIME_FOREVER, &(Listener){see, mark, &verifier, takes_row}, error);
    g_autofree char *fault = verifier.fault;

    if (!played)
        return false;
    if (fault)
        return fail_work(error, "%s: %s", recording->blocks.path, fault);
    if (!recording_is_complete(recording))
        return fail_work(error, "%s is incomplete: it is sound up to %s s, where it ends", recording->blocks.path,
                         time_exact(recording->now).text);
    if (!check_summary(&verifier, summary, error))
        return false;
    fprintf(out, "Verified: %u blocks and %s events are sound, keep the invariants, and give the summary.\n",
            recording->blocks.blocks.count, number_grouped(verifier.events).text);
    return true;
}
