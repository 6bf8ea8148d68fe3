/* Makes a work-item read several steps of its walk at once. Widened, that is one short vector for
 * each lane and a transposition, which costs far less than a gather for each step.
 *
 *     for (j = 0; j < n; j++)              for (j = 0; j + 8 <= n; j += 8) {
 *         sum += row[j];            ->         v = load <8 x float> &row[j];
 *                                              sum += v[0]; ... sum += v[7];
 *                                          } and the old loop for the rest
 */
#include "compiler/spmd/walk.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/spmd/build.h"
#include "compiler/spmd/optimize.h"
#include "compiler/spmd/widen.h"

enum { STEPS = 8, LONGEST_BODY = 64, DEEPEST = 8 };

static bool is_whole_loop(const Graph *graph, int node)
{
    return graph_is_header(graph, node) && graph->nodes[node].end == node + 1;
}

static bool is_in(LLVMBasicBlockRef loop, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) != NULL && LLVMGetInstructionParent(value) == loop;
}

static bool counter_step(LLVMValueRef phi, int64_t *step)
{
    LLVMValueRef next = phi_input(phi, LLVMGetInstructionParent(phi));
    GepTerms terms;
    if (ir_opcode(next) == LLVMAdd)
        return LLVMGetOperand(next, 0) == phi && constant_integer(LLVMGetOperand(next, 1), step);
    if (ir_opcode(next) != LLVMGetElementPtr || LLVMGetOperand(next, 0) != phi ||
        !gep_terms(next, module_of(next), &terms))
        return false;
    *step = terms.constant;
    return terms.count == 0;
}

static bool step_of(LLVMBasicBlockRef loop, LLVMValueRef value, int depth, uint32_t *step);

static bool address_step(LLVMBasicBlockRef loop, LLVMValueRef gep, int depth, uint32_t *step)
{
    GepTerms terms;
    if (!gep_terms(gep, module_of(gep), &terms) ||
        !step_of(loop, LLVMGetOperand(gep, 0), depth + 1, step))
        return false;
    for (unsigned term = 0; term < terms.count; term++) {
        uint32_t part;
        if (!step_of(loop, terms.terms[term].index, depth + 1, &part))
            return false;
        *step += part * (uint32_t)terms.terms[term].scale;
    }
    return true;
}

/* How much a value grows in each iteration, modulo 2^32. Within a small object that is exact. */
static bool step_of(LLVMBasicBlockRef loop, LLVMValueRef value, int depth, uint32_t *step)
{
    *step = 0;
    if (!is_in(loop, value))
        return true;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (depth > DEEPEST ||
        !(is_pointer(type) || (is_integer(type) && LLVMGetIntTypeWidth(type) >= 32)))
        return false;

    LLVMOpcode opcode = ir_opcode(value);
    int64_t constant = 0;
    if (opcode == LLVMPHI) {
        bool counts = counter_step(value, &constant);
        *step = (uint32_t)constant;
        return counts;
    }
    if (opcode == LLVMGetElementPtr)
        return address_step(loop, value, depth, step);
    if (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc ||
        opcode == LLVMAddrSpaceCast)
        return step_of(loop, LLVMGetOperand(value, 0), depth + 1, step);

    uint32_t right;
    if (LLVMIsABinaryOperator(value) == NULL ||
        !step_of(loop, LLVMGetOperand(value, 0), depth + 1, step) ||
        !step_of(loop, LLVMGetOperand(value, 1), depth + 1, &right))
        return false;
    bool by_constant = constant_integer(LLVMGetOperand(value, 1), &constant);
    if (opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(value)))
        *step += right;
    else if (opcode == LLVMSub)
        *step -= right;
    else if (opcode == LLVMMul && by_constant)
        *step *= (uint32_t)constant;
    else if (opcode == LLVMShl && by_constant && (uint64_t)constant < 32)
        *step <<= constant;
    else
        return false;
    return true;
}

/* True of a plain access to the next scalar in each iteration. */
static bool walks(LLVMValueRef access)
{
    LLVMTypeRef type = accessed_type(access);
    uint32_t step;
    return !is_volatile_or_atomic(access) && member_count(type) == 0 &&
           LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module_of(access)), type) % 8 == 0 &&
           step_of(LLVMGetInstructionParent(access), address_of(access), 0, &step) &&
           step == size_in_memory(module_of(access), type);
}

/* A sum or the like, whose order does not matter. */
static bool is_reduction(LLVMValueRef phi)
{
    LLVMValueRef next = phi_input(phi, LLVMGetInstructionParent(phi));
    FOR_USES (use, phi)
        if (LLVMGetUser(use) != next)
            return false;
    LLVMOpcode opcode = ir_opcode(next);
    if (is_floating(LLVMTypeOf(phi)))
        return (opcode == LLVMFAdd || is_intrinsic(next, "fmuladd")) &&
               (LLVMGetFastMathFlags(next) & LLVMFastMathAllowReassoc);
    return opcode == LLVMAdd || opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor ||
           is_extremum(next);
}

bool is_streaming_loop(const Shapes *shapes, int node)
{
    if (!is_whole_loop(&shapes->graph, node))
        return false;
    LLVMBasicBlockRef loop = shapes->graph.nodes[node].block;
    unsigned streams = 0;
    FOR_INSTRUCTIONS (instruction, loop) {
        LLVMOpcode opcode = ir_opcode(instruction);
        int64_t step;
        if (opcode == LLVMLoad || opcode == LLVMStore) {
            if (!walks(instruction))
                return false;
            streams += access_kind(shapes, instruction) == ACCESS_SCATTERED;
        } else if (opcode == LLVMPHI) {
            if (!counter_step(instruction, &step) && !is_reduction(instruction))
                return false;
        } else if (opcode != LLVMBr && !is_pure(instruction)) {
            return false;
        }
    }
    return streams > 0;
}

static LLVMValueRef object_of(LLVMValueRef pointer)
{
    while (ir_opcode(pointer) == LLVMGetElementPtr || ir_opcode(pointer) == LLVMAddrSpaceCast)
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

static bool is_unaliased(LLVMValueRef function, LLVMValueRef object)
{
    for (unsigned index = 0; index < LLVMCountParams(function); index++)
        if (LLVMGetParam(function, index) == object)
            return ir_attribute(function, index + 1, "noalias") != NULL;
    return false;
}

static bool may_overwrite(LLVMValueRef writer, LLVMValueRef load)
{
    if (ir_opcode(writer) != LLVMStore || is_volatile_or_atomic(writer))
        return true;
    LLVMValueRef read = object_of(address_of(load));
    LLVMValueRef written = object_of(address_of(writer));
    if (space_of(read) != IR_GENERIC && space_of(written) != IR_GENERIC &&
        (space_of(read) == IR_LOCAL) != (space_of(written) == IR_LOCAL))
        return false;
    if (LLVMIsAArgument(read) == NULL || LLVMIsAArgument(written) == NULL || read == written)
        return true;
    return space_of(written) != SPACE_LANES && !is_unaliased(ir_function_of(load), read);
}

bool is_groupable_walk(const Shapes *shapes, int node, LLVMValueRef instruction)
{
    if (ir_opcode(instruction) != LLVMLoad || !is_whole_loop(&shapes->graph, node) ||
        shapes->schedule.stops[node].divergent_loop ||
        !points_into_small_object(shapes, address_of(instruction)) ||
        space_of(address_of(instruction)) == SPACE_LANES ||
        access_kind(shapes, instruction) != ACCESS_SCATTERED || !walks(instruction))
        return false;
    unsigned length = 0;
    FOR_INSTRUCTIONS (other, shapes->graph.nodes[node].block)
        if (++length > LONGEST_BODY ||
            (has_side_effects(other) && may_overwrite(other, instruction)))
            return false;
    return true;
}

static unsigned kind_named(LLVMContextRef context, const char *name)
{
    return LLVMGetMDKindIDInContext(context, name, (unsigned)strlen(name));
}

static void ask_to_unroll(LLVMBasicBlockRef loop)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop);
    LLVMContextRef context = LLVMGetValueContext(branch);
    const char *name = "llvm.loop.unroll.count";
    LLVMMetadataRef wish[] = {
        LLVMMDStringInContext2(context, name, strlen(name)),
        LLVMValueAsMetadata(ir_integer(LLVMInt32TypeInContext(context), STEPS))};
    /* A loop's node starts with itself. */
    LLVMMetadataRef members[] = {LLVMTemporaryMDNode(context, NULL, 0),
                                 LLVMMDNodeInContext2(context, wish, COUNT_OF(wish))};
    LLVMMetadataRef node = LLVMMDNodeInContext2(context, members, COUNT_OF(members));
    LLVMMetadataReplaceAllUsesWith(members[0], node);
    LLVMSetMetadata(branch, kind_named(context, "llvm.loop"), LLVMMetadataAsValue(context, node));
}

/* Copies of a load keep its mark. If a block has them all, they are those of adjacent steps. */
static void join_copies(LLVMValueRef first, unsigned mark_kind)
{
    LLVMValueRef mark = LLVMGetMetadata(first, mark_kind);
    IrValues copies = {0};
    for (LLVMValueRef other = first; other != NULL; other = LLVMGetNextInstruction(other)) {
        if (LLVMGetMetadata(other, mark_kind) == mark) {
            LLVMSetMetadata(other, mark_kind, NULL);
            array_push(&copies, other);
        }
    }
    if (copies.count == STEPS) {
        LLVMBuilderRef builder = ir_builder_before(first);
        LLVMValueRef all = build_load(builder, LLVMVectorType(LLVMTypeOf(first), STEPS),
                                      address_of(first), LLVMGetAlignment(first));
        for (unsigned step = 0; step < STEPS; step++)
            LLVMReplaceAllUsesWith(copies.items[step], build_get_part(builder, all, step));
        LLVMDisposeBuilder(builder);
    }
    array_free(&copies);
}

void group_walks(const Shapes *shapes, LLVMTargetMachineRef machine)
{
    LLVMValueRef function = shapes->graph.function;
    LLVMContextRef context = LLVMGetValueContext(function);
    unsigned mark_kind = kind_named(context, "cleat.walk");
    int marks = 0;
    for (int node = 0; node < shapes->graph.count; node++) {
        if (!is_whole_loop(&shapes->graph, node))
            continue;
        FOR_INSTRUCTIONS (instruction, shapes->graph.nodes[node].block) {
            if (!is_groupable_walk(shapes, node, instruction))
                continue;
            LLVMValueRef number = ir_integer(LLVMInt32TypeInContext(context), ++marks);
            LLVMSetMetadata(instruction, mark_kind,
                            LLVMMetadataAsValue(context, LLVMValueAsMetadata(number)));
            ask_to_unroll(shapes->graph.nodes[node].block);
        }
    }
    if (marks == 0)
        return;

    optimize_item(function, STAGE_UNROLL, machine);
    FOR_BLOCKS (block, function)
        FOR_INSTRUCTIONS (instruction, block)
            if (LLVMGetMetadata(instruction, mark_kind) != NULL)
                join_copies(instruction, mark_kind);
    optimize_item(function, STAGE_SWEEP, machine);
}
