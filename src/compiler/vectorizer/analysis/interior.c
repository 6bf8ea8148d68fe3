/* Finds the tests whose outcome changes at most twice in a loop's course. */
#include "compiler/vectorizer/analysis/interior.h"

#include "compiler/ir/build.h"

enum { DEEPEST = 4, LONGEST_STEP = 1024, MOST_TESTS = 8, NO_SIDE = -1 };

typedef struct InteriorSearch {
    const Graph *graph;
    int header;
    Interior *interior;
} InteriorSearch;

static bool adds(LLVMValueRef value)
{
    return ir_opcode(value) == LLVMAdd || (ir_opcode(value) == LLVMOr && LLVMGetIsDisjoint(value));
}

static bool is_extension(LLVMValueRef value)
{
    return ir_opcode(value) == LLVMSExt || ir_opcode(value) == LLVMZExt;
}

static bool is_fixed(const InteriorSearch *search, LLVMValueRef value)
{
    return !is_made_in_loop(search->graph, search->header, value);
}

/* What an integer plus a constant, or a pointer plus one, adds to operand 0. */
static bool constant_offset(LLVMValueRef value, int64_t *offset)
{
    GepTerms terms;
    if (ir_opcode(value) != LLVMGetElementPtr)
        return adds(value) && constant_integer(LLVMGetOperand(value, 1), offset);
    if (!gep_terms(value, module_of(value), &terms))
        return false;
    *offset = terms.constant;
    return terms.count == 0;
}

/* Follows `moving` down to its counter, and fills in that and the steps. */
static bool find_counter(const InteriorSearch *search, InteriorTest *test)
{
    LLVMValueRef value = test->moving;
    int64_t sign = 1;
    for (int depth = 0; ir_opcode(value) != LLVMPHI; depth++) {
        int64_t offset;
        bool subtracts = ir_opcode(value) == LLVMSub;
        if (depth == DEEPEST || is_fixed(search, value))
            return false;
        unsigned side = 0;
        if (subtracts || adds(value)) {
            side = is_fixed(search, LLVMGetOperand(value, 0));
            if (!is_fixed(search, LLVMGetOperand(value, !side)))
                return false;
        } else if (!is_extension(value) && !constant_offset(value, &offset)) {
            return false;
        }
        sign = subtracts && side == 1 ? -sign : sign;
        value = LLVMGetOperand(value, side);
    }
    const Graph *graph = search->graph;
    if (node_of_instruction(graph, value) != search->header ||
        (is_integer(LLVMTypeOf(value)) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) < 32))
        return false;
    LLVMValueRef next = phi_input(value, graph->nodes[graph_latch_of(graph, search->header)].block);
    if (!constant_offset(next, &test->counter_step) || LLVMGetOperand(next, 0) != value ||
        test->counter_step == 0 || test->counter_step > LONGEST_STEP ||
        test->counter_step < -LONGEST_STEP)
        return false;
    test->counter = value;
    test->step = sign * test->counter_step;
    return true;
}

static const struct {
    LLVMIntPredicate opposite;
    LLVMIntPredicate mirrored;
} predicates[] = {
    {LLVMIntNE, LLVMIntEQ},   {LLVMIntEQ, LLVMIntNE},   {LLVMIntULE, LLVMIntULT},
    {LLVMIntULT, LLVMIntULE}, {LLVMIntUGE, LLVMIntUGT}, {LLVMIntUGT, LLVMIntUGE},
    {LLVMIntSLE, LLVMIntSLT}, {LLVMIntSLT, LLVMIntSLE}, {LLVMIntSGE, LLVMIntSGT},
    {LLVMIntSGT, LLVMIntSGE},
}; /* from LLVMIntEQ on */

static LLVMValueRef unclamped(const Interior *interior, LLVMValueRef value)
{
    FOR_EACH (test, &interior->tests)
        if (test->instruction == value)
            return test->outcome;
    return value;
}

/* `predicate` is of the instruction's operands, in their order. */
static bool add_test(const InteriorSearch *search, LLVMValueRef instruction,
                     LLVMIntPredicate predicate, LLVMValueRef outcome)
{
    unsigned side = is_fixed(search, LLVMGetOperand(instruction, 0));
    InteriorTest test = {.moving = unclamped(search->interior, LLVMGetOperand(instruction, side)),
                         .predicate =
                             side == 0 ? predicate : predicates[predicate - LLVMIntEQ].mirrored,
                         .fixed = LLVMGetOperand(instruction, !side),
                         .instruction = instruction,
                         .outcome = outcome};
    if (predicate == LLVMIntEQ || is_vector(LLVMTypeOf(test.moving)) ||
        search->interior->tests.count == MOST_TESTS || !is_fixed(search, test.fixed) ||
        !find_counter(search, &test))
        return false;
    array_push(&search->interior->tests, test);
    return true;
}

static bool assume_parts(const InteriorSearch *search, LLVMValueRef condition, bool truth,
                         int depth)
{
    LLVMOpcode opcode = ir_opcode(condition);
    LLVMValueRef outcome = ir_integer(LLVMTypeOf(condition), truth);
    if (opcode == LLVMICmp) {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(condition);
        return add_test(search, condition,
                        truth ? predicate : predicates[predicate - LLVMIntEQ].opposite, outcome);
    }
    /* `a && b` is a select with false as its last operand, and `a || b` has true before that. */
    unsigned second = opcode == LLVMSelect && !truth ? 2 : 1;
    bool needs_both = opcode == LLVMSelect ? LLVMGetOperand(condition, 3 - second) ==
                                                 ir_integer(LLVMTypeOf(condition), !truth)
                                           : opcode == (truth ? LLVMAnd : LLVMOr);
    return needs_both && depth < DEEPEST &&
           assume_parts(search, LLVMGetOperand(condition, 0), truth, depth + 1) &&
           assume_parts(search, LLVMGetOperand(condition, second), truth, depth + 1);
}

static bool assume_side(const InteriorSearch *search, int node, int side)
{
    size_t count = search->interior->tests.count;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(search->graph->nodes[node].block);
    if (assume_parts(search, LLVMGetCondition(branch), side == 0, 0))
        return true;
    search->interior->tests.count = count;
    return false;
}

static bool guards_access(const Graph *graph, int node, int side)
{
    int arm = graph->nodes[node].successors[side];
    if (LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(graph->nodes[arm].block))) != NULL)
        return false;
    FOR_INSTRUCTIONS (instruction, graph->nodes[arm].block)
        if (address_of(instruction) != NULL)
            return true;
    return false;
}

/* A counter seldom equals something. Otherwise a test is there to keep an access in bounds. */
static int usual_side(const Graph *graph, int node)
{
    LLVMValueRef test = LLVMGetCondition(LLVMGetBasicBlockTerminator(graph->nodes[node].block));
    bool guards[] = {guards_access(graph, node, 0), guards_access(graph, node, 1)};
    while (ir_opcode(test) == LLVMAnd || ir_opcode(test) == LLVMOr || ir_opcode(test) == LLVMSelect)
        test = LLVMGetOperand(test, 0);
    if (ir_opcode(test) == LLVMICmp && LLVMGetICmpPredicate(test) <= LLVMIntNE)
        return LLVMGetICmpPredicate(test) == LLVMIntEQ;
    return guards[0] == guards[1] ? NO_SIDE : guards[1];
}

static void assume_no_clamp(const InteriorSearch *search, LLVMValueRef clamp)
{
    static const struct {
        const char *name;
        LLVMIntPredicate predicate;
    } kinds[] = {
        {"smin", LLVMIntSLE}, {"smax", LLVMIntSGE}, {"umin", LLVMIntULE}, {"umax", LLVMIntUGE}};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        if (!is_intrinsic(clamp, kinds[kind].name))
            continue;
        unsigned side = is_fixed(search, LLVMGetOperand(clamp, 0));
        LLVMIntPredicate predicate = kinds[kind].predicate;
        add_test(search, clamp, side == 0 ? predicate : predicates[predicate - LLVMIntEQ].mirrored,
                 unclamped(search->interior, LLVMGetOperand(clamp, side)));
    }
}

Interior find_interior(const Graph *graph, int header)
{
    Interior interior = {0};
    InteriorSearch search = {graph, header, &interior};
    int latch = graph_latch_of(graph, header);
    if (!assume_side(&search, latch, graph->nodes[latch].successors[1] == header))
        return interior;
    bool *is_reached = allocate((size_t)(latch - header) + 1, sizeof *is_reached);
    is_reached[0] = true;
    int furthest = header; /* that an edge so far leads to */
    for (int node = header; node <= latch; node++) {
        const Node *source = &graph->nodes[node];
        if (!is_reached[node - header])
            continue;
        array_push(&interior.reached, node);
        if (furthest == node) {
            array_push(&interior.path, node);
            FOR_INSTRUCTIONS (instruction, source->block)
                if (is_extremum(instruction))
                    assume_no_clamp(&search, instruction);
        }
        int usual =
            node < latch && source->successor_count == 2 ? usual_side(graph, node) : NO_SIDE;
        bool is_assumed = usual != NO_SIDE && furthest == node && assume_side(&search, node, usual);
        for (int side = 0; side < source->successor_count && node < latch; side++) {
            if (is_assumed && side != usual)
                continue;
            is_reached[source->successors[side] - header] = true;
            furthest = source->successors[side] > furthest ? source->successors[side] : furthest;
        }
    }
    free(is_reached);
    return interior;
}

void interior_free(Interior *interior)
{
    array_free(&interior->tests);
    array_free(&interior->reached);
    array_free(&interior->path);
}

Polynomial address_in_interior(const Interior *interior, LLVMValueRef pointer)
{
    Polynomial address = polynomial_of(pointer);
    FOR_EACH (test, &interior->tests)
        if (is_extremum(test->instruction))
            substitute_factor(&address, test->instruction, test->outcome);
    return address;
}

/* Without the original's flags, as that iteration may never come. */
static LLVMValueRef build_moving(LLVMBuilderRef builder, const InteriorTest *test,
                                 LLVMValueRef value, LLVMValueRef counter, int depth)
{
    if (value == test->counter)
        return counter;
    bool is_binary = adds(value) || ir_opcode(value) == LLVMSub;
    int64_t offset = 0;
    if (depth == DEEPEST || !(is_binary || is_extension(value) || constant_offset(value, &offset)))
        return value;
    LLVMValueRef old[] = {LLVMGetOperand(value, 0), is_binary ? LLVMGetOperand(value, 1) : NULL};
    LLVMValueRef left = build_moving(builder, test, old[0], counter, depth + 1);
    LLVMValueRef right = is_binary ? build_moving(builder, test, old[1], counter, depth + 1) : NULL;
    if (left == old[0] && right == old[1])
        return value;
    if (is_binary)
        return LLVMBuildBinOp(builder, adds(value) ? LLVMAdd : LLVMSub, left, right, "");
    return is_extension(value)
               ? LLVMBuildCast(builder, ir_opcode(value), left, LLVMTypeOf(value), "")
               : build_field(builder, left, offset);
}

static LLVMValueRef as_integer(LLVMBuilderRef builder, LLVMValueRef value)
{
    return is_pointer(LLVMTypeOf(value))
               ? ir_coerce(builder, value, ir_size_type(current_module(builder)))
               : value;
}

/* It holds at both ends, and nothing wraps round between them. */
static LLVMValueRef build_test(LLVMBuilderRef builder, const InteriorTest *test,
                               LLVMValueRef counter, unsigned steps)
{
    LLVMValueRef ends[2];
    for (unsigned end = 0; end < 2; end++) {
        LLVMValueRef then = build_steps(builder, counter, build_i32(builder, end * (steps - 1LL)),
                                        test->counter_step);
        ends[end != (test->step < 0)] =
            as_integer(builder, build_moving(builder, test, test->moving, then, 0));
    }
    LLVMValueRef fixed = as_integer(builder, test->fixed);
    LLVMValueRef span = ir_integer(LLVMTypeOf(fixed), llabs(test->step) * (steps - 1));
    LLVMValueRef is_even =
        LLVMBuildICmp(builder, LLVMIntEQ, LLVMBuildSub(builder, ends[1], ends[0], ""), span, "");
    LLVMValueRef holds =
        test->predicate == LLVMIntNE
            ? LLVMBuildICmp(builder, LLVMIntUGT, LLVMBuildSub(builder, fixed, ends[0], ""), span,
                            "")
            : LLVMBuildICmp(builder, test->predicate >= LLVMIntSGT ? LLVMIntSLT : LLVMIntULT,
                            ends[0], ends[1], "");
    for (unsigned end = 0; end < 2 && test->predicate != LLVMIntNE; end++)
        holds = LLVMBuildAnd(builder, holds,
                             LLVMBuildICmp(builder, test->predicate, ends[end], fixed, ""), "");
    return LLVMBuildAnd(builder, is_even, holds, "");
}

LLVMValueRef build_interior_test(LLVMBuilderRef builder, const Interior *interior, const Map *phis,
                                 unsigned steps)
{
    LLVMValueRef all = NULL;
    FOR_EACH (test, &interior->tests) {
        LLVMValueRef holds = LLVMBuildFreeze(
            builder, build_test(builder, test, map_get(phis, test->counter), steps), "");
        all = all == NULL ? holds : LLVMBuildAnd(builder, all, holds, "");
    }
    return all;
}
