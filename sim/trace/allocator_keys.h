/* The `allocator:` mapping, which traces and scripts share. */
#pragma once

#include "trace/schema.h"

extern const FieldType type_allocator; /* AllocatorConfig */
extern const Schema allocator_schema;
