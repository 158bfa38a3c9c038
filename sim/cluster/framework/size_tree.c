#include "cluster/framework/size_tree.h"

#include "cluster/framework/threshold.h"
#include "rules/rank.h"

static uint64_t class_of(const JobSpec *spec)
{
    return constraints_hash(spec->constraints) + (spec->role ? spec->role->hash : 0);
}

/* By the highest bit in which the amounts differ, as floating-point numbers. That puts sizes in Z-order, in which
 * neighbours are close in every name, whatever its unit. NARROW_NAMES if they are equal. */
static size_t name_that_differs_most(const Amount *a, const Amount *b)
{
    size_t found = NARROW_NAMES;
    uint64_t most = 0;

    for (size_t name = 0; name < NARROW_NAMES; name++) {
        uint64_t bits = rank_key_of_share((double)a[name]) ^ rank_key_of_share((double)b[name]);

        if (bits > most && (bits ^ most) > most) {
            found = name;
            most = bits;
        }
    }
    return found;
}

static Amount last_amount_of(const Resources *demand)
{
    return resources_amount(demand, names_last(demand->names));
}

/* 0 if @a comes before @b, and else 1. Queues that lie together are then alike in all but small amounts. */
static int side_of(const JobQueue *a, const JobQueue *b)
{
    if (a->spec != b->spec && class_of(a->spec) != class_of(b->spec))
        return class_of(a->spec) > class_of(b->spec);
    if (a->demand->names != b->demand->names)
        return a->demand->names > b->demand->names;
    if (!a->shape.disk != !b->shape.disk)
        return a->shape.disk != NULL;
    if (a->shape.launches != b->shape.launches)
        return a->shape.launches > b->shape.launches;
    if (a->shape.tasks != b->shape.tasks)
        return a->shape.tasks > b->shape.tasks;
    if (G_UNLIKELY(resources_are_wide(a->demand)) && last_amount_of(a->demand) != last_amount_of(b->demand))
        return last_amount_of(a->demand) > last_amount_of(b->demand);

    size_t name = name_that_differs_most(a->demand->amounts, b->demand->amounts);
    return name < NARROW_NAMES ? a->demand->amounts[name] > b->demand->amounts[name] : a->rank > b->rank;
}

static bool goes_above(const JobQueue *a, const JobQueue *b)
{
    return hash_mix(a->rank) > hash_mix(b->rank);
}

static JobQueue *summarize(JobQueue *queue)
{
    SizeNode *node = &queue->node;

    threshold_of_queue(&node->least, queue);
    node->least_rank = node->most_rank = queue->rank;
    for (size_t side = 0; side < 2; side++) {
        if (!node->children[side])
            continue;

        const SizeNode *child = &node->children[side]->node;
        node->least_rank = MIN(node->least_rank, child->least_rank);
        node->most_rank = MAX(node->most_rank, child->most_rank);
        threshold_lower(&node->least, &child->least);
    }
    return queue;
}

JobQueue *size_tree_add(JobQueue *root, JobQueue *queue)
{
    if (!root) {
        queue->node.children[0] = queue->node.children[1] = NULL;
        return summarize(queue);
    }

    int side = side_of(queue, root);
    JobQueue *child = root->node.children[side] = size_tree_add(root->node.children[side], queue);
    if (!goes_above(child, root))
        return summarize(root);
    root->node.children[side] = child->node.children[!side];
    child->node.children[!side] = summarize(root);
    return summarize(child);
}

/* All of @low come before all of @high. */
static JobQueue *join(JobQueue *low, JobQueue *high)
{
    if (!low || !high)
        return low ? low : high;
    if (goes_above(low, high)) {
        low->node.children[1] = join(low->node.children[1], high);
        return summarize(low);
    }
    high->node.children[0] = join(low, high->node.children[0]);
    return summarize(high);
}

JobQueue *size_tree_remove(JobQueue *root, const JobQueue *queue)
{
    if (root == queue)
        return join(root->node.children[0], root->node.children[1]);

    JobQueue **child = &root->node.children[side_of(queue, root)];
    *child = size_tree_remove(*child, queue);
    return summarize(root);
}

static inline bool is_in_range(const SizeSearch *search, uint64_t least_rank, uint64_t most_rank)
{
    return most_rank >= search->from && (!search->found || least_rank < search->found->rank);
}

static inline bool may_meet(const Threshold *threshold, SizeSearch *search)
{
    search->questions++;
    return search->may_meet(threshold, search->data);
}

static bool may_meet_own(const JobQueue *queue, SizeSearch *search)
{
    Threshold threshold;

    threshold_of_queue(&threshold, queue);
    return may_meet(&threshold, search);
}

/* The side with the lower rank goes first, since what it gives may spare the other. */
void size_tree_search(const JobQueue *root, SizeSearch *search)
{
    if (!root || !is_in_range(search, root->node.least_rank, root->node.most_rank) ||
        !may_meet(&root->node.least, search))
        return;

    JobQueue *const *children = root->node.children;
    int first = children[0] && children[1] && children[1]->node.least_rank < children[0]->node.least_rank;
    size_tree_search(children[first], search);
    if (is_in_range(search, root->rank, root->rank) && may_meet_own(root, search))
        search->found = root;
    size_tree_search(children[!first], search);
}
