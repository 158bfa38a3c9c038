/* Frameworks coming, changing and going. */
#pragma once

#include "allocator/core.h"

void framework_calls_add(Allocator *allocator, FrameworkId id, const FrameworkInfo *info);
void framework_calls_update(Allocator *allocator, FrameworkId id, const FrameworkInfo *info);
void framework_calls_remove(Allocator *allocator, FrameworkId id);
void framework_calls_set_active(Allocator *allocator, FrameworkId id, bool active);

/* With @role NULL, for all its roles. To unsuppress is to revive. */
void framework_calls_set_suppressed(Allocator *allocator, FrameworkId id, const RolePath *role, bool suppressed);

/* At the allocator's end: no books are kept. */
void framework_calls_free_all(Allocator *allocator);
