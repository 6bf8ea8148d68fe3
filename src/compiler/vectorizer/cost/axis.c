/* Chooses the dimension along which a packet's lanes lie, by trying each against the cost model,
 * and the one along which a tile's rows follow each other. */
#include "compiler/vectorizer/analysis/packing.h"
#include "compiler/vectorizer/cost/choices.h"
#include "compiler/vectorizer/cost/cost.h"

static Shapes *shapes_along(Planner *planner, unsigned axis)
{
    Layout chosen = planner->plan.layout;
    lay_along(&planner->plan.layout, axis);
    Shapes *shapes = analyze_packing(planner, planner->item, 1, PACKETS_ALONG_LANES);
    planner->plan.layout = chosen;
    return shapes;
}

/* The weight of the accesses whose cache lines would serve the next rows along `axis` too. Either
 * they are scattered along the lanes and dense that way, or a loop reads the same again in each
 * row, as in a product of matrices, and nothing in it streams along the rows. */
static double weigh_crossings(Planner *planner, const Shapes *along, unsigned axis)
{
    Shapes *across = shapes_along(planner, axis);
    double transposed = 0;
    double shared = 0;
    double streamed = 0;
    for (int node = 0; node < along->graph.count; node++) {
        if (along->graph.nodes[node].block == NULL)
            continue;
        FOR_INSTRUCTIONS (access, along->graph.nodes[node].block) {
            if ((ir_opcode(access) != LLVMLoad && ir_opcode(access) != LLVMStore) ||
                space_of(address_of(access)) == SPACE_LANES ||
                access_kind(along, access) == ACCESS_UNIFORM)
                continue;
            double weight = weight_of(&along->graph, node);
            AccessKind kind = access_kind(across, access);
            if (kind == ACCESS_UNIFORM)
                shared += along->graph.nodes[node].depth > 0 ? weight : 0;
            else if (access_kind(along, access) < ACCESS_SCATTERED)
                streamed += weight;
            else if (kind < ACCESS_SCATTERED)
                transposed += weight;
        }
    }
    shapes_free(across);
    return transposed + (shared > 2 * streamed ? shared : 0);
}

static bool is_candidate(const Planner *planner, unsigned axis)
{
    return share_of_lanes(&planner->plan.layout, axis) > 0 && uses_id(planner->item, axis);
}

static void choose_rows(Planner *planner)
{
    unsigned *axes = planner->plan.layout.axes;
    Shapes *along = analyze_packing(planner, planner->item, 1, PACKETS_ALONG_LANES);
    double second = weigh_crossings(planner, along, axes[1]);
    double third = is_candidate(planner, axes[2]) ? weigh_crossings(planner, along, axes[2]) : 0;
    shapes_free(along);
    planner->plan.transposes = second > 0 || third > 0;
    if (third > second) {
        unsigned rows = axes[2];
        axes[2] = axes[1];
        axes[1] = rows;
    }
}

/* Programs index their arrays by any dimension. Another than the first must gain clearly. */
bool choose_axis(Planner *planner)
{
    Layout *layout = &planner->plan.layout;
    const VectorUnit *unit = planner->request->unit;
    unsigned candidates[3] = {layout->axes[0]};
    unsigned count = 1;
    for (unsigned order = 1; order < 3; order++)
        if (is_candidate(planner, layout->axes[order]))
            candidates[count++] = layout->axes[order];
    if (count == 1)
        return false;

    double costs[3] = {0};
    unsigned best = 0;
    for (unsigned index = 0; index < count; index++) {
        Shapes *shapes = shapes_along(planner, candidates[index]);
        costs[index] =
            estimate_cost(shapes, unit).vector / share_of_lanes(layout, candidates[index]);
        shapes_free(shapes);
        if (costs[index] < unit->thresholds.other_axis_share * costs[best])
            best = index;
    }
    unsigned next = best == 0 ? 1 : 0;
    if (count == 3 && costs[3 - best - next] < costs[next])
        next = 3 - best - next;
    if (choose(&planner->plan.strategy, CHOICE_AXIS, false,
               doubt_between(costs[best], costs[next])))
        best = next;
    lay_along(layout, candidates[best]);
    if (layout->arrangement == ARRANGE_FLAT)
        choose_rows(planner);
    return best != 0;
}
