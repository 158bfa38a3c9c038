#include "events/fingerprint.h"

#include "base/hash.h"
#include "events/packed.h"

static uint64_t bounds_hash(const Bounds *bounds)
{
    uint64_t hash = 0;

    NAMES_EACH (name, bounds->names)
        hash += hash_mix((uint64_t)bounds->amounts.of[name] + 1);
    return hash;
}

/* The event's length, or what it has in its place, by content. */
static inline uint64_t attachment_hash(const Event *event)
{
    switch (event_attachment(event)) {
    case HAS_AGENT_INFO:
        return hash_text(event->agent_info->name) +
               (event->agent_info->attributes ? event->agent_info->attributes->hash : 0);
    case HAS_FRAMEWORK_INFO:
        return hash_text(event->framework_info->name);
    case HAS_QUOTA:
        return hash_combine(bounds_hash(&event->quota->guarantees), bounds_hash(&event->quota->limits));
    case HAS_JOB_INFO:
        return 0;
    default:
        return (uint64_t)event->length;
    }
}

/* Both halves of the product, so that every bit of each factor counts. */
static inline uint64_t fold(uint64_t a, uint64_t b)
{
    __uint128_t product = (__uint128_t)(a ^ HASH_GOLDEN) * (b ^ UINT64_C(0xbf58476d1ce4e5b9));

    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* All but the agent and the resources. The length of the mailbox follows from the other events. */
static inline uint64_t head_hash(const Event *event)
{
    uint64_t kind = (uint64_t)event->framework << 32 | (uint64_t)packed_detail(event) << 8 | event->type;
    uint64_t numbers = (uint64_t)packed_job(event) << 32 ^ (event->type == EVENT_CALL ? 0 : event->count);

    return fold((uint64_t)event->time, kind + (event->role ? event->role->hash : 0)) +
           fold(attachment_hash(event) + (uint64_t)event->sent * HASH_GOLDEN, numbers);
}

/* The second lane sums the states of the first, so a difference that the first loses again still shows. */
static inline void absorb(Fingerprint *fingerprint, uint64_t word)
{
    uint64_t state = (fingerprint->lanes[0] ^ word) * HASH_GOLDEN;

    fingerprint->lanes[1] += fingerprint->lanes[0] = state << 31 | state >> 33;
}

void fingerprint_read(Fingerprint *fingerprint, const Event *events, size_t count)
{
    Fingerprint local = *fingerprint;

    for (const Event *event = events; event < events + count; event++) {
        /* Passes enter by their number alone, so that the digest does not depend on how idle ones are grouped. */
        if (event->type == EVENT_PASS) {
            local.passes += event->count;
            continue;
        }

        uint64_t head = head_hash(event);
        local.lanes[0] += local.passes;
        local.passes = 0;
        absorb(&local, head + event->agent + (event->resources ? event->resources->hash : 0));
        if (event->per_agent)
            PER_AGENT_EACH (on_agent, per_agent_after_first(*event->per_agent))
                absorb(&local, head + on_agent->agent + on_agent->resources->hash);
    }
    *fingerprint = local;
}

ShortText fingerprint_text(const Fingerprint *fingerprint)
{
    ShortText result;

    g_snprintf(result.text, sizeof result.text, "%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x",
               hash_mix(fingerprint->lanes[0]), hash_mix(fingerprint->lanes[1]));
    return result;
}
