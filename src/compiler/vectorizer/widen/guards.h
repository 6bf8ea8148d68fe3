/* Uses the tests by which GPU code switches work-items off. Each function takes the shapes of a
 * region, changes that region and so makes the shapes stale, and returns false if it did nothing.
 */
#ifndef CLEAT_COMPILER_VECTORIZER_WIDEN_GUARDS_H
#define CLEAT_COMPILER_VECTORIZER_WIDEN_GUARDS_H

#include "compiler/vectorizer/analysis/shape.h"
#include "compiler/vectorizer/plan/item.h"

/* For a region that starts with tests like `if (x >= width) return`: makes it set ITEM_SIGNAL and
 * do nothing, unless every lane passes. The rest then needs no mask. */
bool assume_bounds_tests(const Shapes *shapes);

/* For a region whose work is all under `if (local_id < n)`: makes the first work-item that fails
 * the test set ITEM_SIGNAL, since the ones after it would fail too. In `shapes`, whatever differs
 * between packets must be per_packet. `extent` is the group's size along `axis`, or 0. */
bool signal_when_exhausted(const Shapes *shapes, unsigned axis, unsigned extent);

/* The same for the bounds tests at the start of a flat kernel, whose ids must be small. Here
 * per_packet means different along a row. */
bool signal_past_bounds(const Shapes *shapes, unsigned axis);

#endif
