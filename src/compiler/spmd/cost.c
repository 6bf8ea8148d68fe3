/* Estimates costs by adding up instructions. A loop is taken to run LOOP_LENGTH times. */
#include "compiler/spmd/cost.h"

#include "compiler/bridge/analysis.h"

enum { LOOP_LENGTH = 16, DEEPEST_LOOP = 4, LARGEST_PACKET = 1600 };

/* In instructions for each lane. */
static const double gather_cost = 2.5;
static const double scatter_cost = 3;
static const double each_lane_cost = 3;

static double weight_of(const Node *node)
{
    double weight = 1;
    for (int depth = 0; depth < node->depth && depth < DEEPEST_LOOP; depth++)
        weight *= LOOP_LENGTH;
    return weight;
}

static double bits_of(LLVMModuleRef module, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (ir_opcode(instruction) == LLVMStore || LLVMIsACmpInst(instruction) != NULL)
        type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    return part_count(type) == 0 ? 0 : 8.0 * (double)size_in_memory(module, type);
}

static double at_least_one(double number)
{
    return number < 1 ? 1 : number;
}

/* Registers that a row of the instruction's values fills. */
static double registers_of(const Shapes *shapes, LLVMValueRef instruction, VectorUnit unit)
{
    return at_least_one(bits_of(shapes->module, instruction) * shapes->packing.width /
                        unit.register_bits);
}

static bool is_free(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    return opcode == LLVMPHI || opcode == LLVMGetElementPtr || opcode == LLVMBitCast ||
           opcode == LLVMAddrSpaceCast || opcode == LLVMFreeze || opcode == LLVMExtractElement ||
           opcode == LLVMInsertElement || opcode == LLVMExtractValue || opcode == LLVMSExt ||
           opcode == LLVMZExt || LLVMIsATerminatorInst(instruction) != NULL;
}

static double scalar_cost(LLVMValueRef instruction)
{
    if (is_division(instruction) || ir_opcode(instruction) == LLVMFDiv ||
        is_intrinsic(instruction, "sqrt") || is_call_to(instruction, PRIMITIVE_RSQRT))
        return 8;
    return is_free(instruction) ? 0 : 1;
}

static double scattered_cost(const Shapes *shapes, LLVMValueRef access, VectorUnit unit)
{
    double each = ir_opcode(access) == LLVMStore ? scatter_cost : gather_cost;
    bool shuffles = is_vector(accessed_type(access));
    return each * shapes->packing.width + (shuffles ? 3 * registers_of(shapes, access, unit) : 0);
}

static Cost access_cost(const Shapes *shapes, LLVMValueRef access, VectorUnit unit, bool in_loop)
{
    Shape pointer = shape_of(shapes, address_of(access));
    double bytes = bits_of(shapes->module, access) / 8;
    double spread = at_least_one((double)llabs(pointer.stride) / bytes);
    double dense = registers_of(shapes, access, unit) * spread;
    if (spread > 1 || is_vector(accessed_type(access)))
        dense *= 2;
    /* Where neighbouring work-items read neighbouring memory in a loop, one work-item alone takes
     * long strides, and uses little of each cache line. */
    bool coalesced = in_loop && pointer.stride != 0 && space_of(address_of(access)) == IR_GLOBAL;
    switch (access_kind(shapes, access)) {
    case ACCESS_UNIFORM:
        return (Cost){1, 1};
    case ACCESS_DENSE:
        return (Cost){coalesced ? 6 : 1, dense};
    case ACCESS_TESTED:
        return (Cost){coalesced ? 6 : 1, dense + 2 + scattered_cost(shapes, access, unit) / 8};
    case ACCESS_SCATTERED:
        return (Cost){1, scattered_cost(shapes, access, unit)};
    default:
        return (Cost){1, each_lane_cost * shapes->packing.width};
    }
}

/* The vector cost here is that of the whole row. */
static Cost instruction_cost(const Shapes *shapes, LLVMValueRef instruction, VectorUnit unit,
                             bool in_loop)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode == LLVMLoad || opcode == LLVMStore)
        return access_cost(shapes, instruction, unit, in_loop);
    double scalar = scalar_cost(instruction);
    if (scalar == 0 || !shape_has_vector(shape_of(shapes, instruction)))
        return (Cost){scalar, scalar};
    if (is_pure(instruction) || is_division(instruction))
        return (Cost){scalar, scalar * registers_of(shapes, instruction, unit)};
    bool locked = address_of(instruction) != NULL && space_of(address_of(instruction)) != IR_LOCAL;
    scalar = locked || opcode == LLVMCall ? 24 : 2;
    if (atomic_combines(shapes, instruction))
        return (Cost){scalar, scalar + 10};
    return (Cost){scalar, (scalar + each_lane_cost) * shapes->packing.width};
}

static Cost node_cost(const Shapes *shapes, int node, VectorUnit unit)
{
    const Node *source = &shapes->graph.nodes[node];
    const Stop *stop = &shapes->schedule.stops[node];
    /* A branch on data is often mispredicted, which masks avoid. */
    Cost cost = stop->divergent_branch ? (Cost){2, 4} : (Cost){0.5, 0.5};
    FOR_INSTRUCTIONS (instruction, source->block) {
        Cost one = instruction_cost(shapes, instruction, unit, source->depth > 0);
        cost.scalar += one.scalar;
        cost.vector += one.vector;
    }
    /* Alone, a work-item skips the arms and iterations that only other lanes need. */
    bool masked = source->depth > 0 && stop->mask_owner != 0;
    return (Cost){cost.scalar * (masked ? 0.7 : 1), cost.vector / shapes->packing.width};
}

Cost estimate_cost(const Shapes *shapes, VectorUnit unit)
{
    Cost total = {4, 4.0 / shapes->packing.width}; /* the loop over work-items */
    for (int node = 0; node < shapes->graph.count; node++) {
        if (shapes->graph.nodes[node].block == NULL)
            continue;
        Cost cost = node_cost(shapes, node, unit);
        total.scalar += cost.scalar * weight_of(&shapes->graph.nodes[node]);
        total.vector += cost.vector * weight_of(&shapes->graph.nodes[node]);
    }
    return total;
}

Size measure_size(LLVMValueRef function, VectorUnit unit)
{
    Graph graph = graph_build(function);
    Size size = {0};
    for (int node = 0; node < graph.count; node++) {
        if (graph.nodes[node].block == NULL)
            continue;
        double weight = weight_of(&graph.nodes[node]);
        FOR_INSTRUCTIONS (instruction, graph.nodes[node].block) {
            size.instructions++;
            if (is_free(instruction))
                continue;
            double bits = bits_of(LLVMGetGlobalParent(function), instruction);
            bool moves =
                address_of(instruction) != NULL || ir_opcode(instruction) == LLVMShuffleVector;
            size.registers += weight * at_least_one(bits / unit.register_bits);
            size.parts += weight * (moves ? 1 : at_least_one(part_count(LLVMTypeOf(instruction))));
            size.bits += weight * bits;
        }
    }
    graph_free(&graph);
    return size;
}

/* What one pass through a stretch of nodes asks of the processor. */
typedef struct Demand {
    double operations; /* vector operations for each row */
    double chain;      /* cycles of the longest chain that goes round the loop, or through it */
    double registers;  /* that each row needs throughout */
    double shared_loads;
    bool slow; /* it gathers or calls, which more rows would not speed up */
} Demand;

static double latency_of(LLVMValueRef instruction)
{
    if (is_free(instruction) || address_of(instruction) != NULL)
        return 0;
    if (scalar_cost(instruction) > 1)
        return 12;
    bool floating = is_floating(LLVMTypeOf(instruction)) || ir_opcode(instruction) == LLVMFCmp;
    return floating || ir_opcode(instruction) == LLVMMul ? 4 : 1;
}

/* `depths` has the cycles from the stretch's phis to each value; 0 if it does not depend on them.
 */
static void add_demand(const Shapes *shapes, LLVMValueRef instruction, VectorUnit unit,
                       double *depths, Demand *demand)
{
    Shape shape = shape_of(shapes, instruction);
    LLVMOpcode opcode = ir_opcode(instruction);
    if (!shape_has_vector(shape))
        return;
    if (opcode == LLVMLoad || opcode == LLVMStore) {
        demand->slow |= access_kind(shapes, instruction) > ACCESS_TESTED;
        demand->shared_loads += opcode == LLVMLoad && !shape.per_row;
    } else {
        demand->slow |= opcode != LLVMPHI && !is_pure(instruction) && !is_division(instruction);
    }
    demand->operations += is_free(instruction) ? 0 : registers_of(shapes, instruction, unit);

    double *depth = &depths[shape_index(shapes, instruction)];
    for (unsigned index = 0; index < operand_count(instruction); index++) {
        ptrdiff_t operand = shape_index(shapes, LLVMGetOperand(instruction, index));
        if (operand >= 0 && depths[operand] > 0 &&
            depths[operand] + latency_of(instruction) > *depth)
            *depth = depths[operand] + latency_of(instruction);
    }
}

/* Vectors from before the loop that it uses. */
static double invariant_registers(const Shapes *shapes, int header, VectorUnit unit)
{
    const Graph *graph = &shapes->graph;
    Map seen = {0};
    double registers = 0;
    for (int node = header; node < graph->nodes[header].end; node++) {
        FOR_INSTRUCTIONS (instruction, graph->nodes[node].block) {
            for (unsigned index = 0;
                 ir_opcode(instruction) != LLVMPHI && index < operand_count(instruction); index++) {
                LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(instruction, index));
                if (operand == NULL || shape_of(shapes, operand).kind != SHAPE_VARYING ||
                    graph_node_of(graph, LLVMGetInstructionParent(operand)) >= header ||
                    map_get(&seen, operand) != NULL)
                    continue;
                map_set(&seen, operand, operand);
                registers += registers_of(shapes, operand, unit);
            }
        }
    }
    map_free(&seen);
    return registers;
}

static Demand loop_demand(const Shapes *shapes, int header, VectorUnit unit)
{
    const Graph *graph = &shapes->graph;
    const Node *loop = &graph->nodes[header];
    double *depths = allocate(shapes->count, sizeof *depths);
    Demand demand = {.registers = invariant_registers(shapes, header, unit)};
    FOR_PHIS (phi, loop->block) {
        if (shape_has_vector(shape_of(shapes, phi))) {
            depths[shape_index(shapes, phi)] = 1;
            demand.registers += registers_of(shapes, phi, unit);
        }
    }
    for (int node = header; node < loop->end; node++)
        FOR_INSTRUCTIONS (instruction, graph->nodes[node].block)
            if (node != header || ir_opcode(instruction) != LLVMPHI)
                add_demand(shapes, instruction, unit, depths, &demand);
    FOR_PHIS (phi, loop->block) {
        ptrdiff_t input = shape_index(shapes, phi_input(phi, graph->nodes[loop->end - 1].block));
        if (input >= 0 && depths[input] - 1 > demand.chain)
            demand.chain = depths[input] - 1;
    }
    free(depths);
    return demand;
}

static Demand straight_demand(const Shapes *shapes, VectorUnit unit)
{
    double *depths = allocate(shapes->count, sizeof *depths);
    Demand demand = {.registers = 2};
    for (int node = 0; node < shapes->graph.count - 1; node++)
        FOR_INSTRUCTIONS (instruction, shapes->graph.nodes[node].block)
            add_demand(shapes, instruction, unit, depths, &demand);
    free(depths);
    return demand;
}

/* The innermost loop that runs the most operations; NO_NODE if there is no loop. */
static int busiest_loop(const Shapes *shapes, VectorUnit unit, Demand *busiest)
{
    const Graph *graph = &shapes->graph;
    int found = NO_NODE;
    int header = NO_NODE;
    double most = -1;
    for (int node = 0; node < graph->count - 1; node++) {
        if (graph_is_header(graph, node))
            header = node;
        if (graph->nodes[node].block != NULL || graph->nodes[node].loop != header)
            continue;
        Demand demand = loop_demand(shapes, header, unit);
        if (demand.operations * weight_of(&graph->nodes[header]) > most) {
            most = demand.operations * weight_of(&graph->nodes[header]);
            *busiest = demand;
            found = header;
        }
    }
    return found;
}

RowGain estimate_rows(const Shapes *shapes, VectorUnit unit)
{
    Demand demand = {0};
    if (busiest_loop(shapes, unit, &demand) == NO_NODE)
        demand = straight_demand(shapes, unit);
    /* A core finishes about two vector operations in a cycle. */
    double idle_ratio = 2 * demand.chain / at_least_one(demand.operations);
    bool shares = demand.shared_loads * 5 >= at_least_one(demand.operations);
    unsigned rows = demand.slow                ? 1
                    : shares || idle_ratio > 2 ? MAX_ROWS
                    : idle_ratio > 0.8         ? 2
                                               : 1;
    while (rows > 1 && (rows * (demand.registers + 2) > unit.register_count ||
                        rows * shapes->count > LARGEST_PACKET))
        rows /= 2;
    return (RowGain){rows, demand.shared_loads};
}
