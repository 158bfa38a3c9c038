/* A child's life and its turns, as a Scheduler. */
#include "cluster/child/turn.h"

enum { MOST_QUOTED_BYTES = 200 };

static char *dup_quotation(const GString *line)
{
    g_autofree char *valid = g_utf8_make_valid(line->str, (gssize)MIN(line->len, MOST_QUOTED_BYTES));

    for (char *c = valid; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = '?';
    return g_strdup_printf("'%s%s'", valid, line->len > MOST_QUOTED_BYTES ? "..." : "");
}

/* Stops the run, for something that the child did or, if @is_in_line, said. */
static void fail(Child *child, const GError *error, bool is_in_line)
{
    Cluster *cluster = child->cluster;
    g_autofree char *line = dup_quotation(child->line);
    g_autofree char *fault = NULL;

    if (is_in_line)
        fault = g_strdup_printf("said %s, but %s", line, error->message);
    else if (child->line->len > 0)
        fault = g_strdup_printf("%s; its last line was %s", error->message, line);
    else
        fault = g_strdup_printf("%s; it had said nothing", error->message);
    cluster->trouble = arena_printf(cluster->pool->arena, "at time %s, the scheduler of %s %s",
                                    time_exact(cluster->now).text, child->framework->info.name, fault);
    cluster->child_failed = true;
    if (child->process)
        process_end(g_steal_pointer(&child->process), 0);
}

static bool begin_turn(Child *child, GError **error)
{
    if (!child->process && !(child->process = process_new(child->command, error)))
        return false;
    child->is_done = false;
    process_set_timeout(child->process, child->cluster->programs->timeout);
    return news_send(child, error);
}

static bool take_turn(Cluster *cluster, Framework *framework)
{
    Child *child = framework->child;
    g_autoptr(GError) error = NULL;

    if (child->news->len == 0 || cluster->trouble)
        return false;
    for (bool is_well = begin_turn(child, &error); !child->is_done;) {
        bool has_line = is_well && process_read_line(child->process, child->line, &error);

        if (!has_line || !calls_play_line(child, &error)) {
            fail(child, error, has_line);
            return false;
        }
    }
    accepts_close(child);
    tickets_drop_rescinded(child);
    scheduler_think(cluster, framework, child->thought);
    return true;
}

static void speak(Cluster *cluster, Framework *framework)
{
    scheduler_send_replies(cluster, framework);
    VEC_EACH (signal, framework->child->signals)
        signals_post(cluster, *signal);
    framework->child->signals.count = 0;
}

static void hear(Cluster *cluster G_GNUC_UNUSED, const Notice *notice)
{
    Child *child = notice->framework->child;

    if (notice->type == NOTICE_OFFERS)
        tickets_issue(child, notice->batch);
    else if (notice->type == NOTICE_RESCIND)
        tickets_rescind(child, notice->offer);
    else if (notice->type == NOTICE_INVERSE_OFFER)
        news_inverse_offer(child, notice->agent);
    else
        news_task(child, notice->task, notice->type);
}

static void note_job(Cluster *cluster G_GNUC_UNUSED, Job *job, JobChange change)
{
    Child *child = job->framework->child;

    if (job_waiting_tasks(job) > 0)
        g_hash_table_insert(child->jobs, GUINT_TO_POINTER(job->number), job);
    else
        g_hash_table_remove(child->jobs, GUINT_TO_POINTER(job->number));
    news_job(child, job, change);
}

static void start(Framework *framework)
{
    news_plain(framework->child, "subscribed");
}

static const Scheduler child_scheduler = {start, note_job, hear, take_turn, speak};

void child_take_over(Cluster *cluster, Framework *framework)
{
    char **command = cluster->programs ? programs_get_command(cluster->programs, framework->spec) : NULL;

    if (!command)
        return;
    framework->scheduler = &child_scheduler;
    framework->child = g_new(Child, 1);
    *framework->child = (Child){.cluster = cluster,
                                .framework = framework,
                                .command = command,
                                .line = g_string_new(NULL),
                                .news = g_string_new(NULL),
                                .sets = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                .agents = g_hash_table_new(NULL, NULL),
                                .jobs = g_hash_table_new(NULL, NULL),
                                .tickets = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free),
                                .tickets_by_offer = g_hash_table_new(NULL, NULL),
                                .accepts = g_ptr_array_new_with_free_func(accept_free)};
    news_hello(framework->child);
}

void child_dismiss(Framework *framework)
{
    Child *child = g_steal_pointer(&framework->child);

    if (!child)
        return;
    if (child->process)
        process_end(child->process, 2 * TIME_SECOND);
    tickets_drop_rescinded(child);
    g_string_free(child->line, TRUE);
    g_string_free(child->news, TRUE);
    g_hash_table_unref(child->sets);
    g_hash_table_unref(child->agents);
    g_hash_table_unref(child->jobs);
    g_hash_table_unref(child->tickets);
    g_hash_table_unref(child->tickets_by_offer);
    g_ptr_array_unref(child->accepts);
    vec_free(child->rescinded);
    vec_free(child->signals);
    g_free(child);
}

void child_wake(Cluster *cluster, Framework *framework)
{
    if (!framework->child)
        return;
    news_plain(framework->child, "wake");
    scheduler_continue(cluster, framework);
}

void child_note_connection(Cluster *cluster, Framework *framework, bool is_online)
{
    if (!framework->child || framework->child->is_offline != is_online)
        return;
    framework->child->is_offline = !is_online;
    news_plain(framework->child, is_online ? "reconnected" : "disconnected");
    agenda_add(cluster, cluster->now, DUE_NEWS, framework);
}

void child_forget_sets(Child *child)
{
    g_hash_table_remove_all(child->sets);
}
