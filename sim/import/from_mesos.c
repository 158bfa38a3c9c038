/* From a master's dumps to a workload: the cluster as it stands, with its completed tasks played again on top. */
#include "import/importer.h"

#include "import/dump.h"

/* Running tasks never end, and may leave a completed one no room, so the trace has to say when it is over. */
static void add_duration(Workload *workload, const LogExcerpt *excerpt)
{
    SimTime last = 0;

    VEC_EACH (job, workload->jobs)
        if (!job->placement)
            last = MAX(last, job->submitted + job->duration);

    int64_t hours = MIN((last + 30 * TIME_MINUTE) / TIME_HOUR + 1, TIME_LIMIT / TIME_HOUR);
    SimTime span = excerpt->until == TIME_FOREVER
                       ? TIME_FOREVER
                       : time_round((double)(excerpt->until - excerpt->from) / excerpt->load);
    workload->duration = CLAMP(span, TIME_MILLISECOND, hours * TIME_HOUR);
}

static bool convert(Dump *dump, const LogExcerpt *excerpt)
{
    Workload *workload = dump->workload;
    g_autofree char *file = g_filename_display_basename(dump->state_name);
    const char *version = dump_text(dump->state, "version");

    workload_note(workload, "Read the state of a Mesos %s%smaster from %s.", version, *version ? " " : "", file);
    if (!dump_read_agents(dump) || !dump_read_frameworks(dump))
        return false;
    if (dump_is_before(dump, 0, 23))
        workload_note(workload, "Assumed no reservations, as a dump from before Mesos 0.23 does not show them.");
    dump_place_running(dump);
    dump_add_agents(dump);
    dump_add_running(dump);
    workload_note_tallies(workload);
    dump_add_settings(dump);
    workload_note_tallies(workload);
    workload_note(workload, "Assumed that no filter is set and no task waits, as a dump shows neither. How a "
                            "framework declines and suppresses is guessed from its name: check each 'like'.");
    workload_note(workload, "Assumed that running tasks never end, and that completed ones come again, from time 0, "
                            "as far apart as they started. Any port will do for a task.");
    if (!workload_apply_excerpt(workload, workload_first_submission(workload), excerpt, dump->error))
        return false;
    add_duration(workload, excerpt);
    return true;
}

bool import_mesos(char **paths, const ImportOptions *options, Workload *workload, GError **error)
{
    g_autoptr(GPtrArray) agents = g_ptr_array_new();
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    Dump dump = {.workload = workload, .pool = pool_new(), .agents = agents, .agents_by_id = by_id, .error = error};
    bool done = dump_read(&dump, paths) && convert(&dump, &options->excerpt);

    workload->description = "Imported from a Mesos master's state.";
    json_decref(dump.state);
    json_decref(dump.roles);
    json_decref(dump.slaves);
    json_decref(dump.quota);
    vec_free(dump.running);
    pool_free(dump.pool);
    return done;
}
