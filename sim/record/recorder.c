#include "record/recorder.h"

#include "record/blocks.h"
#include "record/codec.h"

enum {
    /* Blocks start small and double, so that a short run that is killed has something to show. */
    FIRST_BLOCK_BYTES = 1 << 14,
    LARGEST_BLOCK_BYTES = 1 << 22,
    MOST_BLOCK_EVENTS = 2000000,
    LEAST_EVENTS_PER_SNAPSHOT = 4000000,
    /* So many events for each of the last snapshot's. Those come singly, and cost several times as much. */
    SNAPSHOT_SPACING = 80,
};

/* The encoder has the events since the last block. A block ends only where the filters are as the events say. */
struct Recorder {
    const Measures *measures;
    BlockWriter *writer;
    Encoder encoder;
    size_t block_bytes;
    uint64_t events_to_snapshot;
};

static void begin_block(Recorder *recorder)
{
    encoder_begin(&recorder->encoder, recorder->measures->state.pool);
}

Recorder *recorder_new(const char *folder, const Trace *trace, const Measures *measures, GError **error)
{
    g_autofree char *path = g_build_filename(folder, RECORDING_FILE, NULL);
    BlockWriter *writer = block_writer_new(path, error);
    Bytes facts = {0};

    if (!writer)
        return NULL;

    g_autoptr(Recorder) recorder = g_new(Recorder, 1);
    *recorder = (Recorder){.measures = measures,
                           .writer = writer,
                           .block_bytes = FIRST_BLOCK_BYTES,
                           .events_to_snapshot = LEAST_EVENTS_PER_SNAPSHOT};
    begin_block(recorder);
    facts_put(&facts, trace, &measures->settings);

    bool done = block_write(writer, BLOCK_FACTS, 0, &facts, error);
    vec_free(facts);
    return done ? g_steal_pointer(&recorder) : NULL;
}

void recorder_free(Recorder *recorder)
{
    block_writer_free(recorder->writer);
    encoder_clear(&recorder->encoder);
    g_free(recorder);
}

static bool end_block(Recorder *recorder, BlockKind kind, GError **error)
{
    bool done = block_write(recorder->writer, kind, recorder->measures->now, encoder_finish(&recorder->encoder), error);

    begin_block(recorder);
    return done;
}

static void encode(void *encoder, const Event *events, size_t count)
{
    encoder_add(encoder, events, count);
}

static bool write_snapshot(Recorder *recorder, FilterSource filters, GError **error)
{
    g_autofree EventLog *log = g_new0(EventLog, 1);

    log->now = recorder->measures->now;
    log->read = encode;
    log->reader = &recorder->encoder;
    state_describe(&recorder->measures->state, log);
    filters.describe(filters.source, log);
    event_log_flush(log);
    recorder->events_to_snapshot = MAX(LEAST_EVENTS_PER_SNAPSHOT, SNAPSHOT_SPACING * recorder->encoder.count);
    return end_block(recorder, BLOCK_SNAPSHOT, error);
}

bool recorder_add(Recorder *recorder, const Event *events, size_t count, GError **error)
{
    const EventLog *log = event_log_of(events);
    FilterSource filters = log->filters;
    uint64_t before = recorder->encoder.count;

    encoder_add(&recorder->encoder, events, count);
    recorder->events_to_snapshot -= MIN(recorder->encoder.count - before, recorder->events_to_snapshot);
    if (log->filters_in_flux ||
        (recorder->encoder.main.count + recorder->encoder.places.count < recorder->block_bytes &&
         recorder->encoder.count < MOST_BLOCK_EVENTS))
        return true;
    recorder->block_bytes = MIN(2 * recorder->block_bytes, LARGEST_BLOCK_BYTES);
    return end_block(recorder, BLOCK_EVENTS, error) &&
           (recorder->events_to_snapshot > 0 || !filters.describe || write_snapshot(recorder, filters, error));
}

bool recorder_close(Recorder *recorder, const char *outcome, GError **error)
{
    return (recorder->encoder.count == 0 || end_block(recorder, BLOCK_EVENTS, error)) &&
           (!outcome || block_writer_finish(recorder->writer, outcome, error));
}
