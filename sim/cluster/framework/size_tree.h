/* Ready queues by what they need, to find the first that fits without a look at each. A log of real jobs has as many
 * sizes as jobs. It is a treap, in which each node knows the lowest threshold and the range of ranks below it. */
#pragma once

#include "cluster/framework/records.h"

/* These return the new root. A queue's rank and shape must not change while it is in the tree. */
JobQueue *size_tree_add(JobQueue *root, JobQueue *queue);
JobQueue *size_tree_remove(JobQueue *root, const JobQueue *queue);

typedef struct {
    bool (*may_meet)(const Threshold *threshold, void *data); /* if it says no, it would to any higher threshold */
    void *data;
    uint64_t from;         /* the least rank that counts */
    const JobQueue *found; /* the best so far, or NULL */
    uint32_t questions;    /* asked so far */
} SizeSearch;

/* Finds the queue of least rank whose threshold may be met. */
void size_tree_search(const JobQueue *root, SizeSearch *search);
