/* Finds the loops in which a work-item may wait for another. That is any loop whose end depends on
 * what it reads from memory that others write, unless it is sure to end without their help:
 *
 *     do old = *p; while (atomic_cmpxchg(p, old, f(old)) != old);    each round, someone succeeds
 *     while ((job = atomic_inc(next)) < count) ...                   the counter runs out
 *     while (atomic_cmpxchg(&table[slot], FREE, key) != FREE) ...    others only take free slots
 */
#include "compiler/passes/cooperation/waiting.h"
#include "compiler/bridge/rewrite.h"
#include "compiler/ir/build.h"

/* A loop that only happens to read an atomic, as a hash table's does, then seldom yields. */
enum { SPINS_BETWEEN_YIELDS = 256 };

enum { DEEPEST = 8 };

typedef struct Cycle {
    const Graph *graph;
    int header;
    int latch;
    IrValues instructions;
    bool has_fence; /* which makes a plain load read memory again */
    bool synchronizes;
} Cycle;

/* The address space does not tell: on a GPU, generic pointers have the number of private ones. */
static bool may_be_shared(LLVMValueRef address)
{
    return LLVMIsAAllocaInst(underlying_object(address)) == NULL;
}

bool synchronizes(LLVMValueRef instruction)
{
    LLVMValueRef address = address_of(instruction);
    if (address == NULL)
        return ir_opcode(instruction) == LLVMFence;
    return (LLVMIsAtomic(instruction) || LLVMGetVolatile(instruction)) && may_be_shared(address);
}

bool any_synchronizes(LLVMValueRef function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTRUCTIONS (instruction, block)
            if (synchronizes(instruction))
                return true;
    return false;
}

static bool holds_block(const Cycle *cycle, LLVMBasicBlockRef block)
{
    return graph_loop_contains(cycle->graph, cycle->header, graph_node_of(cycle->graph, block));
}

static bool holds(const Cycle *cycle, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) != NULL && holds_block(cycle, LLVMGetInstructionParent(value));
}

static bool runs_each_time(const Cycle *cycle, LLVMValueRef instruction)
{
    return graph_dominates(cycle->graph,
                           graph_node_of(cycle->graph, LLVMGetInstructionParent(instruction)),
                           cycle->latch);
}

static bool is_choice(LLVMValueRef instruction)
{
    return ir_opcode(instruction) == LLVMBr && LLVMIsConditional(instruction);
}

static bool is_exit(const Cycle *cycle, LLVMValueRef branch)
{
    return is_choice(branch) && !(holds_block(cycle, LLVMGetSuccessor(branch, 0)) &&
                                  holds_block(cycle, LLVMGetSuccessor(branch, 1)));
}

/* ---- Loops that end by themselves ---- */

static LLVMValueRef without_casts(LLVMValueRef value)
{
    while (ir_opcode(value) == LLVMBitCast || ir_opcode(value) == LLVMAddrSpaceCast)
        value = LLVMGetOperand(value, 0);
    return value;
}

static bool is_result(LLVMValueRef value, LLVMValueRef exchange, unsigned member)
{
    return ir_opcode(value) == LLVMExtractValue && LLVMGetOperand(value, 0) == exchange &&
           LLVMGetIndices(value)[0] == member;
}

static bool is_equal_on_success(LLVMValueRef left, LLVMValueRef right, LLVMValueRef exchange)
{
    return is_result(without_casts(left), exchange, 0) &&
           without_casts(right) == without_casts(LLVMGetOperand(exchange, 1));
}

/* True if the exchange's success makes `value` nonzero, or with `nonzero` false, zero. */
static bool success_implies(LLVMValueRef value, bool nonzero, LLVMValueRef exchange)
{
    LLVMOpcode opcode = ir_opcode(value);
    if (opcode == LLVMZExt)
        return success_implies(LLVMGetOperand(value, 0), nonzero, exchange);
    if (opcode != LLVMXor && opcode != LLVMICmp && opcode != LLVMFCmp)
        return nonzero && is_result(value, exchange, 1);
    LLVMValueRef left = LLVMGetOperand(value, 0);
    LLVMValueRef right = LLVMGetOperand(value, 1);
    if (opcode == LLVMXor)
        return right == LLVMConstAllOnes(LLVMInt1TypeInContext(LLVMGetValueContext(value))) &&
               success_implies(left, !nonzero, exchange);
    bool is_equality = opcode == LLVMICmp ? LLVMGetICmpPredicate(value) == LLVMIntEQ
                                          : LLVMGetFCmpPredicate(value) == LLVMRealOEQ;
    bool is_inequality = opcode == LLVMICmp ? LLVMGetICmpPredicate(value) == LLVMIntNE
                                            : LLVMGetFCmpPredicate(value) == LLVMRealUNE;
    if (!is_equality && !is_inequality)
        return false;
    if (is_equal_on_success(left, right, exchange) || is_equal_on_success(right, left, exchange))
        return nonzero == is_equality;
    return LLVMIsNull(right) && success_implies(left, nonzero != is_equality, exchange);
}

/* True if from the second round on it is what the exchange's address last held. */
static bool is_fresh(const Cycle *cycle, LLVMValueRef value, LLVMValueRef exchange, int depth)
{
    value = without_casts(value);
    if (!holds(cycle, value) || depth == DEEPEST)
        return false;
    if (address_of(value) != NULL)
        return without_casts(address_of(value)) == without_casts(address_of(exchange));
    for (unsigned chosen = 1; chosen <= 2 && ir_opcode(value) == LLVMSelect; chosen++)
        if (success_implies(LLVMGetOperand(value, 0), chosen == 2, exchange))
            return is_fresh(cycle, LLVMGetOperand(value, chosen), exchange, depth + 1);
    if (ir_opcode(value) != LLVMPHI)
        return is_result(value, exchange, 0);
    for (unsigned index = 0; index < LLVMCountIncoming(value); index++)
        if (holds_block(cycle, LLVMGetIncomingBlock(value, index)) &&
            !is_fresh(cycle, LLVMGetIncomingValue(value, index), exchange, depth + 1))
            return false;
    return true;
}

/* The cmpxchg whose success takes this exit, or NULL. */
static LLVMValueRef exchange_for(const Cycle *cycle, LLVMValueRef branch)
{
    bool leaves_if_true = !holds_block(cycle, LLVMGetSuccessor(branch, 0));
    FOR_EACH (exchange, &cycle->instructions)
        if (ir_opcode(*exchange) == LLVMAtomicCmpXchg &&
            success_implies(LLVMGetCondition(branch), leaves_if_true, *exchange))
            return *exchange;
    return NULL;
}

static bool leaves_once_exchanged(const Cycle *cycle, LLVMValueRef branch)
{
    LLVMValueRef exchange = exchange_for(cycle, branch);
    return exchange != NULL && is_fresh(cycle, LLVMGetOperand(exchange, 1), exchange, 0);
}

typedef enum Trend { FALLS = -1, NO_TREND, RISES } Trend;

/* Of what gets `step` added in each round. One that the loop does not change is taken as positive.
 */
static Trend trend_of_step(const Cycle *cycle, LLVMValueRef step, bool subtracts)
{
    int64_t known = 1;
    if (holds(cycle, step) || (constant_integer(step, &known) && known == 0))
        return NO_TREND;
    return (known > 0) != subtracts ? RISES : FALLS;
}

static bool may_change_counter(LLVMValueRef instruction, LLVMValueRef counter)
{
    LLVMValueRef address = address_of(instruction);
    return address != NULL && ir_opcode(instruction) != LLVMLoad &&
           (address == counter || (LLVMIsAtomic(instruction) &&
                                   underlying_object(address) == underlying_object(counter)));
}

static Trend trend_of_atomic(const Cycle *cycle, LLVMValueRef atomic)
{
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
    if (operation != LLVMAtomicRMWBinOpAdd && operation != LLVMAtomicRMWBinOpSub)
        return NO_TREND;
    FOR_EACH (other, &cycle->instructions)
        if (*other != atomic && may_change_counter(*other, address_of(atomic)))
            return NO_TREND;
    /* A step that is 0 only at run time is a known way to poll. A queue has a use for the count. */
    LLVMUseRef use = LLVMGetFirstUse(atomic);
    if (!LLVMIsConstant(LLVMGetOperand(atomic, 1)) && (use == NULL || LLVMGetNextUse(use) == NULL))
        return NO_TREND;
    return trend_of_step(cycle, LLVMGetOperand(atomic, 1), operation == LLVMAtomicRMWBinOpSub);
}

/* Of what an atomic counter returns if `is_shared`, else of an induction variable. */
static Trend trend_of(const Cycle *cycle, LLVMValueRef value, bool is_shared)
{
    while (ir_opcode(value) == LLVMZExt || ir_opcode(value) == LLVMSExt)
        value = LLVMGetOperand(value, 0);
    LLVMBasicBlockRef header = cycle->graph->nodes[cycle->header].block;
    LLVMBasicBlockRef latch = cycle->graph->nodes[cycle->latch].block;
    if (ir_opcode(value) == LLVMPHI && LLVMGetInstructionParent(value) == header)
        value = phi_input(value, latch);
    if (!holds(cycle, value))
        return NO_TREND;
    if (is_shared)
        return ir_opcode(value) == LLVMAtomicRMW ? trend_of_atomic(cycle, value) : NO_TREND;
    if (ir_opcode(value) != LLVMAdd && ir_opcode(value) != LLVMSub)
        return NO_TREND;
    LLVMValueRef before = LLVMGetOperand(value, 0);
    if (ir_opcode(before) != LLVMPHI || LLVMGetInstructionParent(before) != header ||
        phi_input(before, latch) != value)
        return NO_TREND;
    return trend_of_step(cycle, LLVMGetOperand(value, 1), ir_opcode(value) == LLVMSub);
}

/* True of an exit that is taken once a counter has come to its bound, wherever that is read from.
 */
static bool leaves_once_counted(const Cycle *cycle, LLVMValueRef branch, bool is_shared)
{
    LLVMValueRef test = LLVMGetCondition(branch);
    if (ir_opcode(test) != LLVMICmp)
        return false;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    bool is_less = predicate == LLVMIntULT || predicate == LLVMIntULE || predicate == LLVMIntSLT ||
                   predicate == LLVMIntSLE;
    bool stays_if_true = holds_block(cycle, LLVMGetSuccessor(branch, 0));
    unsigned lesser = is_less != stays_if_true;
    return predicate != LLVMIntEQ && predicate != LLVMIntNE &&
           (trend_of(cycle, LLVMGetOperand(test, lesser), is_shared) == RISES ||
            trend_of(cycle, LLVMGetOperand(test, !lesser), is_shared) == FALLS);
}

/* At a barrier, too, every other work-item of the group gets its turn. */
static bool needs_no_help(const Cycle *cycle)
{
    FOR_EACH (instruction, &cycle->instructions) {
        bool is_enough =
            is_call_to(*instruction, PRIMITIVE_BARRIER) ||
            (is_exit(cycle, *instruction) && (leaves_once_counted(cycle, *instruction, true) ||
                                              leaves_once_exchanged(cycle, *instruction)));
        if (is_enough && runs_each_time(cycle, *instruction))
            return true;
    }
    return false;
}

/* ---- What a loop's end depends on ---- */

static bool polls(const Cycle *cycle, LLVMValueRef instruction)
{
    LLVMValueRef address = address_of(instruction);
    return address != NULL && ir_opcode(instruction) != LLVMStore &&
           (synchronizes(instruction) || (cycle->has_fence && may_be_shared(address)));
}

static bool implies_leaving(const Cycle *cycle, LLVMValueRef test, bool leaves_if_true,
                            LLVMValueRef exchange, int depth)
{
    if (success_implies(test, leaves_if_true, exchange))
        return true;
    if (depth == DEEPEST || !holds(cycle, test))
        return false;
    if (ir_opcode(test) == LLVMSelect) /* `a || b`, or `a && b` */
        return LLVMGetOperand(test, leaves_if_true ? 1 : 2) ==
                   ir_integer(LLVMTypeOf(test), leaves_if_true) &&
               (implies_leaving(cycle, LLVMGetOperand(test, 0), leaves_if_true, exchange,
                                depth + 1) ||
                implies_leaving(cycle, LLVMGetOperand(test, leaves_if_true ? 2 : 1), leaves_if_true,
                                exchange, depth + 1));
    return ir_opcode(test) == (leaves_if_true ? LLVMOr : LLVMAnd) &&
           (implies_leaving(cycle, LLVMGetOperand(test, 0), leaves_if_true, exchange, depth + 1) ||
            implies_leaving(cycle, LLVMGetOperand(test, 1), leaves_if_true, exchange, depth + 1));
}

static bool is_only_writer(LLVMValueRef exchange)
{
    LLVMValueRef object = underlying_object(address_of(exchange));
    FOR_BLOCKS (block, ir_function_of(exchange)) {
        FOR_INSTRUCTIONS (other, block) {
            if (other == exchange || ir_opcode(other) == LLVMLoad || !has_side_effects(other) ||
                is_hint(other))
                continue;
            if (address_of(other) == NULL ||
                (may_be_shared(address_of(other)) &&
                 may_share_object(object, underlying_object(address_of(other)))))
                return false;
        }
    }
    return true;
}

/* True of the search for a free slot in a hash table. Others only take slots at which this
 * work-item's search would have ended, so what they do never helps it. */
static bool only_claims(const Cycle *cycle)
{
    LLVMValueRef claim = NULL;
    FOR_EACH (instruction, &cycle->instructions) {
        if (!polls(cycle, *instruction))
            continue;
        if (claim != NULL || ir_opcode(*instruction) != LLVMAtomicCmpXchg)
            return false;
        claim = *instruction;
    }
    if (claim == NULL || !LLVMIsConstant(LLVMGetOperand(claim, 1)) ||
        !holds(cycle, address_of(claim)))
        return false;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(claim));
    return is_exit(cycle, branch) &&
           implies_leaving(cycle, LLVMGetCondition(branch),
                           !holds_block(cycle, LLVMGetSuccessor(branch, 0)), claim, 0) &&
           is_only_writer(claim);
}

typedef struct BackwardSlice {
    IrValues pending;
    Map seen;
    Map objects;      /* whose stores are in it */
    bool has_choices; /* every branch within the loop is in it */
} BackwardSlice;

static void add_choices(const Cycle *cycle, BackwardSlice *slice)
{
    if (slice->has_choices)
        return;
    slice->has_choices = true;
    FOR_EACH (branch, &cycle->instructions)
        if (is_choice(*branch) && !is_exit(cycle, *branch))
            array_push(&slice->pending, *branch);
}

static void add_stores(const Cycle *cycle, BackwardSlice *slice, LLVMValueRef load)
{
    LLVMValueRef object = underlying_object(address_of(load));
    if (map_get(&slice->objects, object) != NULL)
        return;
    map_set(&slice->objects, object, object);
    FOR_EACH (writer, &cycle->instructions) {
        bool copies = LLVMIsAMemIntrinsic(*writer) != NULL;
        if ((!copies && ir_opcode(*writer) != LLVMStore) ||
            (synchronizes(*writer) && !may_be_shared(object)))
            continue;
        if (may_share_object(object, underlying_object(LLVMGetOperand(*writer, !copies)))) {
            array_push(&slice->pending, *writer);
            add_choices(cycle, slice);
        }
    }
}

static void add_sources(const Cycle *cycle, BackwardSlice *slice, LLVMValueRef value)
{
    for (int index = 0; index < LLVMGetNumOperands(value); index++)
        array_push(&slice->pending, LLVMGetOperand(value, (unsigned)index));
    bool is_join = ir_opcode(value) == LLVMPHI &&
                   LLVMGetInstructionParent(value) != cycle->graph->nodes[cycle->header].block;
    if (is_join || (is_choice(value) && !slice->has_choices && !runs_each_time(cycle, value)))
        add_choices(cycle, slice);
    if (ir_opcode(value) == LLVMLoad)
        add_stores(cycle, slice, value);
}

/* A loop that counts up to a volatile bound does not wait for the bound to change. */
static bool end_depends_on_others(const Cycle *cycle)
{
    BackwardSlice slice = {0};
    FOR_EACH (branch, &cycle->instructions)
        if (is_exit(cycle, *branch) &&
            !(leaves_once_counted(cycle, *branch, false) && runs_each_time(cycle, *branch)))
            array_push(&slice.pending, *branch);
    bool depends = false;
    while (slice.pending.count > 0 && !depends) {
        LLVMValueRef value = slice.pending.items[--slice.pending.count];
        if (!holds(cycle, value) || map_get(&slice.seen, value) != NULL)
            continue;
        map_set(&slice.seen, value, value);
        depends = polls(cycle, value);
        add_sources(cycle, &slice, value);
    }
    array_free(&slice.pending);
    map_free(&slice.seen);
    map_free(&slice.objects);
    return depends;
}

/* The caller frees the instructions. */
static Cycle cycle_at(const Graph *graph, int header)
{
    Cycle cycle = {.graph = graph, .header = header, .latch = graph_latch_of(graph, header)};
    for (int node = header; node < graph->nodes[header].end; node++) {
        if (graph->nodes[node].block == NULL)
            continue;
        FOR_INSTRUCTIONS (instruction, graph->nodes[node].block) {
            array_push(&cycle.instructions, instruction);
            cycle.synchronizes |= synchronizes(instruction);
            cycle.has_fence |= ir_opcode(instruction) == LLVMFence;
        }
    }
    return cycle;
}

static bool may_wait(const Graph *graph, int header)
{
    Cycle cycle = cycle_at(graph, header);
    bool waits = cycle.synchronizes && end_depends_on_others(&cycle) && !needs_no_help(&cycle) &&
                 !only_claims(&cycle);
    array_free(&cycle.instructions);
    return waits;
}

LLVMValueRef exchange_that_ends(const Graph *graph, int header)
{
    Cycle cycle = cycle_at(graph, header);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(graph->nodes[cycle.latch].block);
    LLVMValueRef exchange = is_exit(&cycle, branch) && leaves_once_exchanged(&cycle, branch)
                                ? exchange_for(&cycle, branch)
                                : NULL;
    array_free(&cycle.instructions);
    return exchange;
}

NodeSet find_waiting_loops(const Graph *graph)
{
    NodeSet headers = {0};
    for (int node = 0; node < graph->count; node++)
        if (graph_is_header(graph, node) && may_wait(graph, node))
            array_push(&headers, node);
    return headers;
}

bool holds_waiting_loop(const Graph *graph, int header, const NodeSet *waiting)
{
    FOR_EACH (loop, waiting)
        if (graph_loop_contains(graph, header, *loop))
            return true;
    return false;
}

void yield_in_loops(const Graph *graph, const NodeSet *headers)
{
    FOR_EACH (header, headers) {
        LLVMBasicBlockRef latch = graph->nodes[graph_latch_of(graph, *header)].block;
        LLVMBasicBlockRef rest = split_block_at(LLVMGetBasicBlockTerminator(latch));
        LLVMBuilderRef builder = ir_builder_before(LLVMGetBasicBlockTerminator(latch));
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(latch));
        LLVMPositionBuilderAtEnd(builder, latch);

        LLVMTypeRef count = integer_type(builder, 32);
        LLVMValueRef variable = build_variable(builder, count, LLVMConstNull(count));
        LLVMValueRef spins = LLVMBuildAdd(builder, LLVMBuildLoad2(builder, count, variable, ""),
                                          build_i32(builder, 1), "");
        LLVMBuildStore(builder, spins, variable);
        spins = LLVMBuildURem(builder, spins, build_i32(builder, SPINS_BETWEEN_YIELDS), "");
        Fork fork = fork_begin(builder, LLVMBuildIsNull(builder, spins, ""), false);
        build_primitive(builder, PRIMITIVE_SPIN,
                        LLVMVoidTypeInContext(LLVMGetBuilderContext(builder)), NULL, 0);
        fork_end(&fork);
        LLVMBuildBr(builder, rest);
        LLVMDisposeBuilder(builder);
    }
}
