#include "advise/diagnosis.h"

#include "base/error.h"
#include "record/recorder.h"

#include <glib/gstdio.h>

typedef struct {
    Recorder *recorder;
    Runner *runner;
    GError *trouble; /* of the recorder */
} Tap;

static void record(void *object, const Event *events, size_t count)
{
    Tap *tap = object;

    if (!tap->trouble)
        recorder_add(tap->recorder, events, count, &tap->trouble);
}

static bool is_cancelled(void *object)
{
    const Tap *tap = object;

    return tap->trouble || runner_must_stop(tap->runner);
}

static bool simulate(Diagnosis *diagnosis, Runner *runner, const char *const *schedulers, GError **error)
{
    Tap tap = {.runner = runner};
    SimulationOptions options = {.tap = {.read = record, .reader = &tap},
                                 .schedulers = schedulers,
                                 .is_cancelled = is_cancelled,
                                 .canceller = &tap};
    Simulation *simulation = diagnosis->simulation = simulation_new(diagnosis->trace, &options, error);
    g_autoptr(Recorder) recorder =
        simulation ? recorder_new(diagnosis->folder, diagnosis->trace, simulation->measures, error) : NULL;

    if (!recorder)
        return false;
    tap.recorder = recorder;
    simulation->measures->skips_series = true;
    simulation_run(simulation);
    if (tap.trouble) {
        g_propagate_error(error, tap.trouble);
        return false;
    }
    if (simulation->outcome == RUN_CANCELLED)
        return fail_work(error, "Stopped at %s of the first run, so there is no advice; give it a larger --budget.",
                         time_rounded(simulation->measures->now).text);
    if (simulation->outcome != RUN_FINISHED && simulation->outcome != RUN_STUCK)
        return fail_work(error, "The run was stopped at %s: %s.", time_rounded(simulation->measures->now).text,
                         simulation->trouble);
    return recorder_close(recorder, run_outcome_name(simulation->outcome), error);
}

Diagnosis *diagnosis_new(const Variant *variant, Runner *runner, const char *const *schedulers, GError **error)
{
    g_autoptr(Diagnosis) diagnosis = g_new0(Diagnosis, 1);

    diagnosis->trace = variant_new_trace(variant, 0, error);
    diagnosis->folder = diagnosis->trace ? g_dir_make_tmp("offersim-XXXXXX", error) : NULL;
    return diagnosis->folder && simulate(diagnosis, runner, schedulers, error) ? g_steal_pointer(&diagnosis) : NULL;
}

void diagnosis_free(Diagnosis *diagnosis)
{
    VEC_EACH (inquiry, diagnosis->inquiries) {
        Recording *recording = (*inquiry)->judge.recording;

        inquiry_free(*inquiry);
        recording_free(recording);
    }
    vec_free(diagnosis->inquiries);
    if (diagnosis->folder) {
        g_autofree char *path = g_build_filename(diagnosis->folder, RECORDING_FILE, NULL);

        g_unlink(path);
        g_rmdir(diagnosis->folder);
    }
    g_free(diagnosis->folder);
    g_clear_pointer(&diagnosis->simulation, simulation_free);
    g_clear_pointer(&diagnosis->trace, trace_free);
    g_free(diagnosis);
}

const FrameworkAccount *diagnosis_find_entry(const Diagnosis *diagnosis, const char *name, GError **error)
{
    const Measures *measures = diagnosis->simulation->measures;
    g_autofree char *without_number = g_strndup(name, strcspn(name, "#"));
    const char *entry_name = name;
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    VEC_EACH (framework, measures->frameworks)
        if (g_str_equal((*framework)->account.name, name) || g_str_equal((*framework)->account.name, without_number))
            entry_name = (*framework)->entry_name;
    VEC_EACH (entry, measures->entries) {
        if (g_str_equal((*entry)->entry_name, entry_name))
            return *entry;
        g_ptr_array_add(names, (char *)(*entry)->entry_name);
    }
    g_ptr_array_add(names, NULL);

    g_autofree char *advice = words_advise((const char *const *)names->pdata, name);
    (void)fail_input(error, "--framework %s: the run has no such framework; %s", name, advice);
    return NULL;
}

const Inquiry *diagnosis_explain(Diagnosis *diagnosis, const FrameworkAccount *entry, GError **error)
{
    Recording *recording = recording_open(diagnosis->folder, error);

    if (!recording)
        return NULL;

    Inquiry *inquiry = *vec_add(diagnosis->inquiries) = inquiry_new(recording, (Subject){entry->entry_name, NULL});
    return inquiry_play(inquiry, TIME_FOREVER, error) ? inquiry : NULL;
}
