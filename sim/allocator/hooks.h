/* The states of an allocator's plugins, and the hooks that all of them have. */
#pragma once

#include "allocator/core.h"

void hooks_begin(Allocator *allocator, const Plugin *mechanism);
void hooks_clear(Allocator *allocator);

static inline void hooks_show_call(const Allocator *allocator, const Call *call, SimTime now)
{
    VEC_EACH (watcher, allocator->watchers)
        (*watcher)->plugin->on_call(&(*watcher)->context, call, now);
}

/* Asks both sorters. */
bool hooks_keys_changed(const Allocator *allocator, SimTime now);
