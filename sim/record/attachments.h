/* The descriptions that events carry, as bytes. A reader's results live as long as its pool; on a fault it sets the
 * cursor's `failed`. */
#pragma once

#include "events/event.h"
#include "record/bytes.h"

void put_attachment(Bytes *bytes, const ResourcePool *pool, const Event *event);

/* @constraints_seen keeps equal constraints one object, since each job carries its own copy. */
void get_attachment(Cursor *cursor, ResourcePool *pool, GHashTable *constraints_seen, Event *event);
