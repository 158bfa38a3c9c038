/* Changes of quota and weight, and the offers that Mesos rescinds for them. */
#pragma once

#include "cluster/master/records.h"

void master_set_quota(Master *master, const RolePath *role, const Quota *quota);
void master_set_weight(Master *master, const RolePath *role, double weight);

/* Tells a new allocator of them all. */
void master_register_roles(Master *master);
bool master_has_quota(const Master *master);
