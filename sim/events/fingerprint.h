/* A digest of a run's events: the same for the same run, on every machine. */
#pragma once

#include "events/event.h"

typedef struct Fingerprint Fingerprint;

Fingerprint *fingerprint_new(void);
void fingerprint_free(Fingerprint *fingerprint);
void fingerprint_read(Fingerprint *fingerprint, const Event *events, size_t count);

/* 32 hexadecimal digits. */
ShortText fingerprint_text(const Fingerprint *fingerprint);
