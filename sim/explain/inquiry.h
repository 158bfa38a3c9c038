/* Why some frameworks waited: plays a recording, and has a watch follow each of them. */
#pragma once

#include "explain/sampling.h"
#include "explain/watch.h"

/* Whose waits are in question. At least one of these is not NULL. */
typedef struct {
    const char *framework; /* its own name, that under which it is reported, or its entry's */
    const char *role;      /* with its sub-roles */
} Subject;

/* A framework that is in question. */
typedef struct {
    Watch *watch; /* NULL for one that is not */
    bool is_followed;
} Watched;

/* @followed has just those of @watched that are. Unless it has ended or samples, all that wait are among them. */
typedef struct {
    Subject subject;
    Judge judge;
    /* Its own judge, unless the caller sets that of another inquiry, which must then see each event last. */
    Judge *acting;
    uint32_t special_roles; /* as many as the judge had at the last event */
    SimTime idle_until;     /* while it follows none, the offer cycle of others is nothing to it before this */
    SimTime now;
    const char *insisted; /* the report name of one that is followed whatever the sampling says; or NULL */
    bool has_ended;
    bool is_exact;        /* it does not sample, however long that takes; for the caller to set */
    VEC(Watched) watched; /* by framework id */
    VEC(FrameworkId) followed;
    Sampling sampling;
    uint64_t events, events_followed; /* the second once for each watch that saw it */

    /* Of all in question, whether followed or not */
    uint32_t subjects, waiting_frameworks;
    uint64_t waiting_tasks;
    SimTime waited;
    double task_seconds;

    Blame blame; /* whole once the run has been played to its end */
} Inquiry;

/* Borrows @recording and the names of @subject. */
Inquiry *inquiry_new(Recording *recording, Subject subject);
void inquiry_free(Inquiry *inquiry);

/* With @at TIME_FOREVER, the whole run. Otherwise only as much as it takes to know the state at that time. */
bool inquiry_play(Inquiry *inquiry, SimTime at, GError **error);

/* For a reader that plays the whole recording itself, between these two. Above 1, @thrift samples that much sooner. */
Listener inquiry_begin(Inquiry *inquiry, unsigned thrift);
void inquiry_end(Inquiry *inquiry);

/* Sets or clears @insisted. */
void inquiry_insist(Inquiry *inquiry, const char *report_name);

/* After playing: the watch on the oldest waiting job, or NULL. */
Watch *inquiry_get_oldest(Inquiry *inquiry);

/* "web", "role prod" or "web in role prod". */
char *subject_dup_name(Subject subject);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inquiry, inquiry_free)
