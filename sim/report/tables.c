#include "report/tables.h"

#include <math.h>

static Csv *create(const char *folder, const char *name, const char *header, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return csv_create(path, header, error);
}

Csv *tables_create_tasks(const char *folder, GError **error)
{
    return create(folder, "tasks.csv", "framework,job,task,agent,submitted,started,ended,state", error);
}

void tables_write_task(void *csv, const TaskRow *row)
{
    csv_text(csv, row->framework);
    csv_fixed(csv, row->job, 0);
    csv_fixed(csv, (int64_t)row->task, 0);
    csv_text(csv, row->agent ? row->agent : "");
    csv_time(csv, row->submitted);
    csv_time(csv, row->started);
    csv_time(csv, row->ended);
    csv_text(csv, row->state);
    csv_end_row(csv);
}

/* The row of @index, or one of zeros. Called for each index in turn, with @next starting at 0. */
static const SampleRow *row_of(const SampleRows *rows, uint32_t index, uint32_t *next)
{
    static const SampleRow zeros;

    return *next < rows->count && rows->at[*next].index == index ? &rows->at[(*next)++] : &zeros;
}

static void write_amounts(Csv *csv, const Measures *measures, const Sample *sample, unsigned name,
                          Amount *const *columns, size_t count)
{
    csv_text(csv, measures->state.pool->vocabulary.names[name]);
    for (size_t i = 0; i < count; i++)
        csv_fixed(csv, columns[i] && sample->names & NAME_BIT(name) ? columns[i][name] : 0, 3);
    csv_end_row(csv);
}

static void write_tenancy(Csv *csv, const Sample *sample, const Tenancy *tenancy)
{
    csv_time(csv, sample->time);
    csv_text(csv, tenancy->framework->account.name);
    csv_text(csv, tenancy->role->account.name);
}

static void write_share_row(Csv *csv, const SampleRow *row)
{
    csv_fixed(csv, llround(row->share * 1e6), 6);
    csv_fixed(csv, llround(row->held_share * 1e6), 6);
    csv_fixed(csv, llround(row->fair_share * 1e6), 6);
    csv_fixed(csv, (int64_t)row->waiting, 0);
    csv_fixed(csv, (int64_t)row->running, 0);
    csv_end_row(csv);
}

static void write_shares(Csv *csv, const Measures *measures, const Sample *sample)
{
    uint32_t next = 0;

    VEC_EACH (tenancy, measures->tenancies) {
        write_tenancy(csv, sample, *tenancy);
        write_share_row(csv, row_of(&sample->tenancies, (*tenancy)->index, &next));
    }
}

static void write_role_shares(Csv *csv, const Measures *measures, const Sample *sample)
{
    uint32_t next = 0;

    VEC_EACH (role, measures->roles) {
        csv_time(csv, sample->time);
        csv_text(csv, (*role)->account.name);
        write_share_row(csv, row_of(&sample->roles, (*role)->account.index, &next));
    }
}

static void write_activity(Csv *csv, const Measures *measures G_GNUC_UNUSED, const Sample *sample)
{
    const Activity *activity = &sample->activity;

    csv_time(csv, sample->time);
    for (size_t i = 0; i < DID_COUNT; i++)
        csv_fixed(csv, (int64_t)activity->counts[i], 0);
    csv_fixed(csv, (int64_t)activity->live_filters, 0);
    csv_time(csv, activity->longest_pass);
    csv_time(csv, activity->longest_call_wait);
    csv_fixed(csv, (int64_t)activity->longest_mailbox, 0);
    csv_end_row(csv);
}

static void write_cluster(Csv *csv, const Measures *measures, const Sample *sample)
{
    NAMES_EACH (name, measures->state.names) {
        csv_time(csv, sample->time);
        write_amounts(csv, measures, sample, name, sample->cluster, STATE_COUNT);
    }
}

static void write_roles(Csv *csv, const Measures *measures, const Sample *sample)
{
    uint32_t next = 0;

    VEC_EACH (role, measures->roles) {
        const SampleRow *row = row_of(&sample->roles, (*role)->account.index, &next);

        NAMES_EACH (name, measures->state.names) {
            csv_time(csv, sample->time);
            csv_text(csv, (*role)->account.name);
            write_amounts(csv, measures, sample, name, (Amount *const[]){row->used, row->offered, row->reserved_idle},
                          3);
        }
    }
}

static void write_usage(Csv *csv, const Measures *measures, const Sample *sample)
{
    uint32_t next = 0;

    VEC_EACH (tenancy, measures->tenancies) {
        const SampleRow *row = row_of(&sample->tenancies, (*tenancy)->index, &next);

        NAMES_EACH (name, measures->state.names) {
            write_tenancy(csv, sample, *tenancy);
            write_amounts(csv, measures, sample, name, (Amount *const[]){row->used, row->offered}, 2);
        }
    }
}

bool tables_write_series(const char *folder, const Measures *measures, GError **error)
{
    static const struct {
        const char *name, *header;
        void (*write)(Csv *csv, const Measures *measures, const Sample *sample);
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

    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        Csv *csv = create(folder, tables[i].name, tables[i].header, error);

        if (!csv)
            return false;
        VEC_EACH (sample, measures->samples)
            tables[i].write(csv, measures, sample);
        if (!csv_close(csv, error))
            return false;
    }
    return true;
}
