#ifndef CT_TILES_H
#define CT_TILES_H

#include "train.h"

/* Fills in the fields of a batch that concern CBOW's tiles, once it has its sentences. */
void ct_plan_tiles(const ct_sampling *, float rate, ct_batch *);

/* Likewise for documents: how many predictions a tag takes part in at once. */
void ct_plan_documents(const ct_sampling *, float rate, ct_batch *);

#endif
