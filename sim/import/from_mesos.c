/* From a master's dumps to a workload: the cluster as it stands, with its completed tasks played again on top. */
#include "import/importer.h"

#include "import/dump.h"

/* Like tasks of a framework on one agent become one job. */
static void add_running(const Dump *dump)
{
    g_autoptr(GHashTable) indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Workload *workload = dump->workload;

    VEC_EACH (tasks, dump->running) {
        ImportedJob job = tasks->job;
        char *key =
            g_strdup_printf("%u %p %s %s", job.framework->index, (const void *)tasks->agent, job.role, job.resources);
        guint known = GPOINTER_TO_UINT(g_hash_table_lookup(indexes, key));

        job.running_on = tasks->agent->place;
        if (known)
            workload->jobs.at[known - 1].tasks++;
        else
            workload_add_job(workload, job);
        g_hash_table_insert(indexes, key, GUINT_TO_POINTER(known ? known : workload->jobs.count));
    }
}

/* Running tasks never end, and may leave a completed one no room, so the trace has to say when it is over. */
static void add_duration(Workload *workload)
{
    SimTime last = 0;

    VEC_EACH (job, workload->jobs)
        if (!job->running_on.group)
            last = MAX(last, job->submitted + job->duration);

    int64_t hours = MIN((last + 30 * TIME_MINUTE) / TIME_HOUR + 1, TIME_LIMIT / TIME_HOUR);
    g_autofree char *line = g_strdup_printf("duration: %sh\n", number_fixed(hours, 0).text);
    g_string_prepend(workload->settings, line);
}

static bool convert(Dump *dump, const Window *window)
{
    Workload *workload = dump->workload;
    g_autofree char *file = g_filename_display_basename(dump->state_name);
    const char *version = dump_text(dump->state, "version");

    workload_note(workload, "Read the state of a Mesos %s%smaster from %s.", version, *version ? " " : "", file);
    if (!dump_read_agents(dump) || !dump_read_frameworks(dump))
        return false;
    dump_add_agents(dump);
    add_running(dump);
    workload_note_tallies(workload);
    dump_add_settings(dump);
    workload_note_tallies(workload);
    workload_note(workload, "Assumed that no filter is set and no task waits, as a dump shows neither. How a "
                            "framework declines and suppresses is guessed from its name: check each 'like'.");
    workload_note(workload, "Assumed that running tasks never end, and that completed ones come again, from time 0, "
                            "as far apart as they started. Any port will do for a task.");
    if (!workload_apply_window(workload, workload_first_submission(workload), window, dump->error))
        return false;
    add_duration(workload);
    return true;
}

bool import_mesos(char **paths, const ImportOptions *options, Workload *workload, GError **error)
{
    g_autoptr(GPtrArray) agents = g_ptr_array_new();
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    Dump dump = {.workload = workload, .pool = pool_new(), .agents = agents, .agents_by_id = by_id, .error = error};
    bool done = dump_read(&dump, paths) && convert(&dump, &options->window);

    workload->description = "Imported from a Mesos master's state.";
    json_decref(dump.state);
    json_decref(dump.roles);
    json_decref(dump.slaves);
    vec_free(dump.running);
    pool_free(dump.pool);
    return done;
}
