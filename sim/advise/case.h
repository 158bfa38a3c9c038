/* What is known of one cause of one entry's waiting, in the terms and the resource pool of its trace. The files that
 * propose remedies read it, and add their proposals to it. */
#pragma once

#include "advise/change.h"
#include "advise/diagnosis.h"

typedef struct {
    Trace *trace;
    const Measures *measures;
    const FrameworkAccount *account;
    const FrameworkSpec *victim; /* the first copy */
    const Inquiry *inquiry;
    const Blame *blame; /* its */
    Cause cause;
    double promise;          /* for its next proposal */
    const RolePath *role;    /* in which it waited */
    const Resources *demand; /* of a task that waited, or what would hold all that were too large */
    GPtrArray *proposals;
} Case;

Proposal *case_add_proposal(const Case *known);

/* The first copy of an entry, which must be there. */
const FrameworkSpec *trace_find_entry(const Trace *trace, const char *entry_name);

/* Whether its entry or its preset has @key, which then follows no other. */
bool framework_has_key(Trace *trace, const FrameworkSpec *framework, const char *key);

bool framework_has_gang(const FrameworkSpec *framework);

/* The role to which most of its cause is laid; or NULL. */
const RolePath *case_get_blamed_role(const Case *known);

/* Of FrameworkSpec, the first copy of each: the entries to which a hundredth of its cause is laid, worst first. */
GPtrArray *case_dup_blamed_frameworks(const Case *known);

/* Of AgentSpec, likewise: the entries to whose agents @cause is laid. */
GPtrArray *case_dup_pools(const Case *known, Cause cause);

/* Whether @event selects an agent that has a part in its cause. */
bool case_blames_member(const Case *known, const EventSpec *event);

/* Whether @event, which is for frameworks, selects a copy of the victim. */
bool case_is_member(const Case *known, const EventSpec *event);

/* The constraint of the victim, of that kind, to which most of CAUSE_CONSTRAINTS is laid; or NULL. */
const PeerConstraint *case_get_blamed_peers(const Case *known, PeerTest test);

/* For `--set`: "frameworks.web.jobs.app". */
char *job_dup_path(const FrameworkSpec *framework, uint32_t index);

/* The names of some of @frameworks, the first @count, for a sentence. */
char *frameworks_dup_names(const GPtrArray *frameworks, guint count);

/* The scalars of its task, @times over. */
Bounds case_get_size(const Case *known, double times);
