#include "trace/trace.h"

#include "trace/keys.h"
#include "trace/overrides.h"

Trace *trace_take_document(Document *document, const Overrides *overrides, GError **error)
{
    g_autoptr(Trace) trace = g_new0(Trace, 1);
    Reader *reader = &trace->reader;

    trace->document = document;
    trace->pool = pool_new();
    trace->fixed_demands = g_hash_table_new(NULL, NULL);
    trace->known_items = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    reader_init(reader, document, trace->pool, error);
    reader->context = trace;
    if (!overrides_apply(reader, overrides) || !schema_read(reader, &document->root, &trace_schema, trace) ||
        (trace->policies && !reader_expect_map(reader, trace->policies, "{patient: {frameworks.web.refuse: 60s}}")) ||
        !overrides_check(trace) || !trace_validate(trace))
        return NULL;
    reader->error = NULL;
    pool_pin_all(trace->pool);
    return g_steal_pointer(&trace);
}

Trace *trace_load(const char *path, const Overrides *overrides, GError **error)
{
    Document *document = document_load(path, error);

    return document ? trace_take_document(document, overrides, error) : NULL;
}

void trace_free(Trace *trace)
{
    reader_clear(&trace->reader);
    g_hash_table_unref(trace->fixed_demands);
    g_hash_table_unref(trace->known_items);
    pool_free(trace->pool);
    document_free(trace->document);
    g_free(trace);
}
