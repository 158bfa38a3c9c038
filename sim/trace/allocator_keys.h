/* The `allocator:` mapping, which traces and scripts share. */
#pragma once

#include "allocator/plugin.h"
#include "trace/schema.h"

extern const FieldType type_allocator; /* AllocatorConfig */
extern const FieldType type_mechanism; /* its words are by MechanismType */
extern const Schema allocator_schema;
extern const Schema cost_schema;

/* Lets traces choose @plugin, which is from outside and has valid settings, and set those. @digest is of its code.
 * Not while a trace is being read. */
bool allocator_keys_add_plugin(PluginSlot slot, const Plugin *plugin, uint64_t digest, GError **error);

/* @field is one of the cost's durations. */
static inline SimTime cost_term(const CostModel *cost, const Field *field)
{
    return *(const SimTime *)((const char *)cost + field->offset);
}
