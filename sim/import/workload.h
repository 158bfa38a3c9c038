/* A cluster and its jobs from somebody's files, on their way to becoming a trace. Every importer fills one in. */
#pragma once

#include "base/arena.h"
#include "base/lookalikes.h"
#include "base/time.h"
#include "base/vec.h"

/* Agents that differ in nothing but their names. */
typedef struct {
    const char *resources;  /* Mesos's text */
    const char *more;       /* further keys, as YAML that starts with ", "; or NULL */
    const char *name;       /* NULL: one is made up */
    const char *first_host; /* or NULL */
    bool is_inactive;
    uint32_t count;
} AgentGroup;

typedef struct {
    const AgentGroup *group;
    uint32_t number; /* from 1 */
} AgentPlace;

typedef struct {
    const char *name;
    int64_t rank; /* frameworks are written in this order, and then in that of their adding */
    uint32_t index;
    GPtrArray *roles;     /* its own; those of its jobs are added */
    const char *settings; /* whole lines of YAML, indented by four */
    bool is_passing;      /* it joins for its first job and leaves after its last */
    bool is_standing;     /* it is written even if it has no job */
} ImportedFramework;

/* Its texts belong to the workload, where equal texts are one pointer. */
typedef struct {
    ImportedFramework *framework;
    const char *role;
    const char *resources; /* of one task, as Mesos's text */
    const char *more;      /* as for agents */
    AgentPlace running_on; /* zeroed if it is not running at time 0 */
    SimTime submitted, duration;
    double cpus; /* of one task */
    uint32_t tasks;
    uint32_t order;
} ImportedJob;

/* What some jobs ask for. */
typedef struct {
    double cpus, cpu_seconds;
    bool lacks_time; /* the run time of one of them is unknown */
} Work;

/* @duration is negative if it is unknown. */
static inline Work work_of(double cpus, SimTime duration)
{
    return (Work){cpus, duration < 0 ? 0 : cpus * time_seconds(duration), duration < 0};
}

typedef struct {
    const char *why;
    uint64_t count;
    const char *first; /* a place, or "" */
    bool is_of_work;
    Work work;
} ImportTally;

typedef struct {
    const char *name, *description;
    GString *notes;    /* lines, for the terminal and the trace's comments */
    GString *settings; /* top-level YAML */
    GPtrArray *agents, *frameworks;
    VEC(ImportedJob) jobs;

    VEC(ImportTally) tallies;
    Work work; /* kept or skipped since the tallies were last noted */
    Lookalikes *names;
    GHashTable *agents_by_look, *frameworks_by_name, *names_by_text, *roles_by_text;
    GStringChunk *texts;
    Arena *arena;
} Workload;

/* Which part of a log to keep, on the trace's clock, and how much faster its jobs come. */
typedef struct {
    SimTime from, until;
    double load;
} Window;

Workload *workload_new(const char *name);
void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

const char *workload_intern(Workload *workload, const char *text);

/* @text made into a valid name, or role. */
const char *workload_name(Workload *workload, const char *text);
const char *workload_role(Workload *workload, const char *text);

/* Adds @like->count agents, to the group of their like if there is one, and returns the last. Texts are copied. */
AgentPlace workload_add_agents(Workload *workload, const AgentGroup *like);

/* Adds it if it is new. @name is from workload_name(). */
ImportedFramework *workload_get_framework(Workload *workload, const char *name);
void framework_add_role(ImportedFramework *framework, const char *role);

void workload_add_job(Workload *workload, ImportedJob job);

/* Adds a line to the notes. */
void workload_note(Workload *workload, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Counts a case for the note @why, a constant in which # stands for the count. @line is 0 if there is none. */
void workload_tally(Workload *workload, const char *why, size_t line);
void workload_note_tallies(Workload *workload);

/* The same for a job that is left out. The note gives their share of all the work, so what is kept must be told too. */
void workload_skip(Workload *workload, const char *why, size_t line, Work work);
void workload_keep(Workload *workload, Work work);

/* Notes that @kept of @read things were kept from the file that messages call @file, and then the tallies. */
void workload_note_read(Workload *workload, const char *file, const char *thing, uint64_t read, uint64_t kept);

/* Moves the submit times, which count from @origin, onto the trace's clock, and drops the jobs outside @window.
 * Tasks that run at time 0 stay as they are. */
bool workload_apply_window(Workload *workload, SimTime origin, const Window *window, GError **error);

/* TIME_FOREVER if no job is submitted. */
SimTime workload_first_submission(const Workload *workload);

/* write.c: appends the trace to @out. It puts the jobs in order, and notes how many things it made. */
bool workload_write_trace(Workload *workload, GString *out, GError **error);

/* write.c: appends @text, within a flow collection or not, so that every reader of YAML takes it as that text. */
void trace_append_text(GString *out, const char *text);
