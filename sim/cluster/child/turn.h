/* The state of a child, shared by the files of this folder. News gathers until the child's next turn. In a turn it
 * reads the news and makes calls, each checked against what it has been told, until it says done. */
#pragma once

#include "cluster/child/child.h"
#include "cluster/child/process.h"
#include "cluster/framework/framework.h"

#include <jansson.h>

enum { PROTOCOL_VERSION = 1 };

/* The operations of one turn on the same offers. */
typedef struct {
    Slot slot;
    uint32_t reply; /* the index of its first in the framework's replies */
    VEC(Operation) operations;
} Accept;

/* An offer that the child has been told of, and may name. */
typedef struct {
    int64_t id;
    Offer *offer;
    Accept *accept; /* if it is part of one in this turn */
} Ticket;

struct Child {
    Cluster *cluster;
    Framework *framework;
    char **command;
    Process *process; /* NULL before its first turn, and after a fault */
    GString *line;    /* the last that it said */
    bool is_offline;  /* as it has been told */

    /* news.c */
    GString *news;
    GHashTable *sets;   /* Resources -> its JSON */
    GHashTable *agents; /* id -> the AgentInfo that it was last told */
    GHashTable *jobs;   /* number -> Job, while a task of it waits */

    /* tickets.c */
    int64_t last_id;
    GHashTable *tickets, *tickets_by_offer;
    VEC(Offer *) rescinded; /* it may name these until the end of the turn that tells it so */

    /* calls.c, accepts.c */
    GPtrArray *accepts;
    VEC(Message) signals;
    bool is_done;
    SimTime thought;
};

/* news.c: lines to the child */
void news_hello(Child *child);
void news_plain(Child *child, const char *type);
void news_job(Child *child, const Job *job, JobChange change);
void news_offers(Child *child, const Batch *batch, int64_t first_id);
void news_rescind(Child *child, int64_t id);
void news_inverse_offer(Child *child, AgentId agent);
void news_task(Child *child, const Task *task, NoticeType notice);

/* Sends the news, and asks for the child's calls. */
bool news_send(Child *child, GError **error);

/* tickets.c: the offers that the child has */
void tickets_issue(Child *child, Batch *batch);
void tickets_rescind(Child *child, Offer *offer);
Ticket *tickets_find(const Child *child, const json_t *id, GError **error);
void tickets_remove(Child *child, const Offer *offer);
void tickets_drop_rescinded(Child *child);

/* calls.c: lines from the child. Here and below, an error's text follows "it said LINE, but". */
bool calls_play_line(Child *child, GError **error);

/* accepts.c: launches and conversions */
Accept *accept_find_or_open(Child *child, const json_t *ids, GError **error);
bool accept_convert(Child *child, Accept *accept, Operation operation, GError **error);

/* With no @resources, it takes what the built-in model would. */
bool accept_launch(Child *child, Accept *accept, Job *job, const Resources *resources, GError **error);
void accepts_close(Child *child);
void accept_free(void *object);
