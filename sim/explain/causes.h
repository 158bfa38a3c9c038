/* What can keep a task from launching (docs/explaining.md). */
#pragma once

#include "record/facts.h"

typedef enum {
    /* On one agent, from the farthest from launching to the nearest */
    CAUSE_NO_AGENT,
    CAUSE_VOLUME_AWAY,
    CAUSE_TOO_LARGE,
    CAUSE_FULL,
    CAUSE_RESERVED,
    CAUSE_CONSTRAINTS,
    CAUSE_UNREGISTERED,
    CAUSE_MAINTENANCE,
    CAUSE_LIMIT,
    CAUSE_HEADROOM,
    CAUSE_HELD,
    CAUSE_OWN_OFFERS,
    CAUSE_MINIMUM,
    CAUSE_PASSED_ROUND,
    CAUSE_FILTER,
    CAUSE_NEXT_PASS,
    CAUSE_MESSAGES,
    AGENT_CAUSES,

    /* What some of those turn out to be, given the whole cluster or the framework */
    CAUSE_FRAGMENTED = AGENT_CAUSES,
    CAUSE_SUPPRESSED,
    CAUSE_BACKLOG,
    CAUSE_THINKING,
    CAUSE_PACE,
    CAUSE_AWAY,
    CAUSE_PAUSED,
    CAUSES,
} Cause;

typedef struct {
    const char *key;     /* in JSON */
    const char *label;   /* in tables */
    const char *because; /* ends "It waited mostly because ..." */
    const char *remedy;  /* ends "The likely remedy is to ..." */
} CauseText;

extern const CauseText cause_texts[CAUSES];

/* What a remedy needs to know of the case. */
typedef struct {
    const RunFacts *facts;
    const char *trace_path;
    const char *framework; /* its report name */
    const char *role;
    const char *owner;  /* of the reservations that it could not use, or NULL */
    const char *demand; /* as text */
} Case;

/* The `offersim compare` command that tests the remedy, quoted for a shell. */
char *cause_dup_command(Cause cause, const Case *facts_of_case);
