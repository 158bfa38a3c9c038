#include "tune/ladder.h"

#include "base/error.h"
#include "base/portable_math.h"
#include "trace/scalars.h"

#include <math.h>

/* A range is logarithmic if its ends are so many times apart, or if it is of durations from 0. */
#define WIDE_RATIO 10
#define FINEST_PART 0.001 /* of HIGH: the first rung of a logarithmic range from 0 */
#define LEAST_STEPS 30    /* of a linear range */
#define MB_PER_GB 1024

typedef struct {
    ValueKind kind;
    double low, high;
} Span;

static bool is_logarithmic(Span span)
{
    return span.low > 0 ? span.high >= WIDE_RATIO * span.low : span.low == 0 && span.kind == VALUE_DURATION;
}

static double power_of_ten_below(double value)
{
    double power = 1e-9;

    while (power * 10 <= value * (1 + 1e-9))
        power *= 10;
    return power;
}

/* That in which people would give @value. */
static double unit_of(ValueKind kind, double value)
{
    if (kind == VALUE_DURATION)
        return value >= 10 * 3600 ? 3600 : value >= 10 * 60 ? 60 : 1;
    return kind == VALUE_SIZE && value >= MB_PER_GB ? MB_PER_GB : 1;
}

static double next_value(Span span, double value, bool is_count)
{
    double unit = unit_of(span.kind, value);
    double size = (value == 0 && is_logarithmic(span) ? span.high * FINEST_PART : fabs(value)) / unit;
    double step = power_of_ten_below(!is_logarithmic(span) ? (span.high - span.low) / unit / LEAST_STEPS
                                     : value == 0          ? size
                                                           : size / 10);

    /* One more agent, cpu or gigabyte is worth finding, up to three digits. */
    if (span.kind == VALUE_NUMBER || (span.kind == VALUE_SIZE && unit > 1))
        step = fmin(step, fmax(1, power_of_ten_below(size / 100)));
    if ((is_count && span.kind == VALUE_NUMBER) || (span.kind == VALUE_SIZE && unit == 1))
        step = fmax(round(step), 1);

    double next = round((floor(value / unit / step + 1e-6) + 1) * step * unit * 1e9) / 1e9;
    return span.kind == VALUE_SIZE && value < MB_PER_GB ? fmin(next, MB_PER_GB) : next;
}

static char *dup_text(ValueKind kind, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    double unit = unit_of(kind, value);

    if (kind == VALUE_DURATION && (value < 1 || value == floor(value)))
        return g_strdup(time_written(time_round(value * 1e9)).text);
    if (kind == VALUE_DURATION)
        return g_strconcat(time_exact(time_round(value * 1e9)).text, "s", NULL);
    g_ascii_formatd(digits, sizeof digits, "%.14g", value / unit);
    return g_strconcat(digits, kind == VALUE_NUMBER ? "" : unit > 1 ? "GB" : "MB", NULL);
}

static void add_rung(Ladder *ladder, char *text, double number)
{
    *vec_add(ladder->rungs) = (Rung){text, number, 0};
}

/* LOW and HIGH, or one text that is both. */
static GStrv dup_ends(const char *text)
{
    GStrv ends = g_strsplit(text, "..", 2);

    for (char **end = ends; *end; end++)
        g_strstrip(*end);
    return ends;
}

static bool is_range(const char *text)
{
    return strstr(text, "..") && !strchr("'\"[{", *text);
}

static bool read_span(const char *text, Span *span)
{
    g_auto(GStrv) ends = dup_ends(text);

    return value_read(ends[0], span->kind, &span->low) && value_read(ends[ends[1] != NULL], span->kind, &span->high);
}

/* VALUE_KINDS if they are not all of one. */
static ValueKind find_kind(const Parameter *parameter)
{
    Span span = {0};

    for (; span.kind < VALUE_KINDS; span.kind++) {
        uint32_t read = 0;

        while (read < parameter->count && read_span(parameter->values[read], &span))
            read++;
        if (read == parameter->count)
            break;
    }
    return span.kind;
}

static bool add_values(Ladder *ladder, const char *text, ValueKind kind, bool is_count, GError **error)
{
    g_auto(GStrv) ends = dup_ends(text);
    Span span = {.kind = kind};

    read_span(text, &span);
    if (ends[1] && isinf(span.high))
        return fail_input(error, "a range must end; write one like 1s..10m,forever");
    if (span.low > span.high)
        return fail_input(error, "write the lower end first, and add --most for the most that passes");
    if (ends[1] && kind == VALUE_DURATION && span.low < 0)
        return fail_input(error, "a range of durations cannot begin below 0s");
    add_rung(ladder, g_strdup(ends[0]), span.low);
    for (double value = span.low; ends[1];) {
        double next = next_value(span, value, is_count);

        if (next <= value || next >= span.high)
            break;
        add_rung(ladder, dup_text(kind, next), next);
        value = next;
    }
    if (span.high > span.low)
        add_rung(ladder, g_strdup(ends[1]), span.high);
    return true;
}

static int compare_rungs(const void *a, const void *b)
{
    const Rung *left = a;
    const Rung *right = b;

    return left->number != right->number ? COMPARE(left->number, right->number) : strcmp(left->text, right->text);
}

static void sort_rungs(Ladder *ladder)
{
    uint32_t kept = 0;

    vec_sort(ladder->rungs, compare_rungs);
    VEC_EACH (rung, ladder->rungs)
        if (kept > 0 && rung->number == ladder->rungs.at[kept - 1].number)
            g_free(rung->text);
        else
            ladder->rungs.at[kept++] = *rung;
    ladder->rungs.count = kept;
}

/* Listed values are evenly spaced. On a logarithmic scale 0 comes a little before the rest, and on any, forever after.
 */
static void place_rungs(Ladder *ladder, ValueKind kind)
{
    Rung *rungs = ladder->rungs.at;
    uint32_t last = ladder->rungs.count - 1;
    uint32_t last_finite = last - (last > 0 && isinf(rungs[last].number));
    bool is_log = is_logarithmic((Span){kind, rungs[0].number, rungs[last_finite].number});

    for (uint32_t i = 0; i <= last; i++)
        if (!ladder->has_range || last_finite == 0)
            rungs[i].position = i;
        else if (i > last_finite)
            rungs[i].position = rungs[i - 1].position + (rungs[i - 1].position - rungs[0].position) / 8;
        else
            rungs[i].position =
                is_log ? portable_log(rungs[i].number > 0 ? rungs[i].number : rungs[1].number / 2) : rungs[i].number;

    double first = rungs[0].position;
    double width = last > 0 ? rungs[last].position - first : 1;
    VEC_EACH (rung, ladder->rungs)
        rung->position = (rung->position - first) / width;
}

bool ladder_init(Ladder *ladder, const Parameter *parameter, bool is_count, GError **error)
{
    ValueKind kind = find_kind(parameter);

    *ladder = (Ladder){.is_ordered = kind != VALUE_KINDS};
    for (char **text = parameter->values; *text; text++) {
        ladder->has_range |= is_range(*text);
        if (!ladder->is_ordered && !ladder->has_range) {
            add_rung(ladder, g_strdup(*text), 0);
        } else if (ladder->is_ordered ? !add_values(ladder, *text, kind, is_count, error)
                                      : !fail_input(error, "with a range, all values must be numbers, durations or "
                                                           "sizes, as in 5..400, 100ms..10s or 512MB..8GB")) {
            g_prefix_error(error, "--vary %s=%s: ", parameter->path, *text);
            return false;
        }
    }
    if (ladder->is_ordered)
        sort_rungs(ladder);
    place_rungs(ladder, kind);
    return true;
}

void ladder_clear(Ladder *ladder)
{
    VEC_EACH (rung, ladder->rungs)
        g_free(rung->text);
    vec_free(ladder->rungs);
}

void ladder_reverse(Ladder *ladder)
{
    Rung *rungs = ladder->rungs.at;
    double end = vec_last(ladder->rungs).position;

    for (uint32_t i = 0, j = ladder->rungs.count - 1; i < j; i++, j--) {
        Rung first = rungs[i];

        rungs[i] = rungs[j];
        rungs[j] = first;
    }
    VEC_EACH (rung, ladder->rungs)
        rung->position = end - rung->position;
}

uint32_t ladder_find_rung(const Ladder *ladder, double position, uint32_t first, uint32_t last)
{
    const Rung *rungs = ladder->rungs.at;

    g_assert(first <= last && last < ladder->rungs.count);
    while (first < last && rungs[first + 1].position - position < position - rungs[first].position)
        first++;
    return first;
}
