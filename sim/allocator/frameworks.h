/* Frameworks, and their clients' places in the role tree. */
#pragma once

#include "allocator/core.h"

void frameworks_add(Allocator *allocator, FrameworkId id, const FrameworkInfo *info);
void frameworks_update(Allocator *allocator, FrameworkId id, const FrameworkInfo *info);
void frameworks_remove(Allocator *allocator, FrameworkId id);
void frameworks_set_active(Allocator *allocator, FrameworkId id, bool active);
void frameworks_set_suppressed(Allocator *allocator, FrameworkId id, const RolePath *role, bool suppressed);
Client *frameworks_add_client(Allocator *allocator, FrameworkId id, const RolePath *role);

static inline Client *frameworks_client(Allocator *allocator, FrameworkId id, const RolePath *role)
{
    VEC_EACH (client, allocator->frameworks.at[id]->clients)
        if ((*client)->path == role)
            return *client;
    return frameworks_add_client(allocator, id, role);
}

void client_refresh(Allocator *allocator, Client *client);
void frameworks_free_one(Framework *framework);
