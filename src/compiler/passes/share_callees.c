/* Picks the functions that stay calls, as a copy at each call would make the kernel far larger than
 * its source. Each depends on its arguments alone, so the vectorizer can make one form of it for
 * whole packets. The choice rests on no fact of a variant, as calls bound where sums are fused. */
#include "compiler/ir/map.h"
#include "compiler/ir/query.h"
#include "compiler/passes/link_builtins.h"
#include "compiler/passes/passes.h"

/* In instructions. A call costs the saving of every live vector, so the callee must outweigh that.
 */
enum { MOST_GROWTH = 1500, SMALLEST_CALLEE = 20, SMALLEST_IF_ASKED = 12 };

typedef struct CalleeCopies {
    double size;   /* with its own callees inlined */
    double copies; /* that inlining would make; 0 until that is known */
    bool is_pure;
} CalleeCopies;

static bool has_plain_parts(LLVMTypeRef type)
{
    LLVMTypeRef part = ir_scalar_type(type);
    unsigned bits = is_integer(part) ? LLVMGetIntTypeWidth(part) : 0;
    return is_floating(part) || bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

static bool passes_plain_values(LLVMValueRef function)
{
    bool plain = has_plain_parts(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    for (unsigned index = 0; index < LLVMCountParams(function); index++)
        plain &= has_plain_parts(LLVMTypeOf(LLVMGetParam(function, index)));
    return plain;
}

static bool only_computes(LLVMValueRef instruction)
{
    if (ir_opcode(instruction) == LLVMLoad)
        return space_of(address_of(instruction)) == IR_CONSTANT &&
               !is_volatile_or_atomic(instruction);
    return is_pure(instruction) || is_hint(instruction) || is_division(instruction) ||
           ir_opcode(instruction) == LLVMPHI || LLVMIsATerminatorInst(instruction) != NULL;
}

static CalleeCopies *measure(LLVMValueRef function, Map *known)
{
    CalleeCopies *own = map_get(known, function);
    if (own != NULL)
        return own;
    own = allocate(1, sizeof *own);
    map_set(known, function, own);
    /* Such a function becomes one operation on the kernel's own vectors, which needs it in sight.
     */
    own->is_pure = !builtin_is_by_components(function);
    FOR_BLOCKS (block, function) {
        FOR_INSTRUCTIONS (instruction, block) {
            LLVMValueRef target = ir_callee(instruction);
            const CalleeCopies *callee =
                target != NULL && !LLVMIsDeclaration(target) ? measure(target, known) : NULL;
            own->size += callee != NULL && !is_cold(target) ? callee->size : 1;
            own->is_pure &= callee != NULL ? callee->is_pure : only_computes(instruction);
        }
    }
    return own;
}

static bool has_constant_argument(LLVMValueRef call)
{
    for (unsigned index = 0; index < operand_count(call); index++)
        if (LLVMIsConstant(LLVMGetOperand(call, index)))
            return true;
    return false;
}

/* Callers are settled first, as one that is shared holds a single copy of its callees. */
static double settle(LLVMValueRef function, Map *known)
{
    CalleeCopies *own = measure(function, known);
    if (own->copies != 0)
        return own->copies;
    double copies = 0;
    bool may_fold = false;
    IrValues calls = ir_calls_of(function);
    FOR_EACH (call, &calls) {
        copies += settle(LLVMGetBasicBlockParent(LLVMGetInstructionParent(*call)), known);
        may_fold |= has_constant_argument(*call);
    }
    array_free(&calls);
    bool is_worth_a_call = ir_has_string_attribute(function, ATTRIBUTE_WAS_NOINLINE)
                               ? own->size >= SMALLEST_IF_ASKED
                               : own->size >= SMALLEST_CALLEE && !may_fold;
    bool is_shared = is_worth_a_call && own->size * (copies - 1) > MOST_GROWTH && own->is_pure &&
                     !is_cold(function) && passes_plain_values(function);
    if (is_shared) {
        ir_mark_pure(function);
        ir_drop_attribute(function, "alwaysinline");
        ir_drop_attribute(function, "convergent");
        ir_add_attribute(function, LLVMAttributeFunctionIndex, "noinline", 0);
        LLVMAddTargetDependentFunctionAttr(function, ATTRIBUTE_SHARED, "");
    }
    own->copies = is_shared || copies == 0 || is_cold(function) ? 1 : copies;
    return own->copies;
}

void share_callees(LLVMModuleRef module)
{
    Map known = {0};
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function))
            settle(function, &known);
    FOR_FUNCTIONS (function, module)
        free(map_get(&known, function));
    map_free(&known);
}
