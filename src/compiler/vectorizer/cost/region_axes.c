/* Lets a region's lanes lie along the group's other dimension. A kernel may fill a local tile with
 * one id running through memory, and empty it with the other. */
#include "compiler/vectorizer/analysis/packing.h"
#include "compiler/vectorizer/cost/choices.h"
#include "compiler/vectorizer/cost/cost.h"

static const double TURNED_SHARE = 0.7; /* of the cost, under which a region is turned */

static double cost_along(Planner *planner, const Region *region, unsigned axis)
{
    Layout *layout = &planner->plan.layout;
    lay_along(layout, axis);
    Shapes *shapes = analyze_packing(planner, region->scalar, 1, PACKETS_ALONG_LANES);
    double cost = estimate_cost(shapes, planner->request->unit).vector;
    shapes_free(shapes);
    return cost / share_of_lanes(layout, axis);
}

/* What a work-item keeps across barriers lies by packet and lane, which must then stay the same. */
bool turn_regions(Planner *planner)
{
    Plan *plan = &planner->plan;
    Layout *layout = &plan->layout;
    Layout before = *layout;
    unsigned usual = layout->axes[0];
    unsigned other = layout->axes[1];
    if (plan->regions.count < 2 || plan->packet_bytes != 0 || plan->fibers || layout->in_lockstep ||
        layout->arrangement != ARRANGE_ROWS || planner->cooperation.sync_count > 0 ||
        (layout->variant.flags & VARIANT_CHECKED) ||
        known_extent(layout, other) < layout->width / 2)
        return false;
    bool changed = false;
    FOR_EACH (region, &plan->regions) {
        if (region->keeps_bases || !uses_id(region->scalar, other) ||
            cost_along(planner, region, other) >= TURNED_SHARE * cost_along(planner, region, usual))
            continue;
        region->axis = other;
        changed = true;
    }
    *layout = before;
    return changed;
}
