#include "events/fingerprint.h"

#include "base/hash.h"
#include "events/log.h"

enum { WORDS_PER_EVENT = 4 };

struct Fingerprint {
    XXH3_state_t *state;
    uint64_t passes; /* since the last other event */
};

Fingerprint *fingerprint_new(void)
{
    Fingerprint *fingerprint = g_new0(Fingerprint, 1);

    fingerprint->state = XXH3_createState();
    XXH3_128bits_reset(fingerprint->state);
    return fingerprint;
}

void fingerprint_free(Fingerprint *fingerprint)
{
    XXH3_freeState(fingerprint->state);
    g_free(fingerprint);
}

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
    case HAS_NUMBER:
        return (uint64_t)event->length;
    case HAS_AGENT_INFO:
        return hash_text(event->agent_info->name) +
               (event->agent_info->attributes ? event->agent_info->attributes->hash : 0);
    case HAS_FRAMEWORK_INFO:
        return hash_text(event->framework_info->name);
    case HAS_QUOTA:
        return hash_combine(bounds_hash(&event->quota->guarantees), bounds_hash(&event->quota->limits));
    case HAS_CONSTRAINTS:
        break;
    }
    return 0;
}

void fingerprint_read(Fingerprint *fingerprint, const Event *events, size_t count)
{
    uint64_t words[EVENT_BATCH * WORDS_PER_EVENT];
    uint64_t *word = words;

    g_assert(count <= EVENT_BATCH);
    for (const Event *event = events; event < events + count; event++) {
        /* Passes enter by their number alone, so that the digest does not depend on how idle ones are grouped. */
        if (event->type == EVENT_PASS) {
            fingerprint->passes += event->count;
            continue;
        }
        uint64_t subject = (event->role ? event->role->hash : 0) + (event->resources ? event->resources->hash : 0);
        uint64_t kind = (uint64_t)event->job << 32 | (uint64_t)event->detail << 8 | event->type;

        *word++ = GUINT64_TO_LE((uint64_t)event->time + HASH_GOLDEN * fingerprint->passes);
        *word++ = GUINT64_TO_LE((uint64_t)event->framework << 32 | event->agent);
        *word++ = GUINT64_TO_LE(subject + kind + HASH_GOLDEN * event->count);
        *word++ = GUINT64_TO_LE(attachment_hash(event) + HASH_GOLDEN * (uint64_t)event->sent);
        fingerprint->passes = 0;
    }
    XXH3_128bits_update(fingerprint->state, words, (size_t)(word - words) * sizeof *words);
}

ShortText fingerprint_text(const Fingerprint *fingerprint)
{
    XXH128_hash_t digest = XXH3_128bits_digest(fingerprint->state);
    ShortText result;

    g_snprintf(result.text, sizeof result.text, "%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", digest.high64,
               digest.low64);
    return result;
}
