/* From the causes of an entry's waiting to the remedies that are worth a run. */
#pragma once

#include "advise/change.h"
#include "advise/diagnosis.h"

/* Of Proposal, which it frees: the most promising first, and none twice. */
GPtrArray *candidates_dup(const Diagnosis *diagnosis, const FrameworkAccount *entry, const Inquiry *inquiry);
