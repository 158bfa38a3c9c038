/* Checks a stream of events against what must always hold: nothing is granted twice, resources are conserved, and no
 * offer goes through a live filter or to a suppressed framework. It shares no code with the allocator core. */
#pragma once

#include "events/event.h"

typedef struct Audit Audit;

/* With @filters_lapse, a filter may stop working at its deadline, before it is seen to expire. */
Audit *audit_new(ResourcePool *pool, bool filters_lapse);
void audit_free(Audit *audit);
void audit_mark(const Audit *audit);

/* What is wrong with @event, or NULL. It may be a row; @where is then the agent in it that is at fault. */
const char *audit_see(Audit *audit, const Event *event, AgentId *where);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Audit, audit_free)
