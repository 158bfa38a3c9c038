/* Each static function that returns a bool adds probes to the round, and tells whether the round has any. So a chain of
 * them, joined by ||, is a list of things to do, and a round is the first of them that is not done yet. */
#include "tune/search.h"

#include "base/ids.h"

#include <math.h>

enum {
    SCAN_RUNGS = 9,       /* along a line, before anything is assumed about it */
    SMALL_GRID = 32,      /* up to so many points are all tried */
    SPREAD_POINTS = 8,    /* for each dimension, in the first round */
    MOST_CORNERED = 4,    /* up to so many dimensions, the first round has every corner */
    EXPLORED_POINTS = 80, /* for each dimension; past that, only edges are closed in on */
    RAGGED_RUNGS = 3,     /* so many below the answer are tried, since chance makes an edge ragged */
    SCREENING_SEEDS = 3,
    LEAST_SCREENED = 3,
    FINALISTS = 4,
};

#define RESOLUTION (1.0 / 40) /* of a ladder: a narrower gap is split only if it holds an edge */
#define FLAT_PART 0.01

/* The points that differ from @centre in one dimension alone. */
typedef struct {
    Search *search;
    const Point *centre;
    uint32_t dimension;
    const Ladder *ladder;
    Points points; /* those from earlier rounds, by rung; @centre is among them */
    uint32_t own;  /* the index of @centre */
} SearchLine;

Search *search_new(const Ladder *ladders, uint32_t dimensions, uint32_t main_seeds, bool has_goal)
{
    Search *search = g_new(Search, 1);

    g_assert(dimensions > 0 && main_seeds > 0);
    *search = (Search){.ladders = ladders, .dimensions = dimensions, .main_seeds = main_seeds, .has_goal = has_goal};
    *vec_add(search->hardest) = 0;
    *vec_add(search->witnesses) = 0;
    return search;
}

void search_free(Search *search)
{
    VEC_EACH (point, search->points)
        point_free(*point);
    vec_free(search->points);
    vec_free(search->round);
    vec_free(search->hardest);
    vec_free(search->witnesses);
    g_free(search);
}

static bool has_probes(const Search *search)
{
    return search->round.count > 0;
}

static bool run_seed(Search *search, const Point *point, uint32_t seed)
{
    VEC_EACH (probe, search->round)
        if (probe->point == point && probe->seed == seed)
            return true;
    if (!point->outcomes[seed].is_known)
        *vec_add(search->round) = (Probe){search->points.at[point->number], seed};
    return has_probes(search);
}

static bool run_hardest(Search *search, const Point *point)
{
    VEC_EACH (seed, search->hardest)
        run_seed(search, point, *seed);
    return has_probes(search);
}

static bool run_witnesses(Search *search, const Point *point)
{
    VEC_EACH (seed, search->witnesses)
        run_seed(search, point, *seed);
    return has_probes(search);
}

static bool run_first_seeds(Search *search, const Point *point, uint32_t count)
{
    for (uint32_t seed = 0; seed < count; seed++)
        run_seed(search, point, seed);
    return has_probes(search);
}

static bool test_as_best(Search *search, const Point *point, uint32_t seeds)
{
    if (run_witnesses(search, point) || run_first_seeds(search, point, seeds))
        search->tested = point;
    return has_probes(search);
}

/* Nothing is added for a point that is there already. */
static bool try_point(Search *search, const uint32_t *rungs)
{
    VEC_EACH (point, search->points)
        if (memcmp((*point)->rungs, rungs, search->dimensions * sizeof *rungs) == 0)
            return has_probes(search);

    Point *point = point_new(search->points.count, rungs, search->dimensions, search->main_seeds);
    *vec_add(search->points) = point;
    /* Goals are set against each other on the first seed. */
    if (search->has_goal)
        run_seed(search, point, 0);
    /* If it passes the least hard of them, the others cannot rule it out. */
    return run_seed(search, point, vec_last(search->hardest));
}

static bool may_explore(const Search *search)
{
    return search->points.count < EXPLORED_POINTS * search->dimensions;
}

/* The first round */

static uint32_t last_rung(const Ladder *ladder)
{
    return ladder->rungs.count - 1;
}

/* The digits of @index in @base, mirrored about the point. */
static double radical_inverse(uint32_t index, uint32_t base)
{
    double value = 0;
    double weight = 1;

    for (; index > 0; index /= base) {
        weight /= base;
        value += weight * (index % base);
    }
    return value;
}

/* The corners, and Halton's sequence, which fills the space between them evenly. */
static void spread_points(Search *search, uint32_t *rungs)
{
    static const uint32_t primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29};
    bool has_corners = search->dimensions <= MOST_CORNERED;

    for (uint32_t corner = 0; corner < (has_corners ? 1U << search->dimensions : 2); corner++) {
        for (uint32_t i = 0; i < search->dimensions; i++)
            rungs[i] = (has_corners ? corner >> i & 1 : corner) * last_rung(&search->ladders[i]);
        try_point(search, rungs);
    }
    for (uint32_t index = 1; index < SPREAD_POINTS * search->dimensions; index++) {
        for (uint32_t i = 0; i < search->dimensions; i++)
            rungs[i] = ladder_find_rung(&search->ladders[i], radical_inverse(index, primes[i % G_N_ELEMENTS(primes)]),
                                        0, last_rung(&search->ladders[i]));
        try_point(search, rungs);
    }
}

static bool begin(Search *search)
{
    g_autofree uint32_t *rungs = g_new0(uint32_t, search->dimensions);
    double size = 1;

    for (uint32_t i = 0; i < search->dimensions; i++)
        size *= search->ladders[i].rungs.count;
    if (size > SMALL_GRID)
        spread_points(search, rungs);
    for (uint32_t number = 0; size <= SMALL_GRID && number < size; number++) {
        for (uint32_t i = 0, rest = number; i < search->dimensions; rest /= search->ladders[i++].rungs.count)
            rungs[i] = rest % search->ladders[i].rungs.count;
        try_point(search, rungs);
    }
    return true;
}

/* Lines */

static int compare_by_rungs(const void *a, const void *b)
{
    return point_compare_rungs(*(const Point *const *)a, *(const Point *const *)b);
}

static SearchLine line_through(Search *search, const Point *centre, uint32_t dimension)
{
    SearchLine line = {search, centre, dimension, &search->ladders[dimension], {0}, 0};

    VEC_EACH (point, search->points) {
        bool is_on_it = true;

        for (uint32_t i = 0; i < search->dimensions; i++)
            is_on_it &= i == dimension || (*point)->rungs[i] == centre->rungs[i];
        if (is_on_it)
            *vec_add(line.points) = *point;
        line.own += is_on_it && (*point)->rungs[dimension] < centre->rungs[dimension];
    }
    g_assert(line.own < line.points.count);
    vec_sort(line.points, compare_by_rungs);
    return line;
}

static void line_clear(SearchLine *line)
{
    vec_free(line->points);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SearchLine, line_clear)

static uint32_t rung_at(const SearchLine *line, uint32_t index)
{
    return line->points.at[index]->rungs[line->dimension];
}

static bool try_rung(const SearchLine *line, uint32_t rung)
{
    g_autofree uint32_t *rungs = g_memdup2(line->centre->rungs, line->search->dimensions * sizeof *rungs);

    rungs[line->dimension] = rung;
    return try_point(line->search, rungs);
}

static uint32_t scanned_rung(const Ladder *ladder, uint32_t index)
{
    return ladder_find_rung(ladder, index / (SCAN_RUNGS - 1.0), 0, last_rung(ladder));
}

/* Tries rungs below @end: all if they are few or have no order, and otherwise an even spread. */
static bool scan(const SearchLine *line, uint32_t end)
{
    const Ladder *ladder = line->ladder;
    bool takes_all = !ladder->is_ordered || ladder->rungs.count <= SCAN_RUNGS;

    for (uint32_t i = 0; i < (takes_all ? ladder->rungs.count : SCAN_RUNGS); i++) {
        uint32_t rung = takes_all ? i : scanned_rung(ladder, i);

        if (rung < end && may_explore(line->search))
            try_rung(line, rung);
    }
    return has_probes(line->search);
}

/* Cuts the gap above the point at @index into @parts, if it is wider than @resolution. */
static bool split_gap(const SearchLine *line, uint32_t index, uint32_t parts, double resolution)
{
    uint32_t low = rung_at(line, index);
    uint32_t high = rung_at(line, index + 1);
    double start = line->ladder->rungs.at[low].position;
    double width = line->ladder->rungs.at[high].position - start;

    for (uint32_t part = 1; part < parts && high - low > 1 && width > resolution; part++)
        try_rung(line, ladder_find_rung(line->ladder, start + width * part / parts, low + 1, high - 1));
    return has_probes(line->search);
}

/* Whether, on @seed, the excess rises from the point at @index in @direction to twice its own, and never falls below.
 */
static bool rises_from(const SearchLine *line, uint32_t index, int direction, uint32_t seed)
{
    double own = line->points.at[index]->outcomes[seed].excess;

    for (int64_t i = (int64_t)index + direction; i >= 0 && i < line->points.count; i += direction) {
        const Outcome *outcome = &line->points.at[i]->outcomes[seed];

        if (outcome->is_known && (outcome->excess < own || outcome->excess > 2 * own))
            return outcome->excess > own;
    }
    return false;
}

/* Seeds differ in how hard they are, so only runs on the same one are set against each other. */
static bool is_dip(const SearchLine *line, uint32_t index)
{
    const Point *point = line->points.at[index];

    for (uint32_t seed = 0; seed < point_seed_count(point); seed++)
        if (point->outcomes[seed].broken && rises_from(line, index, -1, seed) && rises_from(line, index, 1, seed))
            return true;
    return false;
}

/* Among the first @count points, values may pass between two that fail: if those fail for different reasons, as too few
 * agents and too many do, or if one is much nearer to passing than its neighbours. */
static bool seek_windows(const SearchLine *line, uint32_t count)
{
    for (uint32_t i = 0; i + 1 < count && may_explore(line->search); i++) {
        const Point *low = line->points.at[i];
        const Point *high = line->points.at[i + 1];

        if (!point_fails(low) || !point_fails(high))
            continue;
        if (!(point_broken(low) & point_broken(high)))
            split_gap(line, i, 3, 0);
        else if (is_dip(line, i) || is_dip(line, i + 1))
            split_gap(line, i, 2, RESOLUTION);
    }
    return has_probes(line->search);
}

static bool is_level_with_centre(const SearchLine *line, const Point *point)
{
    bool by_goal = !point_fails(line->centre);
    double own = by_goal ? line->centre->outcomes[0].goal : point_excess(line->centre);
    double other = by_goal ? point->outcomes[0].goal : point_excess(point);

    return point_fails(point) != by_goal && fabs(own - other) <= FLAT_PART * fabs(own);
}

/* Two points that are level may lie on either side of a valley, so it takes three. */
static bool is_flat_around(const SearchLine *line)
{
    if (line->points.count < 3)
        return false;

    Point *const *middle = &line->points.at[CLAMP(line->own, 1, line->points.count - 2)];
    return is_level_with_centre(line, middle[-1]) && is_level_with_centre(line, middle[0]) &&
           is_level_with_centre(line, middle[1]);
}

/* Whether @point would be better than the centre, but for the requirements. Then the best lies at their edge. */
static bool is_past_an_edge(const SearchLine *line, const Point *point)
{
    return !point_fails(line->centre) && point_fails(point) && point->outcomes[0].goal < line->centre->outcomes[0].goal;
}

/* Tries both sides of the centre, unless nothing changes there. */
static bool narrow_around(const SearchLine *line)
{
    uint32_t first = line->own - (line->own > 0);
    uint32_t last = MIN(line->own + 1, line->points.count - 1);
    bool is_flat = is_flat_around(line);

    for (uint32_t i = first; i < last; i++)
        if (is_past_an_edge(line, line->points.at[i + (i == line->own)]))
            split_gap(line, i, 2, 0);
        else if (!is_flat && may_explore(line->search))
            split_gap(line, i, 2, RESOLUTION);
    return has_probes(line->search);
}

/* Looks for a better point than @centre along each line through it, from the dimension @first on. A line is finished
 * before another is begun, since each move along it makes all the others new. */
static bool explore_around(Search *search, const Point *centre, uint32_t first)
{
    for (uint32_t dimension = first; dimension < search->dimensions; dimension++) {
        g_auto(SearchLine) line = line_through(search, centre, dimension);

        if (line.points.count >= MIN(SCAN_RUNGS, line.ladder->rungs.count) &&
            (seek_windows(&line, line.points.count) || narrow_around(&line)))
            return true;
    }
    for (uint32_t dimension = first; dimension < search->dimensions; dimension++) {
        g_auto(SearchLine) line = line_through(search, centre, dimension);

        if (scan(&line, NO_ID) || seek_windows(&line, line.points.count) || narrow_around(&line))
            return true;
    }
    return false;
}

/* Of the points that fail and whose first rung is @rung, or any if that is NO_ID. */
static const Point *find_closest(const Search *search, uint32_t rung)
{
    const Point *closest = NULL;

    VEC_EACH (point, search->points)
        if (point_fails(*point) && (rung == NO_ID || (*point)->rungs[0] == rung) &&
            (!closest || point_excess(*point) < point_excess(closest)))
            closest = *point;
    return closest;
}

/* Looks for a point that passes, with @rung first unless that is NO_ID. One may seem close only for its easy seeds. */
static bool seek_a_pass(Search *search, uint32_t rung)
{
    const Point *closest = find_closest(search, rung);

    return closest && (run_hardest(search, closest) || explore_around(search, closest, rung != NO_ID));
}

/* The least rungs */

/* All below @best on the line fail, or it would not be the best. */
static bool descend(Search *search, const Point *best, uint32_t dimension)
{
    g_auto(SearchLine) line = line_through(search, best, dimension);
    uint32_t rung = best->rungs[dimension];

    return rung > 0 && (scan(&line, rung) || seek_windows(&line, line.own) ||
                        (line.own > 0 ? split_gap(&line, line.own - 1, 3, 0) : try_rung(&line, 0)));
}

static bool descend_later_dimensions(Search *search, const Point *best)
{
    for (uint32_t dimension = 1; dimension < search->dimensions; dimension++)
        if (descend(search, best, dimension))
            return true;
    return false;
}

static bool look_past_the_edge(Search *search, const Point *best)
{
    g_auto(SearchLine) line = line_through(search, best, 0);

    for (uint32_t below = 1; below <= MIN(RAGGED_RUNGS, best->rungs[0]) && may_explore(search); below++)
        try_rung(&line, best->rungs[0] - below);
    return has_probes(search);
}

/* Looks for other values with which the first can be less. A pass tells nothing of how much room is left, so they are
 * first brought to their best well below the edge, where all fail. */
static bool vary_the_others(Search *search, const Point *best)
{
    uint32_t below = best->rungs[0] - 1;
    uint32_t far_below = 0;

    for (uint32_t i = 0; i < SCAN_RUNGS && scanned_rung(search->ladders, i) < below; i++)
        far_below = scanned_rung(search->ladders, i);
    if (seek_a_pass(search, far_below))
        return true;

    const Point *closest = find_closest(search, far_below);
    g_auto(SearchLine) line = line_through(search, closest ? closest : best, 0);
    return try_rung(&line, below) || seek_a_pass(search, below);
}

static bool seek_least(Search *search)
{
    const Point *best = NULL;

    VEC_EACH (point, search->points)
        if (!point_fails(*point) && (!best || point_compare_rungs(*point, best) < 0))
            best = *point;
    if (!best)
        return seek_a_pass(search, NO_ID);
    return run_hardest(search, best) || descend(search, best, 0) || test_as_best(search, best, search->main_seeds) ||
           look_past_the_edge(search, best) ||
           (search->dimensions > 1 && best->rungs[0] > 0 && vary_the_others(search, best)) ||
           descend_later_dimensions(search, best) || test_as_best(search, best, point_seed_count(best));
}

/* The best goal, by successive halving: the further ahead a point is, the more seeds it gets. */

static int compare_by_goal(const void *a, const void *b, void *seeds)
{
    return point_compare_goals(*(const Point *const *)a, *(const Point *const *)b, *(const uint32_t *)seeds);
}

/* Of Point: those that have the first @seeds and do not fail, best first. */
static GPtrArray *dup_ranking(const Search *search, uint32_t seeds)
{
    GPtrArray *ranking = g_ptr_array_new();

    VEC_EACH (point, search->points)
        if (!point_fails(*point) && point_depth(*point) >= seeds)
            g_ptr_array_add(ranking, *point);
    g_ptr_array_sort_with_data(ranking, compare_by_goal, &seeds);
    return ranking;
}

static bool promote(Search *search, const GPtrArray *ranking, uint32_t count, uint32_t seeds)
{
    count = MIN(count, ranking->len);
    for (uint32_t i = 0; i < count; i++)
        run_hardest(search, ranking->pdata[i]);
    if (has_probes(search))
        return true;
    for (uint32_t i = 0; i < count; i++)
        run_first_seeds(search, ranking->pdata[i], seeds);
    return has_probes(search);
}

static bool seek_best_goal(Search *search)
{
    uint32_t screening_seeds = MIN(SCREENING_SEEDS, search->main_seeds);
    g_autoptr(GPtrArray) tried = dup_ranking(search, 1);
    g_autoptr(GPtrArray) screened = dup_ranking(search, screening_seeds);
    g_autoptr(GPtrArray) finalists = dup_ranking(search, search->main_seeds);

    if (tried->len == 0)
        return seek_a_pass(search, NO_ID);
    /* Each ranking is read only once the step before has found nothing to do, and then it is not empty. */
    return promote(search, tried, MAX(tried->len / 3, LEAST_SCREENED), screening_seeds) ||
           explore_around(search, screened->pdata[0], 0) ||
           test_as_best(search, screened->pdata[0], search->main_seeds) ||
           promote(search, screened, FINALISTS, search->main_seeds) || explore_around(search, finalists->pdata[0], 0) ||
           test_as_best(search, finalists->pdata[0], point_seed_count(finalists->pdata[0]));
}

static bool is_among(const uint32_t *seeds, uint32_t count, uint32_t seed)
{
    for (uint32_t i = 0; i < count; i++)
        if (seeds[i] == seed)
            return true;
    return false;
}

static void learn_hardest(Search *search, const Point *failed)
{
    bool fails_main = point_count_failures(failed, 0, failed->main_seeds) > 0;
    uint32_t first = fails_main ? 0 : failed->main_seeds;
    uint32_t end = fails_main ? failed->main_seeds : point_seed_count(failed);

    search->hardest.count = 0;
    while (search->hardest.count < (fails_main ? 1 : point_allowed_failures(failed) + 1)) {
        uint32_t worst = NO_ID;

        for (uint32_t seed = first; seed < end; seed++)
            if (!is_among(search->hardest.at, search->hardest.count, seed) &&
                (worst == NO_ID || failed->outcomes[seed].excess > failed->outcomes[worst].excess))
                worst = seed;
        *vec_add(search->hardest) = worst;
    }
    for (uint32_t seed = first; seed < end; seed++)
        if (failed->outcomes[seed].broken && !is_among(search->witnesses.at, search->witnesses.count, seed))
            *vec_add(search->witnesses) = seed;
}

bool search_plan_round(Search *search)
{
    VEC_EACH (probe, search->round)
        g_assert(probe->point->outcomes[probe->seed].is_known);
    search->round.count = 0;
    if (search->tested && point_fails(search->tested))
        learn_hardest(search, search->tested);
    search->tested = NULL;
    if (search->points.count == 0)
        return begin(search);
    return search->has_goal ? seek_best_goal(search) : seek_least(search);
}

/* How many of the first seeds it has, down to the end of a stage. */
static uint32_t stage_of(const Point *point)
{
    uint32_t depth = point_depth(point);
    const uint32_t stages[] = {point_seed_count(point), point->main_seeds, SCREENING_SEEDS, 1};

    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        if (depth >= stages[i])
            return stages[i];
    return 0;
}

static bool goes_before(const Search *search, const Point *point, const Point *other)
{
    if (stage_of(point) != stage_of(other))
        return stage_of(point) > stage_of(other);
    return (search->has_goal ? point_compare_goals(point, other, MIN(stage_of(point), search->main_seeds))
                             : point_compare_rungs(point, other)) < 0;
}

const Point *search_get_best(const Search *search)
{
    const Point *best = NULL;

    VEC_EACH (point, search->points)
        if (!point_fails(*point) && point_count_known(*point, 0, point_seed_count(*point)) > 0 &&
            (!best || goes_before(search, *point, best)))
            best = *point;
    return best;
}

const Point *search_get_closest(const Search *search)
{
    return find_closest(search, NO_ID);
}
