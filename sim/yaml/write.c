/* From a tree back to YAML text. libyaml's emitter would double the time that a run takes to load a long trace. */
#include "yaml/document.h"

static bool is_printable(gunichar c)
{
    return c < 0x80 ? c >= ' ' && c != 0x7f : g_unichar_isprint(c) && c != 0x2028 && c != 0x2029;
}

static bool can_be_plain(const char *text, bool in_flow)
{
    if (!g_ascii_isalnum(*text) && (strchr(" ?:,[]{}#&*!|>'\"%@`", *text) || g_str_has_prefix(text, "...") ||
                                    (*text == '-' && strchr(" -", text[1]))))
        return false;
    for (const char *c = text; *c; c = g_utf8_next_char(c))
        if (!g_ascii_isalnum(*c) && (!is_printable(g_utf8_get_char(c)) || (in_flow && strchr(",:?[]{}", *c)) ||
                                     (*c == ':' && strchr(" ", c[1])) || (*c == ' ' && strchr("#", c[1]))))
            return false;
    return true;
}

static void append_scalar(GString *out, const char *text, bool quoted, bool in_flow)
{
    if (!quoted && can_be_plain(text, in_flow)) {
        g_string_append(out, text);
        return;
    }
    g_string_append_c(out, '"');
    for (const char *c = text; *c; c = g_utf8_next_char(c)) {
        gunichar letter = (guchar)*c < 0x80 ? (gunichar)*c : g_utf8_get_char(c);

        if (letter == '"' || letter == '\\')
            g_string_append_c(out, '\\');
        if (is_printable(letter))
            g_string_append_len(out, c, g_utf8_next_char(c) - c);
        else
            g_string_append_printf(out, letter > 0xffff ? "\\U%08X" : "\\u%04X", letter);
    }
    g_string_append_c(out, '"');
}

static void append_inline(GString *out, const Yaml *node, bool in_flow)
{
    YamlRoom room;

    if (node->type == NODE_NULL || node->type == NODE_TEXT) {
        append_scalar(out, node->type == NODE_TEXT ? node->text : "null", node->type == NODE_TEXT && node->quoted,
                      in_flow);
        return;
    }
    node = yaml_open(node, &room);
    g_string_append_c(out, node->type == NODE_MAP ? '{' : '[');
    YAML_EACH (child, node) {
        if (child != node->children)
            g_string_append(out, ", ");
        if (node->type == NODE_MAP) {
            append_scalar(out, child->key, false, true);
            g_string_append(out, ": ");
        }
        append_inline(out, child, true);
    }
    g_string_append_c(out, node->type == NODE_MAP ? '}' : ']');
}

/* Packed entries are many, so each gets one line however it was written. */
static bool is_block(const Yaml *node)
{
    return node->count > 0 && !node->flow;
}

static void start_line(GString *out, unsigned indent)
{
    g_string_append_c(out, '\n');
    for (; indent > 0; indent--)
        g_string_append_c(out, ' ');
}

static void append_node(GString *out, const Yaml *node, unsigned indent)
{
    if (!is_block(node)) {
        append_inline(out, node, false);
        return;
    }
    YAML_EACH (child, node) {
        unsigned inner = node->type == NODE_MAP && child->type == NODE_LIST ? indent : indent + 2;

        if (child != node->children)
            start_line(out, indent);
        if (node->type == NODE_MAP)
            append_scalar(out, child->key, false, false);
        g_string_append_c(out, node->type == NODE_MAP ? ':' : '-');
        if (node->type == NODE_MAP && is_block(child))
            start_line(out, inner);
        else
            g_string_append_c(out, ' ');
        append_node(out, child, inner);
    }
}

void yaml_append_text(GString *out, const Yaml *node, bool on_one_line)
{
    if (on_one_line) {
        append_inline(out, node, false);
        return;
    }
    append_node(out, node, 0);
    g_string_append_c(out, '\n');
}
