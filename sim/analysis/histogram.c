#include "analysis/histogram.h"

static Bucket *octave_of(Histogram *histogram, unsigned octave)
{
    if (G_UNLIKELY(!histogram->octaves))
        histogram->octaves = g_new0(Bucket *, HISTOGRAM_OCTAVES);
    if (G_UNLIKELY(!histogram->octaves[octave]))
        histogram->octaves[octave] = g_new0(Bucket, HISTOGRAM_STEPS);
    return histogram->octaves[octave];
}

void histogram_add(Histogram *histogram, SimTime value, uint64_t times)
{
    /* Octave 0 holds the values below HISTOGRAM_STEPS, one a bucket. */
    unsigned octave = value < HISTOGRAM_STEPS ? 0 : 57 - (unsigned)__builtin_clzll((uint64_t)value);
    Bucket *bucket = &octave_of(histogram, octave)[(octave ? value >> (octave - 1) : value) % HISTOGRAM_STEPS];

    bucket->count += times;
    bucket->sum += (double)value * (double)times;
    histogram->count += times;
    histogram->sum += (__int128_t)value * times;
    histogram->max = times ? MAX(histogram->max, value) : histogram->max;
}

void histogram_merge(Histogram *into, const Histogram *from)
{
    for (unsigned octave = 0; from->octaves && octave < HISTOGRAM_OCTAVES; octave++)
        for (unsigned step = 0; from->octaves[octave] && step < HISTOGRAM_STEPS; step++) {
            Bucket *bucket = &octave_of(into, octave)[step];

            bucket->count += from->octaves[octave][step].count;
            bucket->sum += from->octaves[octave][step].sum;
        }
    into->count += from->count;
    into->sum += from->sum;
    into->max = MAX(into->max, from->max);
}

void histogram_clear(Histogram *histogram)
{
    for (unsigned octave = 0; histogram->octaves && octave < HISTOGRAM_OCTAVES; octave++)
        g_free(histogram->octaves[octave]);
    g_free(histogram->octaves);
    *histogram = (Histogram){0};
}

SimTime histogram_mean(const Histogram *histogram)
{
    return histogram->count ? (SimTime)((histogram->sum + histogram->count / 2) / histogram->count) : 0;
}

SimTime histogram_percentile(const Histogram *histogram, unsigned percent)
{
    uint64_t rank = MAX((histogram->count * percent + 99) / 100, 1);
    uint64_t seen = 0;

    for (unsigned octave = 0; rank < histogram->count && octave < HISTOGRAM_OCTAVES; octave++)
        for (unsigned step = 0; histogram->octaves[octave] && step < HISTOGRAM_STEPS; step++) {
            const Bucket *bucket = &histogram->octaves[octave][step];

            /* The bucket's mean is exact where its values are all alike, as they often are. */
            if ((seen += bucket->count) >= rank)
                return MIN(time_round(bucket->sum / (double)bucket->count), histogram->max);
        }
    return histogram->max;
}
