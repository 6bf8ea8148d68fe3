// LLVM's edits of functions, for the passes written in C.
#include "compiler/bridge/rewrite.h"

#include <llvm-c/Core.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "compiler/bridge/promote.h"

using namespace llvm;

constexpr size_t MANY_BLOCKS = 200;

// Poison starts at the nearest block above the definition and all stray uses. Starting it any
// higher would keep an earlier iteration's value alive around the enclosing loop.
static void repair_uses(Instruction &definition, const DominatorTree &dominators)
{
    SmallVector<Use *> strays;
    BasicBlock *top = definition.getParent();
    for (Use &use : definition.uses()) {
        BasicBlock *user = cast<Instruction>(use.getUser())->getParent();
        if (user == definition.getParent() || dominators.dominates(&definition, use))
            continue;
        strays.push_back(&use);
        top = dominators.findNearestCommonDominator(top, user);
    }
    if (strays.empty())
        return;

    SSAUpdater updater;
    updater.Initialize(definition.getType(), "");
    updater.AddAvailableValue(top, PoisonValue::get(definition.getType()));
    updater.AddAvailableValue(definition.getParent(), &definition);
    for (Use *use : strays)
        updater.RewriteUse(*use);
}

void rebuild_ssa(LLVMValueRef function)
{
    Function &target = *unwrap<Function>(function);
    DominatorTree dominators(target);
    SmallVector<Instruction *> definitions;
    SmallVector<AllocaInst *> variables;
    for (Instruction &instruction : instructions(target)) {
        auto *variable = dyn_cast<AllocaInst>(&instruction);
        if (variable && isAllocaPromotable(variable))
            variables.push_back(variable);
        else if (dominators.isReachableFromEntry(instruction.getParent()))
            definitions.push_back(&instruction);
    }
    for (Instruction *definition : definitions)
        repair_uses(*definition, dominators);
    auto is_reached = [&](BasicBlock &block) { return dominators.isReachableFromEntry(&block); };
    if (target.size() > MANY_BLOCKS && all_of(target, is_reached))
        promote_by_live_ranges(variables, dominators);
    else
        PromoteMemToReg(variables, dominators);
}

LLVMValueRef clone_function(LLVMValueRef function)
{
    ValueToValueMapTy copies;
    Function *copy = CloneFunction(unwrap<Function>(function), copies);
    copy->setLinkage(GlobalValue::InternalLinkage);
    return wrap(copy);
}

void inline_call(LLVMValueRef call)
{
    InlineFunctionInfo facts;
    InlineFunction(*unwrap<CallBase>(call), facts, /*MergeAttributes=*/false, nullptr,
                   /*InsertLifetime=*/false);
}

LLVMBasicBlockRef split_block_at(LLVMValueRef instruction)
{
    auto *first = unwrap<Instruction>(instruction);
    return wrap(first->getParent()->splitBasicBlock(first));
}

LLVMBasicBlockRef split_edge(LLVMValueRef terminator, unsigned successor)
{
    auto *branch = unwrap<Instruction>(terminator);
    return wrap(SplitKnownCriticalEdge(branch, successor));
}

void make_not_atomic(LLVMValueRef instruction)
{
    auto *access = unwrap<Instruction>(instruction);
    if (auto *update = dyn_cast<AtomicRMWInst>(access))
        lowerAtomicRMWInst(update);
    else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(access))
        lowerAtomicCmpXchgInst(exchange);
    else if (auto *load = dyn_cast<LoadInst>(access))
        load->setAtomic(AtomicOrdering::NotAtomic);
    else
        cast<StoreInst>(access)->setAtomic(AtomicOrdering::NotAtomic);
}

void replace_fast_math_flags(LLVMValueRef instruction, unsigned flags)
{
    unwrap<Instruction>(instruction)->copyFastMathFlags(FastMathFlags());
    LLVMSetFastMathFlags(instruction, flags);
}
