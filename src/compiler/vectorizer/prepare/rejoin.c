/* Finds the vector operations that a kernel spells out component by component, as is usual for
 * GPUs.
 *
 *     sum.x += v.x * f;  sum.y += v.y * f; ...    ->    sum += v * f;
 */
#include "compiler/ir/build.h"
#include "compiler/vectorizer/prepare/prepare.h"

enum { MOST_COMPONENTS = 16, MOST_OPERANDS = 3, DEEPEST = 16 };

/* One scalar for each component. */
typedef struct Bundle {
    LLVMValueRef members[MOST_COMPONENTS];
    unsigned count;
} Bundle;

/* The vector and the place from which a scalar is extracted, before any insertion elsewhere in it.
 * NULL if it is not. */
static LLVMValueRef source_of(LLVMValueRef scalar, int *place)
{
    int64_t wanted;
    int64_t written;
    if (ir_opcode(scalar) != LLVMExtractElement ||
        !constant_integer(LLVMGetOperand(scalar, 1), &wanted))
        return NULL;
    LLVMValueRef vector = LLVMGetOperand(scalar, 0);
    for (int steps = 0; steps < MOST_COMPONENTS && ir_opcode(vector) == LLVMInsertElement &&
                        constant_integer(LLVMGetOperand(vector, 2), &written) && written != wanted;
         steps++)
        vector = LLVMGetOperand(vector, 0);
    *place = (int)wanted;
    return (uint64_t)wanted < member_count(LLVMTypeOf(vector)) ? vector : NULL;
}

/* The one vector that has all members, or NULL. */
static LLVMValueRef common_source(const Bundle *bundle, int *places)
{
    LLVMValueRef source = source_of(bundle->members[0], &places[0]);
    for (unsigned index = 1; index < bundle->count; index++)
        if (source_of(bundle->members[index], &places[index]) != source)
            return NULL;
    return source;
}

static bool is_repeated(const Bundle *bundle)
{
    for (unsigned index = 1; index < bundle->count; index++)
        if (bundle->members[index] != bundle->members[0])
            return false;
    return true;
}

static bool is_constant(const Bundle *bundle)
{
    for (unsigned index = 0; index < bundle->count; index++)
        if (!LLVMIsConstant(bundle->members[index]))
            return false;
    return true;
}

static bool is_plain_arithmetic(LLVMValueRef value)
{
    if (LLVMIsABinaryOperator(value) != NULL)
        return is_pure(value) && !is_division(value) && ir_opcode(value) != LLVMFDiv;
    return is_intrinsic(value, "fma");
}

/* Members that have other uses would have to be computed twice. */
static bool is_one_operation(const Bundle *bundle)
{
    for (unsigned index = 0; index < bundle->count; index++) {
        LLVMValueRef member = bundle->members[index];
        if (!is_plain_arithmetic(member) || ir_opcode(member) != ir_opcode(bundle->members[0]) ||
            LLVMGetNextUse(LLVMGetFirstUse(member)) != NULL ||
            LLVMGetInstructionParent(member) != LLVMGetInstructionParent(bundle->members[0]))
            return false;
    }
    return true;
}

static Bundle operands_of(const Bundle *bundle, unsigned operand)
{
    Bundle operands = {.count = bundle->count};
    for (unsigned index = 0; index < bundle->count; index++)
        operands.members[index] = LLVMGetOperand(bundle->members[index], operand);
    return operands;
}

static bool can_join(const Bundle *bundle, int depth)
{
    int places[MOST_COMPONENTS];
    if (is_repeated(bundle) || is_constant(bundle) || common_source(bundle, places) != NULL)
        return true;
    if (depth == DEEPEST || !is_one_operation(bundle))
        return false;
    for (unsigned operand = 0; operand < operand_count(bundle->members[0]); operand++) {
        Bundle operands = operands_of(bundle, operand);
        if (!can_join(&operands, depth + 1))
            return false;
    }
    return true;
}

static LLVMValueRef join(LLVMBuilderRef builder, Bundle *bundle)
{
    LLVMValueRef first = bundle->members[0];
    int places[MOST_COMPONENTS];
    if (is_repeated(bundle))
        return build_splat(builder, first, bundle->count);
    if (is_constant(bundle))
        return LLVMConstVector(bundle->members, bundle->count);
    LLVMValueRef source = common_source(bundle, places);
    if (source != NULL)
        return build_shuffle(builder, source, NULL, places, bundle->count);

    LLVMValueRef vectors[MOST_OPERANDS] = {0};
    for (unsigned operand = 0; operand < operand_count(first); operand++) {
        Bundle operands = operands_of(bundle, operand);
        vectors[operand] = join(builder, &operands);
    }
    LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(first), bundle->count);
    return ir_opcode(first) == LLVMCall
               ? build_intrinsic(builder, "llvm.fma", &type, 1, vectors)
               : LLVMBuildBinOp(builder, ir_opcode(first), vectors[0], vectors[1], "");
}

/* True if the insertions that end with `last` set each component once. */
static bool find_inserted(LLVMValueRef last, Bundle *bundle)
{
    *bundle = (Bundle){.count = member_count(LLVMTypeOf(last))};
    if (bundle->count < 2 || bundle->count > MOST_COMPONENTS)
        return false;
    LLVMValueRef link = last;
    for (unsigned found = 0; found < bundle->count; found++, link = LLVMGetOperand(link, 0)) {
        int64_t place;
        if (ir_opcode(link) != LLVMInsertElement ||
            !constant_integer(LLVMGetOperand(link, 2), &place) ||
            (uint64_t)place >= bundle->count || bundle->members[place] != NULL)
            return false;
        bundle->members[place] = LLVMGetOperand(link, 1);
    }
    return LLVMIsAInstruction(bundle->members[0]) != NULL &&
           LLVMGetInstructionParent(bundle->members[0]) == LLVMGetInstructionParent(last);
}

bool rejoin_components(Planner *planner)
{
    bool changed = false;
    FOR_BLOCKS (block, planner->item) {
        FOR_INSTRUCTIONS (instruction, block) {
            Bundle bundle;
            if (ir_opcode(instruction) != LLVMInsertElement ||
                !find_inserted(instruction, &bundle) || !is_one_operation(&bundle) ||
                !can_join(&bundle, 0))
                continue;
            LLVMBuilderRef builder = ir_builder_before(instruction);
            ir_replace(instruction, join(builder, &bundle));
            LLVMDisposeBuilder(builder);
            changed = true;
        }
    }
    return changed;
}
