#include "report/tables.h"

#include <math.h>

static Csv *create(const char *folder, const char *name, const char *header, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return csv_create(path, header, error);
}

bool tables_create_work(WorkTables *tables, const char *folder, GError **error)
{
    tables->tasks =
        create(folder, "tasks.csv",
               "framework,job,task,agent,submitted,started,ended,state,role,job_name,placed,resources", error);
    tables->jobs =
        tables->tasks
            ? create(folder, "jobs.csv",
                     "framework,job,job_name,role,tasks,submitted,started,ended,state,longest_task,slowdown,resources",
                     error)
            : NULL;
    return tables->jobs != NULL;
}

bool tables_close_work(WorkTables *tables, GError **error)
{
    bool done = !tables->tasks || csv_close(tables->tasks, error);

    return (!tables->jobs || csv_close(tables->jobs, done ? error : NULL)) && done;
}

static void write_optional(Csv *csv, const char *text)
{
    csv_text(csv, text ? text : "");
}

static void write_task(void *tables, const TaskRow *row)
{
    Csv *csv = ((WorkTables *)tables)->tasks;

    csv_text(csv, row->job.framework);
    csv_fixed(csv, row->job.number, 0);
    csv_fixed(csv, (int64_t)row->task, 0);
    write_optional(csv, row->agent);
    csv_time(csv, row->submitted);
    csv_time(csv, row->started);
    csv_time(csv, row->ended);
    csv_text(csv, row->state);
    write_optional(csv, row->job.role);
    write_optional(csv, row->job.name);
    csv_fixed(csv, row->is_placed, 0);
    csv_text(csv, row->job.resources);
    csv_end_row(csv);
}

static void write_job(void *tables, const JobRow *row)
{
    Csv *csv = ((WorkTables *)tables)->jobs;

    csv_text(csv, row->job.framework);
    csv_fixed(csv, row->job.number, 0);
    write_optional(csv, row->job.name);
    write_optional(csv, row->job.role);
    csv_fixed(csv, (int64_t)row->tasks, 0);
    csv_time(csv, row->submitted);
    csv_time(csv, row->started);
    csv_time(csv, row->ended);
    csv_text(csv, row->state);
    csv_time(csv, row->longest_task);
    csv_time(csv, row->slowdown);
    csv_text(csv, row->job.resources);
    csv_end_row(csv);
}

RowReader tables_row_reader(WorkTables *tables)
{
    return (RowReader){write_task, write_job, tables};
}

/* The row of @index, or one of zeros. Called for each index in turn, with @next starting at 0. */
static const SampleRow *row_of(const SampleRows *rows, uint32_t index, uint32_t *next)
{
    static const SampleRow zeros;

    return *next < rows->count && rows->at[*next].index == index ? &rows->at[(*next)++] : &zeros;
}

/* The cells that come again and again. */
typedef struct {
    const Measures *measures;
    Csv *csv;
    GString *time; /* of the sample */
    GPtrArray *subscriptions, *roles, *names;
} Series;

static void begin_row(const Series *series, const GPtrArray *labels, uint32_t index)
{
    csv_cells(series->csv, series->time);
    if (labels)
        csv_cells(series->csv, labels->pdata[index]);
}

/* A row for each resource. */
static inline void write_amounts(const Series *series, const Sample *sample, const GPtrArray *labels, uint32_t index,
                                 Amount *const *columns, size_t count)
{
    NAMES_EACH (name, series->measures->state.names) {
        begin_row(series, labels, index);
        csv_cells(series->csv, series->names->pdata[name]);
        for (size_t i = 0; i < count; i++)
            csv_fixed(series->csv, columns[i] && sample->names & NAME_BIT(name) ? columns[i][name] : 0, 3);
        csv_end_row(series->csv);
    }
}

static void write_share_rows(const Series *series, const GPtrArray *labels, const SampleRows *rows)
{
    Csv *csv = series->csv;

    for (uint32_t index = 0, next = 0; index < labels->len; index++) {
        const SampleRow *row = row_of(rows, index, &next);

        begin_row(series, labels, index);
        csv_fixed(csv, llround(row->share * 1e6), 6);
        csv_fixed(csv, llround(row->held_share * 1e6), 6);
        csv_fixed(csv, llround(row->fair_share * 1e6), 6);
        csv_fixed(csv, (int64_t)row->waiting, 0);
        csv_fixed(csv, (int64_t)row->running, 0);
        csv_end_row(csv);
    }
}

static void write_shares(const Series *series, const Sample *sample)
{
    write_share_rows(series, series->subscriptions, &sample->subscriptions);
}

static void write_role_shares(const Series *series, const Sample *sample)
{
    write_share_rows(series, series->roles, &sample->roles);
}

static void write_activity(const Series *series, const Sample *sample)
{
    const Activity *activity = &sample->activity;
    Csv *csv = series->csv;

    begin_row(series, NULL, 0);
    for (size_t i = 0; i < DID_COUNT; i++)
        csv_fixed(csv, (int64_t)activity->counts[i], 0);
    csv_fixed(csv, (int64_t)activity->live_filters, 0);
    csv_time(csv, activity->longest_pass);
    csv_time(csv, activity->longest_call_wait);
    csv_fixed(csv, (int64_t)activity->longest_mailbox, 0);
    csv_end_row(csv);
}

static void write_cluster(const Series *series, const Sample *sample)
{
    write_amounts(series, sample, NULL, 0, sample->cluster, STATE_COUNT);
}

static void write_roles(const Series *series, const Sample *sample)
{
    for (uint32_t index = 0, next = 0; index < series->roles->len; index++) {
        const SampleRow *row = row_of(&sample->roles, index, &next);

        write_amounts(series, sample, series->roles, index,
                      (Amount *const[]){row->used, row->offered, row->reserved_idle}, 3);
    }
}

static void write_usage(const Series *series, const Sample *sample)
{
    for (uint32_t index = 0, next = 0; index < series->subscriptions->len; index++) {
        const SampleRow *row = row_of(&sample->subscriptions, index, &next);

        write_amounts(series, sample, series->subscriptions, index, (Amount *const[]){row->used, row->offered}, 2);
    }
}

static void label_free(void *label)
{
    g_string_free(label, TRUE);
}

static GString *add_label(GPtrArray *labels, const char *text)
{
    GString *label = csv_spell(g_string_new(NULL), text);

    g_ptr_array_add(labels, label);
    return label;
}

bool tables_write_series(const char *folder, const Measures *measures, GError **error)
{
    static const struct {
        const char *name, *header;
        void (*write)(const Series *series, const Sample *sample);
    } tables[] = {
        {"shares.csv", "time,framework,role,share,held_share,fair_share,waiting,running", write_shares},
        {"role_shares.csv", "time,role,share,held_share,fair_share,waiting,running", write_role_shares},
        {"activity.csv",
         "time,offers,declines,rescinds,filters_set,filters_expired,passes,live_filters,longest_pass,longest_call_wait,"
         "longest_mailbox",
         write_activity},
        {"cluster.csv", "time,resource,total,used,offered,reserved_idle,free,excess", write_cluster},
        {"roles.csv", "time,role,resource,used,offered,reserved_idle", write_roles},
        {"usage.csv", "time,framework,role,resource,used,offered", write_usage},
    };
    g_autoptr(GString) time = g_string_new(NULL);
    g_autoptr(GPtrArray) subscriptions = g_ptr_array_new_with_free_func(label_free);
    g_autoptr(GPtrArray) roles = g_ptr_array_new_with_free_func(label_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(label_free);
    Series series = {measures, NULL, time, subscriptions, roles, names};

    VEC_EACH (subscription, measures->subscriptions)
        csv_spell(add_label(subscriptions, (*subscription)->framework->account.name),
                  (*subscription)->role->account.name);
    VEC_EACH (role, measures->roles)
        add_label(roles, (*role)->account.name);
    for (const char *const *name = measures->state.pool->vocabulary.names; *name; name++)
        add_label(names, *name);

    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        series.csv = create(folder, tables[i].name, tables[i].header, error);
        if (!series.csv)
            return false;
        VEC_EACH (sample, measures->samples) {
            csv_spell(g_string_truncate(time, 0), number_fixed(sample->time, 9).text);
            tables[i].write(&series, sample);
        }
        if (!csv_close(series.csv, error))
            return false;
    }
    return true;
}
