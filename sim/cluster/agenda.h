/* What is due when. Entries of one instant come in the order in which they were made. */
#pragma once

#include "cluster/world.h"

/* Beside each, its item. */
typedef enum {
    /* These keep a run from being stuck. */
    DUE_AGENTS_START,        /* the first AgentSpec of a row that start together */
    DUE_AGENT_RETURNS,       /* Agent */
    DUE_FRAMEWORK_STARTS,    /* Framework */
    DUE_FRAMEWORK_STOPS,     /* Framework */
    DUE_FRAMEWORK_TIMES_OUT, /* Framework */
    DUE_FRAMEWORK_RETURNS,   /* Framework */
    DUE_MASTER_RETURNS,
    DUE_PING,            /* Agent */
    DUE_SILENCE_ENDS,    /* Agent */
    DUE_AGENT_REGISTERS, /* Agent */
    DUE_REGISTRATION_TIMEOUT,
    DUE_PAUSE_TIMEOUT,
    DUE_TRACE_EVENT,  /* EventSpec */
    DUE_LISTED_JOBS,  /* Framework */
    DUE_ARRIVAL,      /* Stream */
    DUE_BACKLOG_ENDS, /* Stream */
    DUE_GIVE_UP,      /* Job */
    DUE_TASK_ENDS,    /* Task */

    /* These go on for ever in any run. */
    DUE_ALLOCATOR_MAIL,
    DUE_MESSAGE,
    DUE_NOTICE,
    DUE_OFFER_TIMEOUT, /* Batch */
    DUE_THOUGHT_ENDS,  /* Framework */
    DUE_REVIVE,        /* Framework: each launch that fails may call for another */
    DUE_HOLD_ENDS,     /* Framework */
    DUE_WAKE_UP,       /* Framework */
    DUE_NEWS,          /* Framework */
    DUE_PACE,          /* Framework */
    DUE_REVIVE_REPEAT, /* Framework */
} Due;

/* Nothing is entered for TIME_FOREVER. */
void agenda_add(Cluster *cluster, SimTime time, Due due, const void *item);

/* Lets the allocator read its mail, after all that is due by now. */
void agenda_add_mail(Cluster *cluster);

/* Its time is TIME_FOREVER if nothing is due. */
static inline const HeapEntry *agenda_first(const Cluster *cluster)
{
    const HeapEntry *first = &cluster->mail;
    const HeapEntry *planned = calendar_first(&cluster->agenda);

    if (cluster->in_transit.count > 0 && heap_is_before(fifo_first(cluster->in_transit), first))
        first = fifo_first(cluster->in_transit);
    return planned && heap_is_before(planned, first) ? planned : first;
}

/* Moves the clock to the first entry, and acts on it. */
void agenda_step(Cluster *cluster);

/* From a framework to the master, and back. */
void agenda_send_message(Cluster *cluster, Message message);
void agenda_send_notice(Cluster *cluster, Notice notice);
