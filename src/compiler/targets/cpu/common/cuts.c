/* Parts of LLVM's code generator take time that grows with the square of a block's length, of the
 * number of loops in a row, or of a phi's inputs. This cuts each, at no cost at run time. */
#include "compiler/bridge/rewrite.h"
#include "compiler/ir/build.h"
#include "compiler/ir/map.h"
#include "compiler/targets/cpu/common/lower.h"

enum { LONGEST_BLOCK = 1000, LOOPS_LEFT_ALONE = 24, LOOPS_IN_A_PIECE = 4, WIDE_PHI = 200 };

/* The code generator would join the pieces again, but not one whose address is taken. */
static void cut_long_blocks(LLVMValueRef function)
{
    FOR_BLOCKS (block, function) {
        IrValues cuts = {0};
        unsigned length = 0;
        FOR_INSTRUCTIONS (instruction, block) {
            if (ir_opcode(instruction) != LLVMPHI && ir_opcode(instruction) != LLVMAlloca &&
                ++length % LONGEST_BLOCK == 0)
                array_push(&cuts, instruction);
        }
        while (cuts.count > 0)
            LLVMBlockAddress(function, split_block_at(cuts.items[--cuts.count]));
        array_free(&cuts);
    }
}

typedef struct CutEdge {
    LLVMValueRef branch;
    unsigned successor;
} CutEdge;

/* To learn about a loop, scalar evolution reads the conditions of all that came before it, as far
 * back as a block with two incoming edges. A branch with the same target twice makes one, and is
 * folded once the loop passes are done. */
static void hide_earlier_loops(CutEdge exit)
{
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(split_edge(exit.branch, exit.successor));
    LLVMBasicBlockRef first = LLVMGetInstructionParent(jump);
    LLVMBasicBlockRef second = split_block_at(jump);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetValueContext(jump));
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(first));
    LLVMPositionBuilderAtEnd(builder, first);
    LLVMBuildCondBr(builder, LLVMConstAllOnes(integer_type(builder, 1)), second, second);
    LLVMDisposeBuilder(builder);
}

/* The order of the blocks stands in for an analysis of loops: a wrong guess only moves a cut. */
static void cut_runs_of_loops(LLVMValueRef function)
{
    Map seen = {0};
    ARRAY_OF(CutEdge) exits = {0};
    FOR_BLOCKS (block, function) {
        map_set(&seen, block, block);
        LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
        if (branch == NULL || !LLVMIsConditional(branch))
            continue;
        bool first_is_back = map_get(&seen, LLVMGetSuccessor(branch, 0)) != NULL;
        bool second_is_back = map_get(&seen, LLVMGetSuccessor(branch, 1)) != NULL;
        if (first_is_back != second_is_back)
            array_push(&exits, (CutEdge){branch, first_is_back});
    }
    for (size_t index = LOOPS_IN_A_PIECE; index < exits.count && exits.count > LOOPS_LEFT_ALONE;
         index += LOOPS_IN_A_PIECE)
        hide_earlier_loops(exits.items[index]);
    array_free(&exits);
    map_free(&seen);
}

/* To guess at a branch, LLVM looks through phis for the constants that reach it. */
static void hide_wide_phis(LLVMValueRef function)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetValueContext(function));
    FOR_BLOCKS (block, function) {
        LLVMValueRef body = LLVMGetFirstInstruction(block);
        while (ir_opcode(body) == LLVMPHI)
            body = LLVMGetNextInstruction(body);
        LLVMPositionBuilderBefore(builder, body);
        FOR_PHIS (phi, block) {
            if (LLVMCountIncoming(phi) < WIDE_PHI || !is_integer(LLVMTypeOf(phi)))
                continue;
            LLVMValueRef hidden = LLVMBuildFreeze(builder, phi, "");
            LLVMReplaceAllUsesWith(phi, hidden);
            LLVMSetOperand(hidden, 0, phi);
        }
    }
    LLVMDisposeBuilder(builder);
}

void cut_long_runs(LLVMValueRef function)
{
    cut_long_blocks(function);
    cut_runs_of_loops(function);
    hide_wide_phis(function);
}
