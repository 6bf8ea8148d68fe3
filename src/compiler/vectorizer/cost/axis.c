/* Chooses the dimension along which a packet's lanes lie, by trying each against the cost model. */
#include "compiler/vectorizer/analysis/packing.h"
#include "compiler/vectorizer/cost/choices.h"
#include "compiler/vectorizer/cost/cost.h"

/* True if some access that is scattered along the lanes would be dense across them. */
static bool transposes(Planner *planner)
{
    Layout *layout = &planner->plan.layout;
    unsigned axis = layout->axes[0];
    Shapes *along = analyze_packing(planner, planner->item, 1, PACKETS_ALONG_LANES);
    lay_along(layout, layout->axes[1]);
    Shapes *across = analyze_packing(planner, planner->item, 1, PACKETS_ALONG_LANES);
    lay_along(layout, axis);
    bool found = false;
    FOR_BLOCKS (block, planner->item) {
        FOR_INSTRUCTIONS (access, block) {
            if (ir_opcode(access) == LLVMLoad || ir_opcode(access) == LLVMStore)
                found |= access_kind(along, access) == ACCESS_SCATTERED &&
                         access_kind(across, access) != ACCESS_SCATTERED &&
                         access_kind(across, access) != ACCESS_UNIFORM;
        }
    }
    shapes_free(along);
    shapes_free(across);
    return found;
}

/* Programs index their arrays by any dimension. Another than the first must gain clearly. */
bool choose_axis(Planner *planner)
{
    Layout *layout = &planner->plan.layout;
    unsigned candidates[3] = {layout->axes[0]};
    unsigned count = 1;
    for (unsigned order = 1; order < 3; order++) {
        unsigned axis = layout->axes[order];
        if (share_of_lanes(layout, axis) > 0 && uses_id(planner->item, axis))
            candidates[count++] = axis;
    }

    double costs[3];
    unsigned best = 0;
    for (unsigned index = 0; index < count && count > 1; index++) {
        lay_along(layout, candidates[index]);
        Shapes *shapes = analyze_packing(planner, planner->item, 1, PACKETS_ALONG_LANES);
        costs[index] = estimate_cost(shapes, planner->request->unit).vector /
                       share_of_lanes(layout, candidates[index]);
        shapes_free(shapes);
        if (costs[index] < planner->request->unit->thresholds.other_axis_share * costs[best])
            best = index;
    }
    lay_along(layout, candidates[best]);
    if (count > 1 && layout->arrangement == ARRANGE_FLAT)
        planner->plan.transposes = transposes(planner);
    return best != 0;
}
