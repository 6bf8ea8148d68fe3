/* Finds the loops in which a work-item walks along memory. */
#include "compiler/vectorizer/analysis/walk.h"

#include <string.h>

#include "compiler/ir/build.h"
#include "compiler/vectorizer/analysis/access.h"
#include "compiler/vectorizer/analysis/interior.h"
#include "compiler/vectorizer/analysis/objects.h"

enum {
    CACHE_LINE = 64,
    CLASHING_STRIDE = 1024,
    FEWEST_STEPS = 4,
    MOST_WALKS = 32,
    LONGEST_COPIES = 1024, /* of a loop's body, in instructions */
};

static bool is_plain_access(const Shapes *shapes, LLVMValueRef instruction)
{
    if (ir_opcode(instruction) != LLVMLoad && ir_opcode(instruction) != LLVMStore)
        return false;
    MemoryAccess access = access_of(shapes, instruction);
    return !is_volatile_or_atomic(instruction) && has_plain_elements(shapes, &access) &&
           !is_pointer(access.element);
}

static bool joins(Walk *walk, LLVMValueRef access, const Polynomial *address)
{
    int64_t distance = (int32_t)((uint32_t)address->constant - (uint32_t)walk->address.constant);
    if (!differ_by_constant(address, &walk->address) || distance % walk->element_bytes != 0 ||
        llabs(distance) > INT32_MAX / 2 || ir_scalar_type(accessed_type(access)) != walk->element)
        return false;
    array_push(&walk->accesses, (WalkAccess){access, (int32_t)(distance / walk->element_bytes)});
    return true;
}

static void add_access(const Shapes *shapes, int header, const Interior *interior,
                       LLVMValueRef access, Walks *walks)
{
    LLVMValueRef pointer = address_of(access);
    if (!points_into_small_object(shapes, pointer) || space_of(pointer) == SPACE_LANES ||
        access_kind(shapes, access) != ACCESS_SCATTERED)
        return;
    Walk walk = {.address = address_in_interior(interior, pointer),
                 .element = ir_scalar_type(accessed_type(access))};
    catch_up_with_counters(&shapes->graph, header, &walk.address);
    FOR_EACH (other, walks)
        if (joins(other, access, &walk.address))
            return;
    walk.element_bytes = (unsigned)size_in_memory(shapes->module, walk.element);
    if (walks->count == MOST_WALKS ||
        !address_step(&shapes->graph, header, &walk.address, &walk.step) || walk.step == 0 ||
        llabs(walk.step) > CACHE_LINE || walk.step % (int32_t)walk.element_bytes != 0)
        return;
    walk.step /= (int32_t)walk.element_bytes;
    array_push(&walk.accesses, (WalkAccess){access, 0});
    array_push(walks, walk);
}

static bool has_access(const Walk *walk, LLVMValueRef instruction)
{
    FOR_EACH (access, &walk->accesses)
        if (access->instruction == instruction)
            return true;
    return false;
}

static bool disturbs(LLVMValueRef other, const Walk *walk)
{
    LLVMOpcode opcode = ir_opcode(other);
    if (opcode != LLVMLoad && opcode != LLVMStore)
        return !is_call_to(other, PRIMITIVE_ALL) &&
               (has_side_effects(other) || (opcode == LLVMCall && !is_pure(other)));
    if (is_volatile_or_atomic(other))
        return true;
    if (has_access(walk, other))
        return false;
    FOR_EACH (access, &walk->accesses)
        if ((opcode == LLVMStore || ir_opcode(access->instruction) == LLVMStore) &&
            may_touch_same_object(other, access->instruction))
            return true;
    return false;
}

static void note_disturbance(const Walks *walks, Walk *walk, LLVMValueRef instruction)
{
    FOR_EACH (rival, walks) {
        if (has_access(rival, instruction) && rival->step * (int32_t)rival->element_bytes ==
                                                  walk->step * (int32_t)walk->element_bytes) {
            walk->rivals |= UINT32_C(1) << (rival - walks->items);
            return;
        }
    }
    walk->is_disturbed = true;
}

static Walks walks_within(const Shapes *shapes, int header, const Interior *interior)
{
    const Node *nodes = shapes->graph.nodes;
    Walks walks = {0};
    FOR_EACH (node, &interior->path)
        FOR_INSTRUCTIONS (access, nodes[*node].block)
            if (is_plain_access(shapes, access))
                add_access(shapes, header, interior, access, &walks);
    FOR_EACH (walk, &walks)
        FOR_EACH (node, &interior->reached)
            FOR_INSTRUCTIONS (other, nodes[*node].block)
                if (!walk->is_disturbed && disturbs(other, walk))
                    note_disturbance(&walks, walk, other);
    return walks;
}

/* Of a simple loop, and at most `limit` + 1. */
static unsigned length_of(const Graph *graph, int header, unsigned limit)
{
    unsigned length = 0;
    for (int node = header; node < graph->nodes[header].end; node++)
        FOR_INSTRUCTIONS (instruction, graph->nodes[node].block)
            if (++length > limit)
                return length;
    return length;
}

Walks find_walks(const Shapes *shapes, int node)
{
    const Graph *graph = &shapes->graph;
    if (!is_simple_loop(graph, node) || shapes->schedule.nodes[node].divergent_loop ||
        length_of(graph, node, 2 * LONGEST_COPIES) > 2 * LONGEST_COPIES)
        return (Walks){0};
    Interior whole = {0};
    int latch = graph_latch_of(graph, node);
    for (int inner = node; inner <= latch; inner++) {
        array_push(&whole.reached, inner);
        if (graph_dominates(graph, inner, latch))
            array_push(&whole.path, inner);
    }
    Walks walks = walks_within(shapes, node, &whole);
    interior_free(&whole);
    return walks;
}

static bool comes_from_data(const Shapes *shapes, LLVMValueRef value)
{
    Polynomial polynomial = polynomial_of(value);
    bool varies = shape_has_vector(shape_of(shapes, polynomial.root));
    for (unsigned place = 0; place < polynomial.count; place++)
        for (unsigned index = 0; index < polynomial.terms[place].degree; index++)
            varies |= shape_has_vector(shape_of(shapes, polynomial.terms[place].factors[index]));
    return varies;
}

/* Where data gives each lane its length, as in a sparse matrix, they seldom go far together. */
static Walks find_interior_walks(const Shapes *shapes, int header)
{
    const Graph *graph = &shapes->graph;
    Interior interior = find_interior(graph, header);
    bool goes_far = interior.tests.count > 0;
    if (goes_far && shapes->schedule.nodes[header].divergent_loop) {
        const InteriorTest *end = &interior.tests.items[0];
        LLVMBasicBlockRef preheader = graph->nodes[graph->nodes[header].dominator].block;
        goes_far = !comes_from_data(shapes, end->fixed) &&
                   !comes_from_data(shapes, phi_input(end->counter, preheader));
    }
    Walks walks = goes_far ? walks_within(shapes, header, &interior) : (Walks){0};
    interior_free(&interior);
    return walks;
}

void walks_free(Walks *walks)
{
    FOR_EACH (walk, walks)
        array_free(&walk->accesses);
    array_free(walks);
}

/* Enough to cross half a cache line, if the walk leaves no element out. Rows that share a set of
 * the cache would evict each other's second halves, so they move whole lines, which is more code.
 */
static unsigned steps_of(const Shapes *shapes, const Walk *walk)
{
    int64_t stride = shape_of(shapes, address_of(walk->accesses.items[0].instruction)).stride;
    unsigned bytes = stride != 0 && stride % CLASHING_STRIDE == 0 ? CACHE_LINE : CACHE_LINE / 2;
    int32_t length = abs(walk->step);
    uint64_t touched = 0;
    FOR_EACH (access, &walk->accesses)
        for (unsigned part = 0; part < part_count(accessed_type(access->instruction)); part++)
            touched |= UINT64_C(1) << ((access->offset % length + length + (int32_t)part) % length);
    unsigned steps = bytes / ((unsigned)length * walk->element_bytes);
    return __builtin_popcountll(touched) == length && steps > 1 ? steps : 1;
}

/* Of the accesses that grouping would join, or of one `instruction`. */
typedef struct GroupingGain {
    size_t accesses;
    unsigned steps;
} GroupingGain;

static GroupingGain gain_of(const Shapes *shapes, int header, bool is_guarded,
                            LLVMValueRef instruction)
{
    Walks walks = is_guarded ? find_interior_walks(shapes, header) : find_walks(shapes, header);
    GroupingGain gain = {0, 1};
    FOR_EACH (walk, &walks) {
        unsigned steps = steps_of(shapes, walk);
        if (steps == 1 || walk->is_disturbed || (walk->rivals != 0 && !is_guarded) ||
            (instruction != NULL && !has_access(walk, instruction)))
            continue;
        gain.accesses += walk->accesses.count;
        gain.steps = steps > gain.steps ? steps : gain.steps;
    }
    walks_free(&walks);
    return gain;
}

/* 0 unless it is a simple loop, and short enough. */
static unsigned most_copies(const Graph *graph, int header)
{
    if (!is_simple_loop(graph, header))
        return 0;
    unsigned most = LONGEST_COPIES / length_of(graph, header, LONGEST_COPIES / FEWEST_STEPS);
    return most < FEWEST_STEPS ? 0 : most;
}

Grouping choose_grouping(const Shapes *shapes, int header)
{
    unsigned most = most_copies(&shapes->graph, header);
    if (most == 0)
        return (Grouping){1, false};
    GroupingGain plain = gain_of(shapes, header, false, NULL);
    GroupingGain guarded = gain_of(shapes, header, true, NULL);
    bool is_guarded = guarded.accesses > plain.accesses;
    unsigned steps = is_guarded ? guarded.steps : plain.steps;
    return (Grouping){steps < most ? steps : most, is_guarded};
}

bool is_groupable_walk(const Shapes *shapes, int node, LLVMValueRef instruction)
{
    int header = shapes->graph.nodes[node].loop;
    return is_plain_access(shapes, instruction) &&
           access_kind(shapes, instruction) == ACCESS_SCATTERED &&
           most_copies(&shapes->graph, header) != 0 &&
           (gain_of(shapes, header, false, instruction).accesses > 0 ||
            gain_of(shapes, header, true, instruction).accesses > 0);
}

bool strides_together(const Shapes *shapes, LLVMValueRef access)
{
    const Graph *graph = &shapes->graph;
    int header = graph->nodes[node_of_instruction(graph, access)].loop;
    LLVMValueRef pointer = address_of(access);
    return header != NO_NODE && space_of(pointer) == IR_GLOBAL &&
           shape_of(shapes, pointer).stride == 0 && takes_long_steps(graph, header, pointer) &&
           !comes_from_data(shapes, pointer);
}

bool is_leftover_step(LLVMValueRef access)
{
    unsigned kind =
        LLVMGetMDKindIDInContext(LLVMGetValueContext(access), LEFTOVER_STEP, strlen(LEFTOVER_STEP));
    return LLVMGetMetadata(access, kind) != NULL;
}

/* A sum of integers or the like, whose order does not matter. */
static bool is_reduction(LLVMValueRef phi)
{
    LLVMValueRef next = phi_input(phi, LLVMGetInstructionParent(phi));
    for (LLVMValueRef link = phi; link != next; link = LLVMGetUser(LLVMGetFirstUse(link))) {
        LLVMUseRef use = LLVMGetFirstUse(link);
        if (use == NULL || LLVMGetNextUse(use) != NULL || ir_opcode(LLVMGetUser(use)) == LLVMPHI ||
            ir_opcode(LLVMGetUser(use)) != ir_opcode(next))
            return false;
    }
    FOR_USES (use, next) /* a prefix sum is none */
        if (LLVMGetUser(use) != phi &&
            LLVMGetInstructionParent(LLVMGetUser(use)) == LLVMGetInstructionParent(phi))
            return false;
    LLVMOpcode opcode = ir_opcode(next);
    return opcode == LLVMAdd || opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor ||
           is_extremum(next);
}

/* 1 for a plain access to the next scalar in each iteration, -1 to the one before, and else 0. */
static int direction_of(const Shapes *shapes, int header, LLVMValueRef access)
{
    LLVMTypeRef type = accessed_type(access);
    if (ir_opcode(access) == LLVMLoad) /* of neighbours, which LLVM has joined */
        type = ir_scalar_type(type);
    Polynomial address = polynomial_of(address_of(access));
    int32_t step;
    if (!is_plain_access(shapes, access) || member_count(type) != 0 ||
        !address_step(&shapes->graph, header, &address, &step) ||
        (uint64_t)llabs(step) != size_in_memory(shapes->module, type))
        return 0;
    return step < 0 ? -1 : 1;
}

/* LLVM gives up on a loop that may read what an earlier iteration wrote. */
static bool has_recurrence(LLVMValueRef store, int direction)
{
    Polynomial written = polynomial_of(address_of(store));
    int64_t size = (int64_t)size_in_memory(module_of(store), accessed_type(store));
    FOR_INSTRUCTIONS (load, LLVMGetInstructionParent(store)) {
        if (ir_opcode(load) != LLVMLoad)
            continue;
        Polynomial read = polynomial_of(address_of(load));
        int64_t behind = (int64_t)written.constant - read.constant;
        uint64_t bytes = size_in_memory(module_of(load), accessed_type(load));
        if (differ_by_constant(&read, &written) &&
            (direction > 0 ? behind > 0 : behind + size < (int64_t)bytes))
            return true;
    }
    return false;
}

bool is_streaming_loop(const Shapes *shapes, int node)
{
    const Graph *graph = &shapes->graph;
    if (!graph_is_header(graph, node) || graph->nodes[node].end != node + 1)
        return false;
    unsigned scattered = 0;
    FOR_INSTRUCTIONS (instruction, graph->nodes[node].block) {
        LLVMOpcode opcode = ir_opcode(instruction);
        int32_t step;
        if (opcode == LLVMLoad || opcode == LLVMStore) {
            if (direction_of(shapes, node, instruction) == 0)
                return false;
            scattered += access_kind(shapes, instruction) == ACCESS_SCATTERED;
        } else if (opcode == LLVMPHI) {
            if (!counter_step(graph, node, instruction, &step) && !is_reduction(instruction))
                return false;
        } else if (opcode != LLVMBr && !is_pure(instruction)) {
            return false;
        }
    }
    if (scattered == 0 || length_of(graph, node, LONGEST_COPIES) > LONGEST_COPIES)
        return scattered > 0;
    FOR_INSTRUCTIONS (store, graph->nodes[node].block)
        if (ir_opcode(store) == LLVMStore &&
            has_recurrence(store, direction_of(shapes, node, store)))
            return false;
    return true;
}
