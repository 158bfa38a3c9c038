#include "record/codec.h"

#include "resources/text.h"

void decoder_begin(Decoder *decoder, AttachmentReader *attachments, Cursor content)
{
    uint32_t length = 0;

    for (unsigned shift = 0; shift < 32; shift += 8)
        length |= (uint32_t)get_byte(&content) << shift;
    content.failed |= length > (size_t)(content.end - content.next);

    const uint8_t *middle = content.failed ? content.next : content.next + length;
    *decoder = (Decoder){.pool = attachments->pool,
                         .attachments = attachments,
                         .sets = decoder->sets,
                         .texts = decoder->texts,
                         .row = decoder->row,
                         .main = {content.next, middle, content.failed},
                         .places = {middle, content.end, false}};
    decoder->sets.count = decoder->texts.count = decoder->row.count = 0;
    vec_cover(decoder->texts, SET_EMPTY);
    *vec_add(decoder->sets) = NULL;
    *vec_add(decoder->sets) = NO_RESOURCES;
}

void decoder_clear(Decoder *decoder)
{
    vec_free(decoder->sets);
    vec_free(decoder->texts);
    vec_free(decoder->row);
}

void decoder_mark(Decoder *decoder)
{
    resources_mark(decoder->place.resources);
    for (uint32_t i = 1; i < decoder->row.count; i++)
        resources_mark(decoder->row.at[i].resources);
    for (uint32_t i = FIRST_SET; i < decoder->sets.count; i++)
        decoder->sets.at[i] = NULL;
}

static inline int64_t get_change(Cursor *cursor, int64_t last)
{
    return (int64_t)((uint64_t)last + unzigzag(get_number(cursor)));
}

static inline void get_changes(Decoder *decoder, unsigned changes, Event *event)
{
    Cursor *main = &decoder->main;

    if (changes & CHANGED_TIME) {
        decoder->time = get_change(main, decoder->time);
        main->failed |= decoder->time < 0 || decoder->time > TIME_LIMIT;
    }
    if (changes & CHANGED_DETAIL && !unpack_detail(event, get_byte(main)))
        main->failed = true;
    if (changes & CHANGED_FRAMEWORK)
        event->framework = (FrameworkId)(get_number(main) - 1);
    if (changes & CHANGED_JOB && !unpack_job(event, (uint32_t)get_number(main)))
        main->failed = true;
    if (changes & CHANGED_COUNT)
        event->count = (uint64_t)get_change(main, (int64_t)event->count);
    if (changes & CHANGED_LENGTH)
        event->length = get_change(main, event->length);
    if (changes & CHANGED_SENT)
        event->sent = get_change(main, event->sent);
    if (changes & CHANGED_ROLE) {
        const char *text = get_text(main);

        event->role = *text ? vocabulary_role(&decoder->pool->vocabulary, text, NULL) : NULL;
        main->failed |= *text && !event->role;
    }
}

static const Resources *parse_set(Decoder *decoder, uint64_t number)
{
    if (number == decoder->sets.count) {
        *vec_add(decoder->texts) = get_text(&decoder->main);
        *vec_add(decoder->sets) = NULL;
    }

    const Resources *set =
        number < decoder->sets.count ? resources_parse(decoder->pool, decoder->texts.at[number], NULL) : NULL;
    if (set)
        decoder->sets.at[number] = set;
    decoder->main.failed |= !set;
    return set;
}

static inline AgentResources get_place(Decoder *decoder)
{
    AgentId agent = (AgentId)(get_number(&decoder->places) - 1);
    uint64_t number = get_number(&decoder->places);
    const Resources *set = number < decoder->sets.count ? decoder->sets.at[number] : NULL;

    return (AgentResources){G_LIKELY(set) || number == SET_ABSENT ? set : parse_set(decoder, number), agent};
}

static void get_row(Decoder *decoder, Event *event)
{
    if (*decoder->main.next++ == HEAD_ROW) {
        uint64_t count = get_number(&decoder->main);

        decoder->main.failed |= count >= LONGEST_ROW;
        decoder->row.count = decoder->main.failed ? 0 : (uint32_t)count + 1;
        vec_reserve(decoder->row, decoder->row.count);
        for (uint32_t i = 1; i < decoder->row.count; i++)
            decoder->row.at[i] = get_place(decoder);
    }
    decoder->main.failed |= decoder->row.count == 0;
    if (decoder->main.failed)
        return;
    decoder->row.at[0] = decoder->place;
    decoder->per_agent = (AgentResourcesList){decoder->row.at, decoder->row.count};
    decoder->row_of_calls = event->type == EVENT_CALL ? decoder->row.count - 1 : 0;
    event->per_agent = &decoder->per_agent;
}

const Event *decoder_next(Decoder *decoder)
{
    if (decoder->main.next == decoder->main.end)
        return NULL;

    uint8_t head = *decoder->main.next++;
    decoder->last[EVENT_CALL].backlog -= decoder->row_of_calls;
    decoder->row_of_calls = 0;
    if (G_UNLIKELY((head & HEAD_TYPE) >= EVENT_TYPES)) {
        decoder->main.failed = true;
        return NULL;
    }

    Event *event = &decoder->last[head & HEAD_TYPE];
    event->type = head & HEAD_TYPE;
    if (head & HEAD_HAS_CHANGES)
        get_changes(decoder, get_byte(&decoder->main), event);
    if (G_UNLIKELY(decoder->main.failed))
        return NULL;
    if (!(head & HEAD_SAME_PLACE))
        decoder->place = get_place(decoder);
    event->per_agent = NULL;
    if (decoder->main.next < decoder->main.end && (*decoder->main.next | 1) == HEAD_ROW && !event_attachment(event))
        get_row(decoder, event);
    if (G_UNLIKELY(decoder_failed(decoder)))
        return NULL;
    event->time = decoder->time;
    event->agent = decoder->place.agent;
    event->resources = decoder->place.resources;
    if (G_LIKELY(!event_attachment(event)))
        return event;
    /* In a copy, since the next length is a difference from the last length. */
    decoder->with_attachment = *event;
    get_attachment(&decoder->main, decoder->attachments, &decoder->with_attachment);
    return decoder_failed(decoder) ? NULL : &decoder->with_attachment;
}
