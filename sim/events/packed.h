/* How an event is packed for recordings and fingerprints, which are released formats. They have one byte for its call,
 * conversion and reason, and take each union by its bits. */
#pragma once

#include "events/event.h"

/* Its call, or else its conversion, or else its reason. */
static inline uint8_t packed_detail(const Event *event)
{
    return event->type == EVENT_CALL ? event->call : event->conversion | event->reason;
}

/* The conversion of a call, or else its job. */
static inline uint32_t packed_job(const Event *event)
{
    return event->type == EVENT_CALL ? event->conversion : event->job;
}

/* These two are the reverse, for an event that has its type. They return false if the value is out of range. */
static inline bool unpack_detail(Event *event, uint8_t detail)
{
    if (event->type == EVENT_CALL)
        return (event->call = detail) < CALL_TYPES;
    if (event_has(event, HAS_CONVERSION))
        return (event->conversion = detail) <= CONVERT_DESTROY_VOLUME;
    return (event->reason = detail) < REASONS;
}

static inline bool unpack_job(Event *event, uint32_t job)
{
    if (event->type == EVENT_CALL)
        event->conversion = (uint8_t)job;
    else
        event->job = job;
    return event->type != EVENT_CALL || job <= CONVERT_DESTROY_VOLUME;
}
