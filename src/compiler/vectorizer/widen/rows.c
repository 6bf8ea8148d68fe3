/* What neighbouring lanes find far apart, the work-items of the next rows may find side by side.
 * One that stands for them all moves that as a vector. Widened, this is a block that is transposed
 * in registers, so that both sides move whole cache lines.
 *
 *     out[y * n + x] = in[x * n + y];    ->    v = load <16 x float> &in[x * n + y];
 *                                              out[y * n + x] = v[0];
 *                                              out[(y + 1) * n + x] = v[1]; ...
 *
 * Each instruction is followed by its copies, so each work-item keeps its own order. */
#include "compiler/vectorizer/widen/rows.h"

#include "compiler/ir/build.h"
#include "compiler/ir/simplify.h"
#include "compiler/vectorizer/analysis/access.h"
#include "compiler/vectorizer/analysis/packing.h"
#include "compiler/vectorizer/analysis/polynomial.h"

enum { FEWEST_ROWS = 4, MOST_ROWS = 16, CACHE_LINE = 64 };

typedef struct RowCopies {
    LLVMValueRef rows[MOST_ROWS];
    bool is_run; /* an access whose copies are adjacent */
} RowCopies;

typedef struct RowStack {
    const Shapes *shapes;
    LLVMBuilderRef builder;
    unsigned rows;
    RowCopies *copies; /* by shape_index */
} RowStack;

static bool is_access(LLVMValueRef instruction)
{
    return ir_opcode(instruction) == LLVMLoad || ir_opcode(instruction) == LLVMStore;
}

/* True if all work-items take one path, and only compute, load and store on it. */
static bool is_straight(const Shapes *shapes)
{
    for (int node = 0; node < shapes->graph.count - 1; node++) {
        if (shapes->graph.nodes[node].loop != NO_NODE ||
            shapes->schedule.nodes[node].divergent_branch)
            return false;
        FOR_INSTRUCTIONS (instruction, shapes->graph.nodes[node].block) {
            bool is_plain = is_access(instruction)
                                ? !is_volatile_or_atomic(instruction)
                                : is_pure(instruction) || is_division(instruction) ||
                                      is_call_to(instruction, PRIMITIVE_ALL) ||
                                      LLVMIsATerminatorInst(instruction) != NULL;
            if (!is_plain)
                return false;
        }
    }
    return true;
}

/* True of a gather or scatter whose address moves on by its own size from each row to the next. */
static bool runs_across_rows(const Shapes *shapes, LLVMValueRef instruction)
{
    if (!is_access(instruction) || access_kind(shapes, instruction) != ACCESS_SCATTERED ||
        !points_into_small_object(shapes, address_of(instruction)))
        return false;
    Polynomial address = polynomial_of(address_of(instruction));
    int64_t step = 0;
    for (unsigned place = 0; place < address.count; place++) {
        const Monomial *term = &address.terms[place];
        for (unsigned index = 0; index < term->degree; index++) {
            LLVMValueRef factor = term->factors[index];
            if (!shape_of(shapes, factor).per_packet)
                continue;
            if (term->degree > 1 || LLVMIsAArgument(factor) == NULL)
                return false;
            step += term->coefficient *
                    shapes->packing.parameters[shape_index(shapes, factor)].per_packet;
        }
    }
    MemoryAccess access = access_of(shapes, instruction);
    return !shape_of(shapes, address.root).per_packet && !is_pointer(access.element) &&
           step == (int64_t)access.count * access.element_bytes && access.count < MOST_ROWS &&
           2 * step <= CACHE_LINE && (step & (step - 1)) == 0;
}

static LLVMValueRef in_row(const RowStack *stack, LLVMValueRef value, unsigned row)
{
    return shape_of(stack->shapes, value).per_packet
               ? stack->copies[shape_index(stack->shapes, value)].rows[row]
               : value;
}

/* How many rows' copies of the access move as one vector. */
static unsigned rows_in_run(const RowStack *stack, const MemoryAccess *access)
{
    unsigned rows = stack->rows;
    while (rows * access->count > MOST_ROWS ||
           rows * access->count * access->element_bytes > CACHE_LINE)
        rows /= 2;
    return rows;
}

static void join_copies(const RowStack *stack, LLVMValueRef instruction, RowCopies *copies)
{
    LLVMBuilderRef builder = stack->builder;
    MemoryAccess access = access_of(stack->shapes, instruction);
    unsigned rows = rows_in_run(stack, &access);
    LLVMTypeRef type = LLVMVectorType(access.element, rows * access.count);
    for (unsigned first = 0; first < stack->rows; first += rows) {
        LLVMValueRef address = build_field(builder, in_row(stack, access.pointer, 0),
                                           (int64_t)first * access.count * access.element_bytes);
        LLVMValueRef run = access.stores ? LLVMGetPoison(type)
                                         : build_load(builder, type, address, access.alignment);
        for (unsigned row = first; row < first + rows; row++) {
            LLVMValueRef own = access.stores ? in_row(stack, LLVMGetOperand(instruction, 0), row)
                                             : LLVMGetPoison(LLVMTypeOf(instruction));
            for (unsigned part = 0; part < access.count; part++) {
                unsigned place = (row - first) * access.count + part;
                if (access.stores)
                    run = build_set_part(builder, run, place, build_get_part(builder, own, part));
                else
                    own = build_set_part(builder, own, part, build_get_part(builder, run, place));
            }
            copies->rows[row] = own;
        }
        if (access.stores)
            build_store(builder, run, address, access.alignment);
    }
}

static void make_copies(const RowStack *stack, LLVMValueRef instruction, RowCopies *copies)
{
    for (unsigned row = 0; row < stack->rows; row++) {
        IrValues operands = {0};
        for (unsigned index = 0; index < operand_count(instruction); index++)
            array_push(&operands, in_row(stack, LLVMGetOperand(instruction, index), row));
        copies->rows[row] = build_copy(stack->builder, instruction, operands.items);
        array_free(&operands);
    }
}

static void test_every_row(const RowStack *stack, LLVMValueRef call)
{
    LLVMValueRef test = LLVMGetOperand(call, 0);
    LLVMValueRef all = in_row(stack, test, 0);
    for (unsigned row = 1; row < stack->rows; row++)
        all = LLVMBuildAnd(stack->builder, all, in_row(stack, test, row), "");
    LLVMSetOperand(call, 0, all);
}

static void copy_parameters(const RowStack *stack)
{
    LLVMValueRef function = stack->shapes->graph.function;
    for (unsigned index = 0; index < LLVMCountParams(function); index++) {
        LLVMValueRef first = LLVMGetParam(function, index);
        int64_t step = stack->shapes->packing.parameters[index].per_packet;
        for (unsigned row = 0; row < stack->rows && step != 0; row++)
            stack->copies[index].rows[row] =
                row == 0 ? first
                         : build_steps(stack->builder, first, build_i32(stack->builder, row), step);
    }
}

static void stack_function(const RowStack *stack, const IrValues *instructions)
{
    const Shapes *shapes = stack->shapes;
    copy_parameters(stack);
    IrValues copied = {0};
    FOR_EACH (instruction, instructions) {
        RowCopies *copies = &stack->copies[shape_index(shapes, *instruction)];
        LLVMPositionBuilderBefore(stack->builder, *instruction);
        if (is_call_to(*instruction, PRIMITIVE_ALL))
            test_every_row(stack, *instruction);
        if (!shape_of(shapes, *instruction).per_packet)
            continue;
        (copies->is_run ? join_copies : make_copies)(stack, *instruction, copies);
        array_push(&copied, *instruction);
    }
    while (copied.count > 0)
        LLVMInstructionEraseFromParent(copied.items[--copied.count]);
    array_free(&copied);
}

/* A tile of a known size must be a whole number of stacks. */
static unsigned rows_that_fit(const Planner *planner, size_t length)
{
    const Layout *layout = &planner->plan.layout;
    unsigned lanes = known_extent(layout, layout->axes[0]);
    unsigned room = known_extent(layout, layout->axes[1]);
    if (layout->arrangement != ARRANGE_FLAT && (lanes == 0 || lanes % layout->width != 0))
        return 1;
    unsigned rows = layout->width;
    while (rows > 1 && (room % rows != 0 ||
                        rows * length > planner->request->unit->thresholds.interleaved_region))
        rows /= 2;
    return rows < FEWEST_ROWS ? 1 : rows;
}

/* In an order in which each follows its operands. The caller frees the array. */
static IrValues instructions_in_order(const Graph *graph)
{
    IrValues instructions = {0};
    for (int node = 0; node < graph->count; node++)
        if (graph->nodes[node].block != NULL)
            FOR_INSTRUCTIONS (instruction, graph->nodes[node].block)
                array_push(&instructions, instruction);
    return instructions;
}

unsigned stack_rows(const Planner *planner, LLVMValueRef function)
{
    const Layout *layout = &planner->plan.layout;
    IrValues instructions = instructions_of(function);
    unsigned rows = rows_that_fit(planner, instructions.count);
    array_free(&instructions);
    if (rows == 1 || !uses_id(function, layout->axes[1]) ||
        (layout->arrangement == ARRANGE_FLAT && !planner->plan.transposes))
        return 1;

    Shapes *shapes = analyze_packing(planner, function, 2, PACKETS_ACROSS_LANES);
    RowStack stack = {shapes, ir_builder_at_entry(function), rows,
                      allocate(shapes->count, sizeof(RowCopies))};
    bool has_runs = false;
    if (is_straight(shapes))
        instructions = instructions_in_order(&shapes->graph);
    FOR_EACH (instruction, &instructions) {
        bool is_run = runs_across_rows(shapes, *instruction);
        stack.copies[shape_index(shapes, *instruction)].is_run = is_run;
        has_runs |= is_run;
    }
    if (has_runs)
        stack_function(&stack, &instructions);
    array_free(&instructions);
    free(stack.copies);
    LLVMDisposeBuilder(stack.builder);
    shapes_free(shapes);
    if (has_runs)
        ir_simplify(function, IR_SWEEP, planner->request->machine);
    return has_runs ? rows : 1;
}
