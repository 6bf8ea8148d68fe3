/* Chooses the form of packets by trying each against the cost model: their width, and how many
 * are interleaved in which direction. */
#include "compiler/vectorizer/analysis/packing.h"
#include "compiler/vectorizer/cost/choices.h"
#include "compiler/vectorizer/cost/cost.h"

static bool has_many_wide_values(LLVMValueRef item, const VectorUnit *unit)
{
    FOR_BLOCKS (block, item) {
        unsigned wide = 0;
        unsigned all = 0;
        FOR_PHIS (phi, block) {
            LLVMTypeRef type = LLVMTypeOf(phi);
            wide += !is_pointer(type) && size_in_memory(module_of(phi), ir_scalar_type(type)) == 8
                        ? part_count(type)
                        : 0;
            all += part_count(type);
        }
        if (all + wide > unit->register_count && 4 * wide > 3 * all)
            return true;
    }
    return false;
}

bool narrow_width(Planner *planner)
{
    Layout *layout = &planner->plan.layout;
    const VectorUnit *unit = planner->request->unit;
    if (planner->request->width != 0 || layout->in_lockstep || layout->width < 8 ||
        layout->width * 32 < unit->register_bits)
        return false;
    bool spills = has_many_wide_values(planner->item, unit);
    if (!choose(&planner->plan.strategy, CHOICE_HALF_WIDTH, spills, spills ? 0.7 : 0.28))
        return false;
    layout->width /= 2;
    return true;
}

/* Where tiles have a known size, the packets must fit it exactly. */
static unsigned interleave_that_fits(const Layout *layout, unsigned interleave,
                                     PacketPlacement placement)
{
    unsigned lanes = known_extent(layout, layout->axes[0]);
    if (layout->arrangement == ARRANGE_FLAT)
        return layout->barriers && placement != PACKETS_ALONG_LANES ? 1 : interleave;
    if (lanes == 0 || lanes % layout->width != 0)
        return 1;
    unsigned room = placement == PACKETS_ALONG_LANES ? lanes / layout->width
                                                     : known_extent(layout, layout->axes[1]);
    while (room % interleave != 0)
        interleave /= 2;
    return interleave;
}

typedef struct Interleaving {
    PacketPlacement placement;
    unsigned join;
    unsigned packets;
    unsigned most;
    double shared_loads;
} Interleaving;

static Interleaving try_placement(Planner *planner, LLVMValueRef function,
                                  PacketPlacement placement)
{
    const Layout *layout = &planner->plan.layout;
    const VectorUnit *unit = planner->request->unit;
    unsigned room = interleave_that_fits(layout, MAX_PACKETS, placement);
    if (room == 1)
        return (Interleaving){placement, 1, 1, 1, 0};
    Shapes *shapes = analyze_packing(planner, function, MAX_INTERLEAVE, placement);
    unsigned join = 1;
    if (shapes->count <= unit->thresholds.interleaved_region)
        join = estimate_join(shapes, unit, room < MAX_INTERLEAVE ? room : MAX_INTERLEAVE);
    shapes->packing.join = join;
    /* Of a work-item with vectors of its own, only those count. */
    shapes->packing.whole_vectors |= planner->keeps_own_vectors;
    InterleaveGain gain = estimate_interleave(shapes, unit);
    shapes_free(shapes);
    return (Interleaving){.placement = placement,
                          .join = join,
                          .packets =
                              interleave_that_fits(layout, join * gain.interleave, placement),
                          .most = interleave_that_fits(layout, join * gain.most, placement),
                          .shared_loads = gain.shared_loads};
}

/* Neighbours in two dimensions take more alike paths than a long line does. */
static bool is_better_across(Interleaving across, Interleaving along)
{
    if (across.packets != along.packets)
        return across.packets > along.packets;
    if (across.packets == 1)
        return across.most > along.most;
    return across.shared_loads >= along.shared_loads &&
           (across.join == 1 || across.shared_loads > along.shared_loads);
}

void choose_interleave(Planner *planner, Region *region, LLVMValueRef function)
{
    const Layout *layout = &planner->plan.layout;
    Interleaving best = try_placement(planner, function, PACKETS_ALONG_LANES);
    if (layout->arrangement != ARRANGE_FLAT || uses_id(function, layout->axes[1])) {
        Interleaving across = try_placement(planner, function, PACKETS_ACROSS_LANES);
        best = is_better_across(across, best) ? across : best;
    }

    /* How much of a wait a core fills by itself differs from one to the next. */
    Strategy *strategy = &planner->plan.strategy;
    double doubt = has_loops(function) ? 0.6 : 0.3;
    unsigned more = best.packets * (layout->width == 1 && best.packets == 1 ? 4 : 2);
    if (best.packets < best.most && choose(strategy, CHOICE_MORE_PACKETS, false, doubt))
        best.packets = more < best.most ? more : best.most;
    else if (best.packets > 1 && choose(strategy, CHOICE_FEWER_PACKETS, false, 0.8 * doubt))
        best.packets /= 2;
    region->interleave = best.packets;
    region->join = best.join < best.packets ? best.join : best.packets;
    region->interleave_axis = best.packets > 1 ? best.placement : PACKETS_ALONG_LANES;
}
