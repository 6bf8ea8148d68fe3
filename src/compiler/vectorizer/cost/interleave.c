/* Chooses how many packets to interleave, from what the busiest loop asks of the processor. */
#include "compiler/vectorizer/analysis/fusion.h"
#include "compiler/vectorizer/analysis/loops.h"
#include "compiler/vectorizer/analysis/table.h"
#include "compiler/vectorizer/cost/cost.h"
#include "compiler/vectorizer/cost/scattered.h"

/* A tested access may turn out to be a gather or a scatter. */
enum { DEEPEST_ADDRESS = 5, TESTED_WEIGHT = 4 };

/* One pass through a loop, or through a region that has none. */
typedef struct LoopDemand {
    double operations; /* vector operations for each packet */
    double carried;    /* cycles of the longest chain that goes round the loop */
    double path;       /* cycles of the longest chain through one pass */
    double registers;  /* that each packet needs throughout */
    double shared_loads;
    double shared_scalars; /* operations that more packets would not repeat */
    double slow;           /* calls and the like, which more packets would not speed up */
    double gathers;
    double accesses; /* registers that are loaded or stored */
    bool is_loop;
    bool diverges;        /* each packet then has masks to keep, and few registers for them */
    double widest_access; /* bytes of one lane */
    bool stores_private;
    bool chases; /* a load's address depends on what the last pass loaded */
} LoopDemand;

/* The cycles until a value is ready, from the start of the pass and from the loop's phis. */
typedef struct Depth {
    double from_start;
    double from_phis; /* 0 if it does not depend on them */
    bool is_chased;   /* it comes from a load whose address does */
} Depth;

static double larger(double left, double right)
{
    return left > right ? left : right;
}

/* At width 1 each packet is a work-item. */
static bool takes_register_in_each_packet(const Shapes *shapes, LLVMValueRef value)
{
    Shape shape = shape_of(shapes, value);
    if (shapes->packing.width > 1)
        return shape_has_vector(shape);
    return (shape.per_packet || shape_has_vector(shape)) &&
           (!shapes->packing.whole_vectors || is_vector(LLVMTypeOf(value)));
}

/* For as many packets as are joined. */
static double registers_when_joined(const Shapes *shapes, LLVMValueRef value,
                                    const VectorUnit *unit)
{
    unsigned join = shapes->packing.join;
    return registers_of(shapes, value, unit) * join /
           packets_in_register(shapes, value, unit, join);
}

/* Rather than a few permutations of a table. */
static bool is_gather(const Shapes *shapes, LLVMValueRef instruction, const VectorUnit *unit)
{
    if (ir_opcode(instruction) != LLVMLoad || shapes->packing.width == 1 ||
        access_kind(shapes, instruction) != ACCESS_SCATTERED)
        return false;
    MemoryAccess load = access_of(shapes, instruction);
    return table_of(shapes, unit, &load).kind == TABLE_NONE;
}

static double latency_of(const Shapes *shapes, LLVMValueRef instruction, const VectorUnit *unit)
{
    if (is_gather(shapes, instruction, unit))
        return unit->latencies.load + scattered_cost(shapes, instruction, unit);
    if (ir_opcode(instruction) == LLVMLoad && shapes->packing.width == 1)
        return unit->latencies.load;
    if (is_free(instruction) || address_of(instruction) != NULL)
        return 0;
    if (is_lengthy(instruction))
        return unit->latencies.lengthy;
    bool floating =
        is_floating(ir_scalar_type(LLVMTypeOf(instruction))) || ir_opcode(instruction) == LLVMFCmp;
    return floating || ir_opcode(instruction) == LLVMMul ? unit->latencies.arithmetic
                                                         : unit->latencies.simple;
}

static void add_depth(const Shapes *shapes, LLVMValueRef instruction, const VectorUnit *unit,
                      Depth *depths, LoopDemand *demand)
{
    Depth *depth = &depths[shape_index(shapes, instruction)];
    double latency = latency_of(shapes, instruction, unit);
    for (unsigned index = 0; index < operand_count(instruction); index++) {
        ptrdiff_t operand = shape_index(shapes, LLVMGetOperand(instruction, index));
        if (operand < 0)
            continue;
        depth->from_start = larger(depth->from_start, depths[operand].from_start + latency);
        if (depths[operand].from_phis > 0)
            depth->from_phis = larger(depth->from_phis, depths[operand].from_phis + latency);
        depth->is_chased |= depths[operand].is_chased;
    }
    depth->is_chased |= ir_opcode(instruction) == LLVMLoad && depth->from_phis > 0;
    demand->path = larger(demand->path, depth->from_start);
}

static void add_node(const Shapes *shapes, int node, const VectorUnit *unit, Depth *depths,
                     LoopDemand *demand)
{
    if (is_rare(&shapes->graph, node))
        return;
    FOR_INSTRUCTIONS (instruction, shapes->graph.nodes[node].block) {
        Shape shape = shape_of(shapes, instruction);
        LLVMOpcode opcode = ir_opcode(instruction);
        if (address_of(instruction) != NULL &&
            shape_of(shapes, address_of(instruction)).kind != SHAPE_UNIFORM &&
            (opcode == LLVMLoad || opcode == LLVMStore))
            demand->widest_access =
                larger(demand->widest_access,
                       (double)size_in_memory(shapes->module, accessed_type(instruction)));
        if (shape.kind == SHAPE_UNIFORM && !shape.per_packet && !is_free(instruction))
            demand->shared_scalars += is_lengthy(instruction) ? unit->costs.lengthy : 1;
        if (!takes_register_in_each_packet(shapes, instruction) ||
            (opcode == LLVMPHI && graph_is_header(&shapes->graph, node)))
            continue;
        if (opcode == LLVMLoad || opcode == LLVMStore) {
            demand->slow += shapes->packing.width > 1 &&
                            access_kind(shapes, instruction) >
                                (opcode == LLVMLoad ? ACCESS_SCATTERED : ACCESS_TESTED);
            demand->accesses +=
                registers_of(shapes, instruction, unit) *
                (access_kind(shapes, instruction) == ACCESS_TESTED ? TESTED_WEIGHT : 1);
            demand->gathers += is_gather(shapes, instruction, unit) && shape.per_packet;
            demand->stores_private |=
                opcode == LLVMStore && space_of(address_of(instruction)) == SPACE_LANES;
            if (opcode == LLVMLoad && !shape.per_packet)
                demand->shared_loads += is_gather(shapes, instruction, unit)
                                            ? scattered_cost(shapes, instruction, unit)
                                            : registers_of(shapes, instruction, unit);
        } else {
            demand->slow += opcode != LLVMPHI && !is_pure(instruction) && !is_division(instruction);
        }
        if (is_gather(shapes, instruction, unit))
            demand->operations += shapes->packing.join * scattered_cost(shapes, instruction, unit);
        else if (!is_free(instruction))
            demand->operations += registers_when_joined(shapes, instruction, unit);
        add_depth(shapes, instruction, unit, depths, demand);
    }
}

/* Vectors from before the loop that it uses. */
static double invariant_registers(const Shapes *shapes, int header, const VectorUnit *unit)
{
    const Graph *graph = &shapes->graph;
    Map seen = {0};
    double registers = 0;
    for (int node = header; node < graph->nodes[header].end; node++) {
        FOR_INSTRUCTIONS (instruction, graph->nodes[node].block) {
            for (unsigned index = 0;
                 ir_opcode(instruction) != LLVMPHI && index < operand_count(instruction); index++) {
                LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(instruction, index));
                if (operand == NULL || !takes_register_in_each_packet(shapes, operand) ||
                    shape_of(shapes, operand).kind == SHAPE_LIKELY ||
                    graph_node_of(graph, LLVMGetInstructionParent(operand)) >= header ||
                    map_get(&seen, operand) != NULL)
                    continue;
                map_set(&seen, operand, operand);
                registers += registers_when_joined(shapes, operand, unit);
            }
        }
    }
    map_free(&seen);
    return registers;
}

static bool feeds_address(const Graph *graph, int header, LLVMValueRef value, int depth)
{
    FOR_USES (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!graph_loop_contains(graph, header,
                                 graph_node_of(graph, LLVMGetInstructionParent(user))))
            continue;
        if (ir_opcode(user) == LLVMLoad || (depth < DEEPEST_ADDRESS && is_pure(user) &&
                                            feeds_address(graph, header, user, depth + 1)))
            return true;
    }
    return false;
}

static LoopDemand loop_demand(const Shapes *shapes, int header, const VectorUnit *unit,
                              Depth *depths)
{
    const Graph *graph = &shapes->graph;
    const Node *loop = &graph->nodes[header];
    LoopDemand demand = {.is_loop = true,
                         .diverges = shapes->schedule.nodes[header].divergent_loop};
    FOR_PHIS (phi, loop->block) {
        if (takes_register_in_each_packet(shapes, phi)) {
            depths[shape_index(shapes, phi)].from_phis = 1;
            demand.registers += registers_when_joined(shapes, phi, unit);
        }
    }
    for (int node = header; node < loop->end; node++)
        add_node(shapes, node, unit, depths, &demand);
    FOR_PHIS (phi, loop->block) {
        ptrdiff_t input = shape_index(shapes, phi_input(phi, graph->nodes[loop->end - 1].block));
        if (input < 0)
            continue;
        demand.carried = larger(demand.carried, depths[input].from_phis - 1);
        demand.chases |= depths[input].is_chased && !is_floating(LLVMTypeOf(phi)) &&
                         feeds_address(graph, header, phi, 0);
    }
    /* A long loop loses little by loading what it uses once or twice. */
    if (demand.operations < unit->thresholds.long_loop)
        demand.registers += invariant_registers(shapes, header, unit) *
                            (1 - demand.operations / unit->thresholds.long_loop);
    if (demand.stores_private) /* the next pass probably loads that */
        demand.carried = larger(demand.carried, unit->latencies.forwarding + demand.path);
    return demand;
}

/* That of the innermost loop that runs the most operations, or of the region if it has no loop. */
static LoopDemand busiest_demand(const Shapes *shapes, const VectorUnit *unit)
{
    const Graph *graph = &shapes->graph;
    Depth *depths = allocate(shapes->count, sizeof *depths);
    LoopDemand busiest = {.registers = 2};
    double most = -1;
    for (int node = 0; node < graph->count - 1; node++) {
        if (!is_innermost_loop(graph, node))
            continue;
        LoopDemand demand = loop_demand(shapes, node, unit, depths);
        if (demand.operations * weight_of(graph, node) > most) {
            most = demand.operations * weight_of(graph, node);
            busiest = demand;
        }
    }
    for (int node = 0; node < graph->count - 1 && most < 0; node++)
        add_node(shapes, node, unit, depths, &busiest);
    free(depths);
    return busiest;
}

static unsigned wanted_interleave(const LoopDemand *demand, const VectorUnit *unit)
{
    double busy_cycles = larger(demand->operations, 1) / unit->latencies.issue_width;
    /* Little work on bytes would be mostly that of the loop over packets. */
    bool is_slight = demand->operations <= unit->thresholds.slight_work &&
                     demand->widest_access > 0 && demand->widest_access <= 2;
    double uncovered_path = demand->path > unit->latencies.window ? demand->path : 0;
    /* So would a loop that does next to nothing, or mostly scalar work that packets can share. */
    bool is_bare = demand->is_loop && 2 * demand->operations < unit->thresholds.slight_work;
    is_slight |= is_bare && !demand->diverges;
    is_slight |= demand->shared_scalars > larger(demand->operations, unit->thresholds.slight_work);
    if (demand->carried > 6 * busy_cycles && demand->operations > unit->thresholds.slight_work)
        return MAX_PACKETS;
    if (demand->carried > 2 * busy_cycles || uncovered_path > 2 * busy_cycles ||
        demand->shared_loads * 5 >= 2 * busy_cycles || is_slight)
        return MAX_INTERLEAVE;
    /* More streams of memory at once would get in each other's way. */
    bool computes = demand->operations > 8 * demand->accesses;
    return is_bare || demand->carried > 0.8 * busy_cycles ||
                   uncovered_path > (computes ? 1.1 : 2) * busy_cycles
               ? 2
               : 1;
}

InterleaveGain estimate_interleave(const Shapes *shapes, const VectorUnit *unit)
{
    LoopDemand demand = busiest_demand(shapes, unit);
    bool is_scalar = shapes->packing.width == 1 && !shapes->packing.whole_vectors;
    InterleaveGain gain = {.interleave = wanted_interleave(&demand, unit),
                           .most = MAX_PACKETS / shapes->packing.join,
                           .shared_loads = demand.shared_loads};
    unsigned chains = is_scalar ? 2 : MAX_INTERLEAVE; /* scalar registers are few */
    /* Short of a chain of loads, a core overlaps scalar work and gathers by itself. */
    if (is_scalar || demand.gathers > 0)
        gain.interleave = demand.chases ? chains : 1;
    /* Copies of a work-item are quick to make, and no copy with masks goes with them. */
    size_t largest = shapes->packing.width == 1 ? (size_t)4 * unit->thresholds.interleaved_region
                                                : unit->thresholds.interleaved_region;
    size_t size = shapes->count * (shapes->packing.join + 1) / 2;
    while (gain.most > 1 && (demand.slow > 0 || gain.most * size > 2 * largest ||
                             gain.most * demand.registers > 2 * unit->register_count))
        gain.most /= 2;
    while (gain.interleave > 1 &&
           (gain.interleave > gain.most || gain.interleave * size > largest ||
            (!is_scalar && gain.interleave * (demand.registers + 2) > unit->register_count)))
        gain.interleave /= 2;
    return gain;
}

double chasing_cycles(const Shapes *shapes, const VectorUnit *unit)
{
    Shapes alone = *shapes;
    alone.packing.width = 1;
    Depth *depths = allocate(shapes->count, sizeof *depths);
    double cycles = 0;
    for (int node = 0; node < shapes->graph.count; node++) {
        if (!is_innermost_loop(&shapes->graph, node))
            continue;
        LoopDemand demand = loop_demand(&alone, node, unit, depths);
        cycles += demand.chases ? demand.carried * weight_of(&shapes->graph, node) : 0;
    }
    free(depths);
    return cycles;
}
