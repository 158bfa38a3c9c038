/* The events of one block, as bytes (docs/recording.md). A block needs no other to be read.
 *
 * An event is written as its differences from the last of its type. Agents and resources go into a column of their own:
 * the offers of a pass come back as declines, calls and expiries in the same order, which the compressor then finds. */
#pragma once

#include "events/log.h"
#include "events/packed.h"
#include "record/attachments.h"

enum { HEAD_TYPE = 0x3f, HEAD_SAME_PLACE = 0x40, HEAD_HAS_CHANGES = 0x80 };

/* In place of a type: the event before comes again, at further places or at those of the last row. */
enum { HEAD_ROW = 0x3f, HEAD_SAME_ROW = 0x3e };

enum {
    CHANGED_TIME = 1 << 0,
    CHANGED_DETAIL = 1 << 1,
    CHANGED_FRAMEWORK = 1 << 2,
    CHANGED_ROLE = 1 << 3,
    CHANGED_JOB = 1 << 4,
    CHANGED_COUNT = 1 << 5,
    CHANGED_LENGTH = 1 << 6,
    CHANGED_SENT = 1 << 7,
};

/* The numbers of resource sets. Each further one is spelled out where it is first used. */
enum { SET_ABSENT, SET_EMPTY, FIRST_SET };

/* @time, @agent, @set, @row and @last are what a Decoder will have after the same bytes. @numbers and @row keep no set
 * alive: they are emptied when the pool has had more than @collections. */
typedef struct {
    ResourcePool *pool;
    Bytes main, places;
    uint64_t count; /* of events, with each of a row */
    SimTime time;
    AgentId agent;
    uint32_t set, next_set;
    VEC(uint32_t) numbers; /* by the id of a set; SET_ABSENT if it has none */
    VEC(AgentResources) row;
    uint64_t collections;
    Event last[EVENT_TYPES];
} Encoder;

/* @encoder is zeroed, or keeps its buffers from the last block. */
void encoder_begin(Encoder *encoder, ResourcePool *pool);
void encoder_add(Encoder *encoder, const Event *events, size_t count);

/* The block's content, which lasts until the next encoder_begin(). */
const Bytes *encoder_finish(Encoder *encoder);
void encoder_clear(Encoder *encoder);

/* @sets and @texts are by number, and equally long. A set that decoder_mark() has let go is NULL until it is next used.
 */
typedef struct {
    ResourcePool *pool;
    AttachmentReader *attachments;
    Cursor main, places;
    SimTime time;
    AgentResources place;
    VEC(const Resources *) sets;
    VEC(const char *) texts; /* in the block */
    VEC(AgentResources) row; /* the first place is that of the event that begins it */
    AgentResourcesList per_agent;
    uint32_t row_of_calls; /* how many further calls the last event stood for */
    Event last[EVENT_TYPES], with_attachment;
} Decoder;

void decoder_begin(Decoder *decoder, AttachmentReader *attachments, Cursor content);

/* The next event, or row of them, which lasts until the next call. NULL at the end, or on a fault. */
const Event *decoder_next(Decoder *decoder);

/* Before a collection, between two events. */
void decoder_mark(Decoder *decoder);

static inline bool decoder_failed(const Decoder *decoder)
{
    return decoder->main.failed || decoder->places.failed;
}

void decoder_clear(Decoder *decoder);
