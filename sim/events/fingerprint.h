/* A digest of a run's events: the same for the same run, on every machine. It tells runs apart; it is not a defence
 * against forgery. */
#pragma once

#include "events/event.h"

/* A zeroed one has seen no event. */
typedef struct {
    uint64_t lanes[2];
    uint64_t passes; /* since the last other event */
} Fingerprint;

void fingerprint_read(Fingerprint *fingerprint, const Event *events, size_t count);

/* 32 hexadecimal digits. */
ShortText fingerprint_text(const Fingerprint *fingerprint);
