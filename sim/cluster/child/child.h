/* A scheduler that is a child process, in lockstep with the run (docs/protocol.md). */
#pragma once

#include "cluster/world.h"

/* Becomes the framework's scheduler, if the run has a program for it. The process starts with the framework. */
void child_take_over(Cluster *cluster, Framework *framework);

/* Ends the framework's child, if it has one. */
void child_dismiss(Framework *framework);

/* Tells the framework's child, if it has one, that it has lost or regained its connection. */
void child_note_connection(Cluster *cluster, Framework *framework, bool is_online);

void child_wake(Cluster *cluster, Framework *framework);

/* Before a collection. Between turns, a child holds resource sets only as the keys of a cache. */
void child_forget_sets(Child *child);
