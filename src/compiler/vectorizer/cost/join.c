/* Chooses how many packets share a register, where one alone would leave much of it idle. */
#include "compiler/vectorizer/analysis/fusion.h"
#include "compiler/vectorizer/cost/cost.h"

static const double JOINED_SHARE = 0.8; /* of the cost, under which twice as many are joined */

/* What is made for each packet and used by all together takes a shuffle for each but the first. So
 * does the reverse. */
static double regrouping_cost(const Shapes *shapes, LLVMValueRef value, const VectorUnit *unit,
                              unsigned join)
{
    unsigned made = packets_in_register(shapes, value, unit, join);
    FOR_USES (use, value) {
        unsigned used = packets_in_register(shapes, LLVMGetUser(use), unit, join);
        if (used != made)
            return used > made ? 1.0 / made - 1.0 / used : 1.0 / used - 1.0 / made;
    }
    return 0;
}

/* For each packet. */
static double joined_cost(const Shapes *shapes, const VectorUnit *unit, unsigned join)
{
    const Graph *graph = &shapes->graph;
    double total = 0;
    for (int node = 0; node < graph->count; node++) {
        if (graph->nodes[node].block == NULL)
            continue;
        double cost = 0;
        FOR_INSTRUCTIONS (instruction, graph->nodes[node].block) {
            Shape shape = shape_of(shapes, instruction);
            if (!shape.per_packet)
                continue;
            cost += regrouping_cost(shapes, instruction, unit, join);
            /* Scalar work and loads have ports of their own. */
            if (!shape_has_vector(shape) || ir_opcode(instruction) == LLVMLoad)
                cost += is_free(instruction) ? 0 : 0.25;
            else if (!is_free(instruction))
                cost += registers_of(shapes, instruction, unit) /
                        packets_in_register(shapes, instruction, unit, join);
        }
        total += cost * weight_of(graph, node);
    }
    return total;
}

unsigned estimate_join(const Shapes *shapes, const VectorUnit *unit, unsigned most)
{
    unsigned join = 1;
    double cost = joined_cost(shapes, unit, 1);
    for (; 2 * join <= most && shapes->packing.width > 1; join *= 2) {
        double wider = joined_cost(shapes, unit, 2 * join);
        if (wider >= JOINED_SHARE * cost)
            break;
        cost = wider;
    }
    return join;
}
