/* The `allocator:` mapping, which traces and scripts share. */
#pragma once

#include "rules/config.h"
#include "trace/schema.h"

extern const FieldType type_allocator; /* AllocatorConfig */
extern const Schema allocator_schema;
extern const Schema cost_schema;

/* @field is one of the cost's durations. */
static inline SimTime cost_term(const CostModel *cost, const Field *field)
{
    return *(const SimTime *)((const char *)cost + field->offset);
}
