#include "compare/distributions.h"

const char *const distribution_names[DISTRIBUTIONS] = {"wait", "slowdown"};

static json_t *of_histogram(const Histogram *histogram)
{
    json_t *percentiles = json_array();

    for (unsigned percent = 1; histogram->count > 0 && percent <= PERCENTILES; percent++)
        json_array_append_new(percentiles, json_integer(histogram_percentile(histogram, percent)));
    return json_pack("{sI so}", "count", (json_int_t)histogram->count, "percentiles", percentiles);
}

json_t *distributions_of(const Measures *measures)
{
    const Histogram *spans = measures->cluster.tally.spans;

    return json_pack("{so so}", distribution_names[0], of_histogram(&spans[SPAN_WAIT]), distribution_names[1],
                     of_histogram(&spans[SPAN_SLOWDOWN]));
}

/* Each percentile stands for a hundredth of its run, so a run weighs as much as it has tasks or jobs. */
void distributions_add(Distributions *pooled, const json_t *result)
{
    for (int which = 0; which < DISTRIBUTIONS; which++) {
        const json_t *one = json_object_get(json_object_get(result, "distributions"), distribution_names[which]);
        const json_t *values = json_object_get(one, "percentiles");
        uint64_t weight = (uint64_t)json_integer_value(json_object_get(one, "count"));

        for (size_t i = 0; i < json_array_size(values); i++)
            histogram_add(&pooled->of[which], json_integer_value(json_array_get(values, i)), weight);
    }
}

Percentiles distributions_take_percentiles(Distributions *pooled)
{
    Percentiles percentiles;

    for (int which = 0; which < DISTRIBUTIONS; which++) {
        percentiles.has_any[which] = pooled->of[which].count > 0;
        for (unsigned percent = 1; percent <= PERCENTILES; percent++)
            percentiles.of[which][percent - 1] = histogram_percentile(&pooled->of[which], percent);
        histogram_clear(&pooled->of[which]);
    }
    return percentiles;
}
