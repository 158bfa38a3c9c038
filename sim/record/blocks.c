#include "record/blocks.h"

#include "base/error.h"
#include "base/hash.h"

#include <errno.h>
#include <stdio.h>
#include <zstd.h>

static const char signature[] = "offersim recording ";

enum { LARGEST_CONTENT = 1 << 30, FIRST_LINE = 24, WINDOW_BITS = 22 };

/* Little-endian in the file. */
typedef struct {
    uint64_t kind, time, size, packed_size;
    uint64_t content_sum; /* of the packed bytes */
    uint64_t header_sum;  /* of the fields above, seeded with the block's offset */
} BlockHeader;

enum { HEADER_WORDS = sizeof(BlockHeader) / sizeof(uint64_t) };

static BlockHeader swapped(BlockHeader header)
{
    uint64_t words[HEADER_WORDS];

    memcpy(words, &header, sizeof header);
    for (size_t i = 0; i < HEADER_WORDS; i++)
        words[i] = GUINT64_TO_LE(words[i]);
    memcpy(&header, words, sizeof header);
    return header;
}

static uint64_t header_sum(BlockHeader header, uint64_t offset)
{
    header = swapped(header);
    return XXH3_64bits_withSeed(&header, offsetof(BlockHeader, header_sum), offset);
}

struct BlockWriter {
    char *path;
    FILE *file;
    uint64_t offset;
    ZSTD_CCtx *packer;
    Bytes packed, index;
};

static bool write_bytes(BlockWriter *writer, const void *bytes, size_t length, GError **error)
{
    writer->offset += length;
    return (fwrite(bytes, 1, length, writer->file) == length && fflush(writer->file) == 0) ||
           fail_work(error, "cannot write %s: %s", writer->path, g_strerror(errno));
}

BlockWriter *block_writer_new(const char *path, GError **error)
{
    FILE *file = fopen(path, "we");
    char line[FIRST_LINE + 1];

    if (!file) {
        (void)fail_work(error, "cannot write %s: %s", path, g_strerror(errno));
        return NULL;
    }
    BlockWriter *writer = g_new(BlockWriter, 1);
    *writer = (BlockWriter){.path = g_strdup(path), .file = file, .packer = ZSTD_createCCtx()};
    /* Without entropy coding, it is three times as fast. */
    ZSTD_CCtx_setParameter(writer->packer, ZSTD_c_compressionLevel, -4);
    ZSTD_CCtx_setParameter(writer->packer, ZSTD_c_hashLog, 15);
    ZSTD_CCtx_setParameter(writer->packer, ZSTD_c_windowLog, WINDOW_BITS);
    g_snprintf(line, sizeof line, "%s%04d\n", signature, RECORDING_FORMAT);
    if (!write_bytes(writer, line, FIRST_LINE, error))
        g_clear_pointer(&writer, block_writer_free);
    return writer;
}

void block_writer_free(BlockWriter *writer)
{
    fclose(writer->file);
    ZSTD_freeCCtx(writer->packer);
    vec_free(writer->packed);
    vec_free(writer->index);
    g_free(writer->path);
    g_free(writer);
}

bool block_write(BlockWriter *writer, BlockKind kind, SimTime time, const Bytes *content, GError **error)
{
    size_t room = ZSTD_compressBound(content->count);

    vec_reserve(writer->packed, sizeof(BlockHeader) + room);

    uint8_t *packed = writer->packed.at + sizeof(BlockHeader);
    /* The trailer is a bare header, so that it can be found from the end. */
    size_t size = kind == BLOCK_TRAILER ? 0 : ZSTD_compress2(writer->packer, packed, room, content->at, content->count);
    if (ZSTD_isError(size) || content->count > LARGEST_CONTENT)
        return fail_work(error, "cannot write %s: a block is too large; use --no-record", writer->path);

    BlockHeader header = {kind, (uint64_t)time, content->count, size, XXH3_64bits(packed, size), 0};
    header.header_sum = header_sum(header, writer->offset);
    header = swapped(header);
    memcpy(writer->packed.at, &header, sizeof header);
    if (kind < BLOCK_INDEX) {
        put_number(&writer->index, kind);
        put_number(&writer->index, (uint64_t)time);
        put_number(&writer->index, writer->offset);
    }
    return write_bytes(writer, writer->packed.at, sizeof header + size, error);
}

bool block_writer_finish(BlockWriter *writer, const char *outcome, GError **error)
{
    uint64_t offset = writer->offset;

    put_number(&writer->index, 0);
    put_text(&writer->index, outcome);
    return block_write(writer, BLOCK_INDEX, 0, &writer->index, error) &&
           block_write(writer, BLOCK_TRAILER, (SimTime)offset, &(Bytes){0}, error);
}

bool block_fail_damaged(const BlockReader *reader, uint64_t offset, GError **error)
{
    return fail_work(error,
                     "%s: the block at byte %" G_GUINT64_FORMAT
                     " is damaged; get the file again, or run the folder's trace.yaml",
                     reader->path, offset);
}

static uint64_t file_size(const BlockReader *reader)
{
    return g_mapped_file_get_length(reader->file);
}

static const uint8_t *file_at(const BlockReader *reader, uint64_t offset)
{
    return (const uint8_t *)g_mapped_file_get_contents(reader->file) + offset;
}

typedef enum { HEADER_GOOD, HEADER_CUT, HEADER_DAMAGED } HeaderState;

static HeaderState read_header(const BlockReader *reader, uint64_t offset, BlockHeader *header)
{
    if (offset > file_size(reader) || file_size(reader) - offset < sizeof *header)
        return HEADER_CUT;
    memcpy(header, file_at(reader, offset), sizeof *header);
    *header = swapped(*header);
    if (header->header_sum != header_sum(*header, offset) || header->size > LARGEST_CONTENT)
        return HEADER_DAMAGED;
    return header->packed_size > file_size(reader) - offset - sizeof *header ? HEADER_CUT : HEADER_GOOD;
}

bool block_read(BlockReader *reader, const BlockEntry *entry, Cursor *content, GError **error)
{
    BlockHeader header;

    if (read_header(reader, entry->offset, &header) != HEADER_GOOD || header.kind != entry->kind)
        return block_fail_damaged(reader, entry->offset, error);

    const uint8_t *packed = file_at(reader, entry->offset + sizeof header);
    if (XXH3_64bits(packed, header.packed_size) != header.content_sum)
        return block_fail_damaged(reader, entry->offset, error);
    vec_reserve(reader->content, header.size + 1);
    if (ZSTD_decompress(reader->content.at, header.size, packed, header.packed_size) != header.size)
        return block_fail_damaged(reader, entry->offset, error);
    *content = (Cursor){reader->content.at, reader->content.at + header.size, false};
    return true;
}

static bool read_index(BlockReader *reader)
{
    BlockHeader trailer;
    Cursor index;

    if (read_header(reader, file_size(reader) - sizeof trailer, &trailer) != HEADER_GOOD ||
        trailer.kind != BLOCK_TRAILER || !block_read(reader, &(BlockEntry){BLOCK_INDEX, 0, trailer.time}, &index, NULL))
        return false;
    for (uint64_t kind; (kind = get_number(&index)) != 0;) {
        SimTime time = (SimTime)get_number(&index);

        *vec_add(reader->blocks) = (BlockEntry){(BlockKind)kind, time, get_number(&index)};
    }
    reader->outcome = g_strdup(get_text(&index));
    reader->end = trailer.time;
    return true;
}

/* With no index, the headers lead from one block to the next. */
static void walk_headers(BlockReader *reader)
{
    BlockHeader header;
    HeaderState state;

    for (reader->end = FIRST_LINE; (state = read_header(reader, reader->end, &header)) == HEADER_GOOD;
         reader->end += sizeof header + header.packed_size) {
        if (header.kind == BLOCK_TRAILER) /* then the index is at fault */
            break;
        if (header.kind != BLOCK_INDEX)
            *vec_add(reader->blocks) = (BlockEntry){(BlockKind)header.kind, (SimTime)header.time, reader->end};
    }
    reader->is_damaged = state != HEADER_CUT;
}

bool block_reader_open(BlockReader *reader, const char *path, GError **error)
{
    g_autoptr(GError) problem = NULL;
    char line[FIRST_LINE + 1] = {0};
    guint64 format;

    *reader = (BlockReader){.path = g_strdup(path), .file = g_mapped_file_new(path, FALSE, &problem)};
    if (!reader->file)
        return fail_input(error, "%s", problem->message);
    if (file_size(reader) >= FIRST_LINE)
        memcpy(line, file_at(reader, 0), FIRST_LINE);
    if (!g_str_has_prefix(line, signature) || line[FIRST_LINE - 1] != '\n' ||
        !g_ascii_string_to_unsigned(g_strchomp(line + strlen(signature)), 10, 1, 9999, &format, NULL))
        return fail_input(error, "%s: this is not a recording, or its start is damaged", path);
    if (format > RECORDING_FORMAT)
        return fail_input(error, "%s: its format, %d, is newer than this program's; use a later offersim", path,
                          (int)format);
    reader->format = (unsigned)format;
    if (!read_index(reader))
        walk_headers(reader);
    return true;
}

void block_reader_clear(BlockReader *reader)
{
    g_clear_pointer(&reader->file, g_mapped_file_unref);
    vec_free(reader->blocks);
    vec_free(reader->content);
    g_free(reader->outcome);
    g_free(reader->path);
}
