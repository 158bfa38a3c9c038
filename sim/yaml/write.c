/* From a tree back to YAML text. */
#include "yaml/document.h"

#include <yaml.h>

static int append(void *out, unsigned char *bytes, size_t length)
{
    g_string_append_len(out, (const char *)bytes, (gssize)length);
    return 1;
}

/* The emitter fails only on events that are out of order or not UTF-8, and a tree has neither. */
static void emit(yaml_emitter_t *emitter, yaml_event_t *event, int initialized)
{
    if (!initialized || !yaml_emitter_emit(emitter, event))
        g_error("cannot write YAML");
}

static void emit_text(yaml_emitter_t *emitter, const char *text, bool quoted)
{
    yaml_event_t event;

    emit(emitter, &event,
         yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, -1, 1, 1,
                                      quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE));
}

static void emit_node(yaml_emitter_t *emitter, const Yaml *node, bool flow)
{
    bool is_map = node->type == NODE_MAP;
    yaml_event_t event;

    if (node->type == NODE_NULL || node->type == NODE_TEXT) {
        emit_text(emitter, node->type == NODE_TEXT ? node->text : "null", node->quoted);
        return;
    }
    flow |= node->flow;
    emit(emitter, &event,
         is_map ? yaml_mapping_start_event_initialize(&event, NULL, NULL, 1,
                                                      flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE)
                : yaml_sequence_start_event_initialize(&event, NULL, NULL, 1,
                                                       flow ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE));
    YAML_EACH (child, node) {
        if (is_map)
            emit_text(emitter, child->key, false);
        emit_node(emitter, child, flow);
    }
    emit(emitter, &event,
         is_map ? yaml_mapping_end_event_initialize(&event) : yaml_sequence_end_event_initialize(&event));
}

void yaml_append_text(GString *out, const Yaml *node, bool on_one_line)
{
    yaml_emitter_t emitter;
    yaml_event_t event;

    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append, out);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    emit(&emitter, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
    emit(&emitter, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1));
    emit_node(&emitter, node, on_one_line);
    emit(&emitter, &event, yaml_document_end_event_initialize(&event, 1));
    yaml_emitter_flush(&emitter);
    yaml_emitter_delete(&emitter);
    if (on_one_line)
        g_string_truncate(out, out->len - 1);
}
