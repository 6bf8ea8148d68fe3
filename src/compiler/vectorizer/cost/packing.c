/* Chooses the form of packets by trying each against the cost model: their width, and how many
 * are interleaved in which direction. */
#include "compiler/vectorizer/analysis/packing.h"
#include "compiler/vectorizer/cost/choices.h"
#include "compiler/vectorizer/cost/cost.h"

bool narrow_width(Planner *planner)
{
    Layout *layout = &planner->plan.layout;
    const VectorUnit *unit = planner->request->unit;
    if (planner->request->width != 0 || layout->in_lockstep || layout->width < 8 ||
        layout->width * 32 < unit->register_bits)
        return false;
    FOR_BLOCKS (block, planner->item) {
        unsigned wide = 0;
        unsigned all = 0;
        FOR_PHIS (phi, block) {
            LLVMTypeRef type = LLVMTypeOf(phi);
            wide += !is_pointer(type) && size_in_memory(module_of(phi), ir_scalar_type(type)) == 8
                        ? part_count(type)
                        : 0;
            all += part_count(type);
        }
        if (all + wide > unit->register_count && 4 * wide > 3 * all) {
            layout->width /= 2;
            return true;
        }
    }
    return false;
}

/* Where tiles have a known size, the packets must fit it exactly. */
static unsigned interleave_that_fits(const Layout *layout, unsigned interleave,
                                     PacketPlacement placement)
{
    unsigned lanes = known_extent(layout, layout->axes[0]);
    if (layout->arrangement == ARRANGE_FLAT)
        return interleave;
    if (lanes == 0 || lanes % layout->width != 0)
        return 1;
    unsigned room = placement == PACKETS_ALONG_LANES ? lanes / layout->width
                                                     : known_extent(layout, layout->axes[1]);
    while (room % interleave != 0)
        interleave /= 2;
    return interleave;
}

void choose_interleave(Planner *planner, Region *region, LLVMValueRef function)
{
    const Layout *layout = &planner->plan.layout;
    unsigned placements =
        layout->arrangement != ARRANGE_FLAT || uses_id(function, layout->axes[1]) ? 2 : 1;
    double most_shared = 0;
    for (unsigned placement = 0; placement < placements; placement++) {
        if (interleave_that_fits(layout, MAX_INTERLEAVE, placement) == 1)
            continue;
        Shapes *shapes = analyze_packing(planner, function, MAX_INTERLEAVE, placement);
        InterleaveGain gain = estimate_interleave(shapes, planner->request->unit);
        shapes_free(shapes);
        unsigned interleave = interleave_that_fits(layout, gain.interleave, placement);
        /* Neighbours in two dimensions take more alike paths than a long line does. */
        if (interleave > region->interleave ||
            (interleave > 1 && interleave == region->interleave &&
             gain.shared_loads >= most_shared)) {
            region->interleave = interleave;
            region->interleave_axis = placement;
            most_shared = gain.shared_loads;
        }
    }
}
