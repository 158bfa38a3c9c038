/* Why a framework waited: plays a recording, follows the framework's oldest waiting task, and charges each moment to
 * the obstacle on the agent where that task came nearest to launching. */
#pragma once

#include "explain/judge.h"

typedef struct Watch Watch;

typedef struct {
    const char *name;  /* as it is reported */
    double seconds[2]; /* for sitting on offers, and for passing them round */
} Culprit;

typedef struct {
    const char *name; /* of the framework, or of all those reported under it */
    Judge judge;
    SimTime now;
    VEC(Watch *) watches; /* by framework id; NULL for the others */
    VEC(Watch *) waiting;

    /* The answer */
    SimTime waited, by_cause[CAUSES];
    VEC(double) blame[2]; /* by framework id */
    /* For each cause, what waited when it was first charged */
    struct {
        const char *framework, *role, *owner, *demand;
    } samples[CAUSES];
} Inquiry;

Inquiry *inquiry_new(Recording *recording, const char *name);
void inquiry_free(Inquiry *inquiry);

/* With @at TIME_FOREVER, the whole run. Otherwise only as much as it takes to know the state at that time. */
bool inquiry_play(Inquiry *inquiry, SimTime at, GError **error);

/* The others that were in the way, worst first. */
GArray *inquiry_dup_culprits(const Inquiry *inquiry);

/* After playing. The oldest waiting job, or NULL; and the verdict on it for one agent, in its nearest role. */
const JobState *inquiry_oldest_job(Inquiry *inquiry);
Verdict inquiry_verdict(Inquiry *inquiry, const JobState *job, AgentId agent, SimTime at);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inquiry, inquiry_free)
