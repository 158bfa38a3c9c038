/* The writers of JSON and YAML, against the parsers that read what they write. */
#include "base/json_writer.h"
#include "yaml/writer.h"

#include <math.h>

static char *dup_sample(JsonLayout layout)
{
    GString *out = g_string_new(NULL);
    JsonWriter object = json_start_object(out, layout);
    JsonWriter list = json_begin_array(&object, "a");

    json_put_fixed(&list, NULL, -1500, 3);
    json_put_text(&list, NULL, NULL);
    json_end(&list);
    list = json_begin_array(&object, "b");
    json_end(&list);
    json_put_flag(&object, "c", true);
    json_end_line(&object);
    return g_string_free(out, FALSE);
}

static void test_json_has_three_layouts(void)
{
    g_autofree char *tight = dup_sample(JSON_TIGHT);
    g_autofree char *spaced = dup_sample(JSON_SPACED);
    g_autofree char *indented = dup_sample(JSON_INDENTED);

    g_assert_cmpstr(tight, ==, "{\"a\":[-1.5,null],\"b\":[],\"c\":true}\n");
    g_assert_cmpstr(spaced, ==, "{\"a\": [-1.5, null], \"b\": [], \"c\": true}\n");
    g_assert_cmpstr(indented, ==, "{\n  \"a\": [\n    -1.5,\n    null\n  ],\n  \"b\": [],\n  \"c\": true\n}\n");
}

static void assert_json_reads_back(const char *text, const char *expected)
{
    g_autoptr(GString) out = g_string_new(NULL);
    JsonWriter object = json_start_object(out, JSON_TIGHT);

    json_put_text(&object, text, text);
    json_end(&object);

    json_auto_t *read = json_loads(out->str, 0, NULL);
    g_assert_cmpstr(json_string_value(json_object_get(read, expected)), ==, expected);
}

static void test_json_text_reads_back_with_any_byte_anywhere(void)
{
    for (size_t place = 0; place < 20; place++)
        for (unsigned byte = 1; byte < 256; byte++) {
            char text[] = "abcdefghijklmnopqrst";

            text[place] = (char)byte;

            g_autofree char *valid = g_utf8_make_valid(text, -1);
            assert_json_reads_back(text, valid);
        }
    assert_json_reads_back("", "");
    assert_json_reads_back("é \U0001F600", "é \U0001F600");
}

static void test_json_tree_is_written_as_jansson_writes_it(void)
{
    json_auto_t *tree =
        json_loads("{\"r\": [1.0, 0.1, -1e-7, 1e15, 1e100, 123456789.123456789, 1e-300], \"i\": "
                   "[0, -9223372036854775808], \"o\": {\"e\": {}, \"n\": null, \"t\": \"a\\nb\", \"f\": false}}",
                   0, NULL);
    char *expected = json_dumps(tree, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    g_autoptr(GString) out = g_string_new(NULL);

    json_append_tree(out, tree, JSON_INDENTED);
    g_assert_cmpstr(out->str, ==, expected);
    free(expected);
}

static void test_json_has_null_for_what_is_not_finite(void)
{
    g_autoptr(GString) out = g_string_new(NULL);
    JsonWriter object = json_start_object(out, JSON_TIGHT);

    json_put_real(&object, "a", NAN);
    json_put_real(&object, "b", -INFINITY);
    json_end(&object);
    g_assert_cmpstr(out->str, ==, "{\"a\":null,\"b\":null}");
}

static void test_yaml_nests_blocks_and_flow(void)
{
    g_autoptr(GString) out = g_string_new(NULL);
    YamlWriter root = yaml_start_document(out);

    yaml_put_heading(&root, "top");

    YamlWriter list = yaml_begin_list(&root, "a", YAML_BLOCK);
    YamlWriter item = yaml_begin_map(&list, NULL, YAML_BLOCK);
    yaml_put_fixed(&item, "b", 1500, 3);
    yaml_put_comment(&item, "why");

    YamlWriter flow = yaml_begin_map(&item, "c", YAML_FLOW);
    yaml_put_quoted(&flow, "d", "word");

    YamlWriter inner = yaml_begin_list(&flow, "e", YAML_BLOCK);
    yaml_put_written(&inner, NULL, "1s");
    yaml_end(&inner);
    yaml_end(&flow);
    yaml_end(&item);
    yaml_end(&list);
    list = yaml_begin_list(&root, "f", YAML_BLOCK);
    yaml_end(&list);
    yaml_end(&root);
    g_assert_cmpstr(out->str, ==, "# top\na:\n  - b: 1.5  # why\n    c: {d: \"word\", e: [1s]}\nf: []\n");
}

static void test_yaml_quotes_all_but_words(void)
{
    static const struct {
        const char *text;
        bool is_quoted;
    } cases[] = {
        {"word", false}, {"two words", false}, {"nothing", false}, {"a-b/c.d", false}, {"", true},     {"null", true},
        {"No", true},    {"y", true},          {"ON", true},       {"False", true},    {"true", true}, {"12", true},
        {"*", true},     {"-a", true},         {"a: b", true},     {"a, b", true},     {"a #b", true}, {"a ", true},
        {"a\nb", true},  {"a\"\\", false},     {"a\u2028", true},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) out = g_string_new(NULL);
        YamlWriter root = yaml_start_document(out);

        yaml_put_text(&root, cases[i].text, cases[i].text);
        yaml_end(&root);
        g_assert_cmpint(*out->str == '"', ==, cases[i].is_quoted);

        g_autoptr(Document) read = document_parse("text", out->str, out->len, NULL);
        g_assert_nonnull(read);
        g_assert_cmpstr(read->root.children->key, ==, cases[i].text);
        g_assert_cmpstr(read->root.children->text, ==, cases[i].text);
        g_assert_cmpint(read->root.children->quoted, ==, cases[i].is_quoted);
    }
}

static void test_yaml_tree_keeps_its_styles(void)
{
    static const char text[] = "a:\n- b: \"1\"\n  c: {0h: [x, null]}\n- - d\n  - {}\ne:\n  f: g\n";
    g_autoptr(Document) read = document_parse("text", text, strlen(text), NULL);
    g_autoptr(GString) out = g_string_new(NULL);

    yaml_append_text(out, &read->root, false);
    g_assert_cmpstr(out->str, ==, text);
    yaml_append_text(g_string_truncate(out, 0), &read->root, true);
    g_assert_cmpstr(out->str, ==, "{a: [{b: \"1\", c: {0h: [x, null]}}, [d, {}]], e: {f: g}}");
}

void add_writers_tests(void)
{
    g_test_add_func("/writers/json-has-three-layouts", test_json_has_three_layouts);
    g_test_add_func("/writers/json-text-reads-back", test_json_text_reads_back_with_any_byte_anywhere);
    g_test_add_func("/writers/json-tree-is-as-jansson-writes-it", test_json_tree_is_written_as_jansson_writes_it);
    g_test_add_func("/writers/json-has-null-for-what-is-not-finite", test_json_has_null_for_what_is_not_finite);
    g_test_add_func("/writers/yaml-nests-blocks-and-flow", test_yaml_nests_blocks_and_flow);
    g_test_add_func("/writers/yaml-quotes-all-but-words", test_yaml_quotes_all_but_words);
    g_test_add_func("/writers/yaml-tree-keeps-its-styles", test_yaml_tree_keeps_its_styles);
}
