/* The master's side of preemption: which tasks are to go for a job that starves, and seeing that the room reaches it.
 * Like master.h, this is seen from outside. */
#pragma once

#include "cluster/master/master.h"
#include "cluster/master/need.h"

/* One look at the cluster. Nothing else may change the master while it lasts. */
typedef struct RoomMaker RoomMaker;

/* NULL while the master is down or awaits agents, and if nobody can have a right to room. */
RoomMaker *room_maker_new(Master *master);

/* Also rescinds the offers of all earmarked agents. */
void room_maker_free(RoomMaker *maker);

/* Call it for each subscription with waiting tasks, before anything below. */
void room_maker_note_waiting(RoomMaker *maker, Asker asker);

/* The one with the least has the first claim. */
double room_maker_rank(RoomMaker *maker, Asker asker);

/* No more tasks of @demand than this fit into the whole cluster. */
uint32_t room_maker_most_tasks(const RoomMaker *maker, const Resources *demand);

/* Tells tasks to go, if that makes room which the need has a right to and which it could not have otherwise. Returns
 * whether it has earmarked any. */
bool room_maker_serve(RoomMaker *maker, const Need *need);

/* Ends the earmarks for which @keeps is false. */
void master_review_earmarks(Master *master, bool (*keeps)(void *data, Asker asker), void *data);
