#include "record/codec.h"

#include "resources/text.h"

enum { LONGEST_EVENT = 2 + 8 * LONGEST_VARINT, LENGTH_BYTES = 4 };

static void forget_sets(Encoder *encoder)
{
    encoder->numbers.count = 0;
    *vec_add(encoder->numbers) = SET_EMPTY;
    encoder->row.count = 0;
    encoder->collections = encoder->pool->collections;
}

void encoder_begin(Encoder *encoder, ResourcePool *pool)
{
    *encoder = (Encoder){.pool = pool,
                         .main = encoder->main,
                         .places = encoder->places,
                         .numbers = encoder->numbers,
                         .row = encoder->row,
                         .next_set = FIRST_SET};
    forget_sets(encoder);
    encoder->main.count = encoder->places.count = 0;
    put_bytes(&encoder->main, (uint8_t[LENGTH_BYTES]){0}, LENGTH_BYTES);
}

void encoder_clear(Encoder *encoder)
{
    vec_free(encoder->main);
    vec_free(encoder->places);
    vec_free(encoder->row);
    vec_free(encoder->numbers);
}

static inline unsigned changes_of(const Encoder *encoder, const Event *event, const Event *last, bool has_number)
{
    return (event->time != encoder->time ? CHANGED_TIME : 0U) |
           (packed_detail(event) != packed_detail(last) ? CHANGED_DETAIL : 0U) |
           (event->framework != last->framework ? CHANGED_FRAMEWORK : 0U) |
           (event->role != last->role ? CHANGED_ROLE : 0U) |
           (packed_job(event) != packed_job(last) ? CHANGED_JOB : 0U) |
           (event->count != last->count ? CHANGED_COUNT : 0U) |
           (has_number && event->length != last->length ? CHANGED_LENGTH : 0U) |
           (event->sent != last->sent ? CHANGED_SENT : 0U);
}

static inline uint8_t *write_change(uint8_t *out, int64_t value, int64_t *last)
{
    out = write_varint(out, zigzag((uint64_t)value - (uint64_t)*last));
    *last = value;
    return out;
}

static inline uint8_t *write_changes(Encoder *encoder, uint8_t *out, unsigned changes, const Event *event, Event *last)
{
    *out++ = (uint8_t)changes;
    if (changes & CHANGED_TIME)
        out = write_change(out, event->time, &encoder->time);
    if (changes & CHANGED_DETAIL)
        *out++ = packed_detail(event);
    if (changes & CHANGED_FRAMEWORK)
        out = write_varint(out, (last->framework = event->framework) + 1);
    if (changes & CHANGED_JOB)
        out = write_varint(out, packed_job(event));
    last->type = event->type;
    last->reason = event->reason;
    last->call = event->call;
    last->conversion = event->conversion;
    last->job = event->job;
    if (changes & CHANGED_COUNT)
        out = write_change(out, (int64_t)event->count, (int64_t *)&last->count);
    if (changes & CHANGED_LENGTH)
        out = write_change(out, event->length, &last->length);
    if (changes & CHANGED_SENT)
        out = write_change(out, event->sent, &last->sent);
    return out;
}

static inline uint32_t number_of(Encoder *encoder, const Resources *set, bool *is_new)
{
    if (!set)
        return SET_ABSENT;
    vec_cover(encoder->numbers, set->id);

    uint32_t *number = &encoder->numbers.at[set->id];
    if (G_UNLIKELY(*number == SET_ABSENT)) {
        *number = encoder->next_set++;
        *is_new = true;
    }
    return *number;
}

static void put_texts(Encoder *encoder, const Event *event, unsigned changes, bool is_new_set)
{
    if (changes & CHANGED_ROLE)
        put_text(&encoder->main, event->role ? event->role->text : "");
    if (is_new_set)
        put_text(&encoder->main, resources_get_text(encoder->pool, event->resources));
    if (event_attachment(event))
        put_attachment(&encoder->main, encoder->pool, event);
}

static inline void add_event(Encoder *encoder, const Event *event)
{
    vec_reserve(encoder->main, encoder->main.count + LONGEST_EVENT);
    vec_reserve(encoder->places, encoder->places.count + 2 * LONGEST_VARINT);

    Event *last = &encoder->last[event->type];
    bool has_number = !event_attachment(event);
    bool is_new_set = false;
    unsigned changes = changes_of(encoder, event, last, has_number);
    uint32_t set = number_of(encoder, event->resources, &is_new_set);
    bool same_place = event->agent == encoder->agent && set == encoder->set;
    uint8_t *out = encoder->main.at + encoder->main.count;

    *out++ = (uint8_t)(event->type | (same_place ? HEAD_SAME_PLACE : 0) | (changes ? HEAD_HAS_CHANGES : 0));
    if (changes)
        out = write_changes(encoder, out, changes, event, last);
    encoder->main.count = (uint32_t)(out - encoder->main.at);
    if (!same_place) {
        uint8_t *place = write_varint(encoder->places.at + encoder->places.count, (encoder->agent = event->agent) + 1);

        encoder->places.count = (uint32_t)(write_varint(place, encoder->set = set) - encoder->places.at);
    }
    last->role = event->role;
    if (G_UNLIKELY(changes & CHANGED_ROLE || is_new_set || !has_number))
        put_texts(encoder, event, changes, is_new_set);
}

/* Whether @per_agent are those of the last row, as when calls become filters. */
static bool repeats_last_row(const Encoder *encoder, AgentResourcesList per_agent)
{
    const AgentResources *last = encoder->row.at;

    if (per_agent.count != encoder->row.count)
        return false;
    for (uint32_t i = 0; i < per_agent.count; i++)
        if (per_agent.at[i].agent != last[i].agent || per_agent.at[i].resources != last[i].resources)
            return false;
    return true;
}

static void put_places(Encoder *encoder, AgentResourcesList per_agent)
{
    vec_reserve(encoder->places, encoder->places.count + per_agent.count * 2 * LONGEST_VARINT);

    uint8_t *place = encoder->places.at + encoder->places.count;
    /* In locals, since any byte that is written might be a part of the encoder for all that the compiler knows. */
    const uint32_t *numbers = encoder->numbers.at;
    uint32_t known = encoder->numbers.count;
    PER_AGENT_EACH (on_agent, per_agent) {
        uint32_t id = on_agent->resources->id;
        uint32_t set = id < known ? numbers[id] : SET_ABSENT;

        if (G_UNLIKELY(set == SET_ABSENT)) {
            set = number_of(encoder, on_agent->resources, &(bool){false});
            put_text(&encoder->main, resources_get_text(encoder->pool, on_agent->resources));
            numbers = encoder->numbers.at;
            known = encoder->numbers.count;
        }
        place = write_varint(write_varint(place, on_agent->agent + 1), set);
    }
    encoder->places.count = (uint32_t)(place - encoder->places.at);
}

/* The rest of a row, whose first event has been added. */
static void add_row(Encoder *encoder, const Event *event)
{
    AgentResourcesList per_agent = per_agent_after_first(*event->per_agent);
    bool repeats = repeats_last_row(encoder, per_agent);

    *vec_add(encoder->main) = repeats ? HEAD_SAME_ROW : HEAD_ROW;
    encoder->last[event->type].backlog -= event->type == EVENT_CALL ? per_agent.count : 0;
    encoder->count += per_agent.count;
    if (repeats)
        return;
    put_number(&encoder->main, per_agent.count);
    put_places(encoder, per_agent);
    vec_reserve(encoder->row, per_agent.count);
    memcpy(encoder->row.at, per_agent.at, per_agent.count * sizeof(AgentResources));
    encoder->row.count = per_agent.count;
}

void encoder_add(Encoder *encoder, const Event *events, size_t count)
{
    if (encoder->collections != encoder->pool->collections) /* another set may now have the same id */
        forget_sets(encoder);
    for (const Event *event = events; event < events + count; event++) {
        add_event(encoder, event);
        if (event->per_agent)
            add_row(encoder, event);
    }
    encoder->count += count;
}

const Bytes *encoder_finish(Encoder *encoder)
{
    uint32_t length = GUINT32_TO_LE(encoder->main.count - LENGTH_BYTES);

    memcpy(encoder->main.at, &length, LENGTH_BYTES);
    put_bytes(&encoder->main, encoder->places.at, encoder->places.count);
    return &encoder->main;
}
