/* The readers of users' files, as fuzzing targets. Each must take any bytes without a crash, a leak or a hang. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    void (*take)(const uint8_t *data, size_t size);
} FuzzTarget;

/* Ends with a zeroed one. */
extern const FuzzTarget fuzz_targets[];
