#include "figures/page.h"

#include "report/folder.h"

static const char style[] =
    "body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 1100px; margin: 2em auto;"
    " padding: 0 1em; overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.1em; color: #555; margin: 0 }\n"
    ".finding { font-size: 1.4em; line-height: 1.35; border-left: 5px solid #0072B2; padding-left: .7em; margin: .7em "
    "0 }\n"
    ".finding p { margin: .3em 0 }\n"
    ".finding p + p { font-size: .8em }\n"
    ".aside, figcaption { color: #555; font-size: .9em }\n"
    ".table { overflow: auto; max-height: 30em }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: .9em; white-space: nowrap }\n"
    "th, td { text-align: right; padding: .25em .8em; border-bottom: 1px solid #ddd }\n"
    "th:first-child, td:first-child { text-align: left; padding-left: 0 }\n"
    "figure { margin: 2.5em 0; break-inside: avoid }\n"
    "img { width: 100% }\n";

static void append_text(GString *page, const char *before, const char *text, const char *after)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *escaped = g_markup_escape_text(valid, -1);

    g_string_append_printf(page, "%s%s%s", before, escaped, after);
}

static void append_paragraphs(GString *page, const char *class, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    g_string_append_printf(page, "<div class=\"%s\">\n", class);
    for (char **line = lines; *line; line++)
        if (**line)
            append_text(page, "<p>", *line, "</p>\n");
    g_string_append(page, "</div>\n");
}

static void append_table(GString *page, const GPtrArray *rows)
{
    g_string_append(page, "<div class=\"table\"><table>\n");
    for (guint i = 0; i < rows->len; i++) {
        const GPtrArray *row = rows->pdata[i];

        g_string_append(page, "<tr>");
        for (guint j = 0; j < row->len; j++)
            append_text(page, i ? "<td>" : "<th>", row->pdata[j], i ? "</td>" : "</th>");
        g_string_append(page, "</tr>\n");
    }
    g_string_append(page, "</table></div>\n");
}

/* As an image, so that the figures' ids cannot clash and nothing in one can act on the page. */
static void append_figure(GString *page, const char *folder, const Figure *figure)
{
    g_autofree char *path = g_strdup_printf("%s/%s.svg", folder, figure->name);
    g_autofree char *svg = NULL;
    size_t length;

    if (!g_file_get_contents(path, &svg, &length, NULL))
        return;

    g_autofree char *encoded = g_base64_encode((const guchar *)svg, length);
    g_string_append_printf(page, "<figure id=\"%s\">", figure->name);
    append_text(page, "<img alt=\"", figure->heading, ". ");
    append_text(page, "", figure->note->str, "\" src=\"data:image/svg+xml;base64,");
    g_string_append_printf(page, "%s\">\n<figcaption>%s.svg, from %s.gp and %s.dat</figcaption></figure>\n", encoded,
                           figure->name, figure->name, figure->name);
}

bool page_write(const char *folder, const Album *album, GError **error)
{
    g_autoptr(GString) page =
        g_string_new("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");

    append_text(page, "<title>", album->title, " - offersim</title>\n");
    g_string_append_printf(page, "<style>\n%s</style>\n</head>\n<body>\n", style);
    append_text(page, "<h1>", album->title, "</h1>\n");
    append_paragraphs(page, "finding", album->finding);
    append_paragraphs(page, "aside", album->subtitle);
    append_table(page, album->table);
    append_paragraphs(page, "aside", album->remarks->str);
    append_paragraphs(page, "aside", album->omissions->str);
    for (guint i = 0; i < album->figures->len; i++)
        append_figure(page, folder, album->figures->pdata[i]);
    return folder_write(folder, PAGE_FILE, g_string_append(page, "</body>\n</html>\n")->str, error);
}
