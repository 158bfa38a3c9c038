/* When the model suppresses and revives. It suppresses each role that no waiting task can use. */
#pragma once

#include "cluster/model/records.h"

/* Sets the roles that it subscribes with as suppressed. */
void signals_start(Model *model);

/* Sends those that are called for, or sets a timer for a revive that must wait. */
void signals_send(Model *model);

/* For DUE_REVIVE_REPEAT. */
void signals_repeat_revive(Model *model);
