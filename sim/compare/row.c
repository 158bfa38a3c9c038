#include "compare/row.h"

enum { MOST_ROWS_TOLD = 12 };

const Parameter *rows_choose_parameter(const Plan *plan)
{
    VEC_EACH (parameter, plan->parameters)
        if (parameter->is_numeric && parameter->count > parameter->unranked + 1)
            return parameter;
    return plan->parameters.at;
}

static void find_edge(Row *row)
{
    const uint32_t *order = row->parameter->order;
    uint32_t turns = 0;
    uint32_t turn = 0;

    for (uint32_t i = row->parameter->unranked + 1; i < row->parameter->count; i++)
        if (row->passes[order[i]] != row->passes[order[i - 1]]) {
            turns++;
            turn = i;
        }
    if (!row->parameter->is_numeric || turns != 1)
        return;
    row->edge_is_least = row->passes[order[turn]];
    row->edge = order[row->edge_is_least ? turn : turn - 1];
    row->past_edge = order[row->edge_is_least ? turn - 1 : turn];
}

static void row_clear(void *row)
{
    g_free(((Row *)row)->passes);
}

GArray *rows_new(const Comparison *comparison, const Requirement *requirement, const Parameter *parameter)
{
    const Plan *plan = comparison->plan;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    uint32_t stride = 1;

    g_array_set_clear_func(rows, row_clear);
    if (plan->parameters.count == 0 || comparison->requirements.count == 0)
        return rows;
    for (const Parameter *later = parameter + 1; later < plan->parameters.at + plan->parameters.count; later++)
        stride *= later->count;
    for (uint32_t first = 0; first < plan->variants.count; first++) {
        if (plan->variants.at[first].values[parameter - plan->parameters.at] != parameter->values[0])
            continue;

        Row row = {parameter, first, stride, g_new0(bool, parameter->count), NO_ID, NO_ID, false};
        for (uint32_t value = 0; value < parameter->count; value++)
            row.passes[value] = comparison_meets(comparison, requirement, first + value * stride);
        find_edge(&row);
        g_array_append_val(rows, row);
    }
    return rows;
}

const char **row_dup_values(const Row *row, bool passing)
{
    const char **values = g_new0(const char *, row->parameter->count + 1);
    uint32_t count = 0;

    for (uint32_t i = 0; i < row->parameter->count; i++)
        if (row->passes[row->parameter->order[i]] == passing)
            values[count++] = row->parameter->values[row->parameter->order[i]];
    return values;
}

static void append_sentence(GString *out, const Row *row)
{
    g_autofree const char **passed = row_dup_values(row, true);
    g_autofree const char **failed = row_dup_values(row, false);
    g_autofree char *passes = g_strjoinv(", ", (char **)passed);
    g_autofree char *failures = g_strjoinv(", ", (char **)failed);
    const Parameter *parameter = row->parameter;

    if (!*passed || !*failed)
        g_string_append_printf(out, "%s %s at every value tried.\n", parameter->path, *passed ? "passes" : "fails");
    else if (row->edge == NO_ID)
        g_string_append_printf(out, "%s passes at %s, and fails at %s.\n", parameter->path, passes, failures);
    else if (row->edge_is_least)
        g_string_append_printf(out, "%s passes at %s: of the values tried, %s is the least that passes.\n",
                               parameter->path, passes, parameter->values[row->edge]);
    else
        g_string_append_printf(
            out, "%s passes at %s: of the values tried, %s is the most that passes, and it first fails at %s=%s.\n",
            parameter->path, passes, parameter->values[row->edge], parameter->path, parameter->values[row->past_edge]);
}

void rows_append_sentences(GString *out, const Comparison *comparison, const Requirement *requirement)
{
    const Plan *plan = comparison->plan;
    g_autoptr(GArray) rows = rows_new(comparison, requirement, rows_choose_parameter(plan));

    for (guint i = 0; i < MIN(rows->len, MOST_ROWS_TOLD); i++) {
        const Row *row = &g_array_index(rows, Row, i);
        g_autofree char *label = plan_dup_label(plan, &plan->variants.at[row->first], row->parameter);

        if (rows->len > 1)
            g_string_append_printf(out, "With %s, ", label);
        append_sentence(out, row);
    }
    if (rows->len > MOST_ROWS_TOLD)
        g_string_append_printf(out, "For the other %u of these, see passing_values in comparison.json.\n",
                               rows->len - MOST_ROWS_TOLD);
}
