/* One decision of the model. It is made at once, from the tasks that wait then, and its answers leave when its think
 * time is over. */
#pragma once

#include "cluster/model/records.h"

/* Answers or holds each open offer of @batch. With an empty one, it tries new work on the offers that it holds. */
void decision_make(Model *model, OfferBatch *batch);

/* Only holds them, so that one decision sees the offers of all the batches that have piled up. */
void decision_put_off(Model *model, OfferBatch *batch);
