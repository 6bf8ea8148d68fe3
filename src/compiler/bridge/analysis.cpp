// LLVM's analyses, for the passes written in C.
#include "compiler/bridge/analysis.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/RuntimeLibcalls.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

size_t analyze_blocks(LLVMValueRef function, BlockFacts *facts)
{
    Function &source = *unwrap<Function>(function);
    const DominatorTree dominators(source);
    const LoopInfo loops(dominators);
    DenseMap<const BasicBlock *, int> indices;
    auto header_of = [&](const Loop *loop) { return loop ? indices[loop->getHeader()] : -1; };

    int count = 0;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&source)) {
        indices[block] = count;
        const DomTreeNode *dominator = dominators.getNode(block)->getIDom();
        const Loop *loop = loops.getLoopFor(block);
        facts[count++] = {wrap(block), dominator ? indices[dominator->getBlock()] : -1,
                          header_of(loop), loop ? header_of(loop->getParentLoop()) : -1};
    }
    return count;
}

bool is_irreducible(LLVMValueRef function)
{
    Function &source = *unwrap<Function>(function);
    const DominatorTree dominators(source);
    const LoopInfo loops(dominators);
    ReversePostOrderTraversal<const Function *> order(&source);
    return containsIrreducibleCFG<const BasicBlock *>(order, loops);
}

unsigned known_sign_bits(LLVMValueRef integer, LLVMModuleRef module)
{
    return ComputeNumSignBits(unwrap(integer), unwrap(module)->getDataLayout());
}

unsigned known_trailing_zeros(LLVMValueRef integer, LLVMModuleRef module)
{
    return computeKnownBits(unwrap(integer), unwrap(module)->getDataLayout())
        .countMinTrailingZeros();
}

bool known_not_negative(LLVMValueRef integer, LLVMModuleRef module)
{
    return computeKnownBits(unwrap(integer), unwrap(module)->getDataLayout()).isNonNegative();
}

LLVMValueRef underlying_object(LLVMValueRef pointer)
{
    return wrap(getUnderlyingObjectAggressive(unwrap(pointer)));
}

bool is_library_name(const char *name)
{
    static const TargetLibraryInfoImpl library{Triple()};
    LibFunc function = NotLibFunc;
    return library.getLibFunc(name, function) ||
           !RTLIB::RuntimeLibcallsInfo::lookupLibcallImplName(name).empty();
}

bool has_side_effects(LLVMValueRef instruction)
{
    return unwrap<Instruction>(instruction)->mayHaveSideEffects();
}

bool gep_terms(LLVMValueRef gep, LLVMModuleRef module, GepTerms *terms)
{
    const auto *source = unwrap<GEPOperator>(gep);
    if (source->getType()->isVectorTy())
        return false;
    const DataLayout &layout = unwrap(module)->getDataLayout();
    const unsigned bits = layout.getIndexTypeSizeInBits(source->getType());
    SmallMapVector<Value *, APInt, 4> variables;
    APInt constant(bits, 0);
    if (!source->collectOffset(layout, bits, variables, constant) ||
        variables.size() > std::size(terms->terms))
        return false;

    terms->constant = constant.getSExtValue();
    terms->count = 0;
    for (const auto &[index, scale] : variables)
        terms->terms[terms->count++] = {wrap(index), scale.getSExtValue()};
    return true;
}

bool is_lanewise_intrinsic(LLVMValueRef call)
{
    const auto *source = unwrap<CallInst>(call);
    return isTriviallyVectorizable(source->getIntrinsicID()) &&
           VectorType::isValidElementType(source->getType()->getScalarType());
}

LLVMValueRef lanewise_intrinsic(LLVMValueRef call, unsigned width, unsigned *scalar_operands)
{
    auto *source = unwrap<CallInst>(call);
    const Intrinsic::ID id = source->getIntrinsicID();
    if (!is_lanewise_intrinsic(call))
        return nullptr;

    SmallVector<Type *> overloads;
    if (isVectorIntrinsicWithOverloadTypeAtArg(id, -1, nullptr))
        overloads.push_back(FixedVectorType::get(source->getType()->getScalarType(), width));
    *scalar_operands = 0;
    for (unsigned index = 0; index < source->arg_size(); index++) {
        Type *type = source->getArgOperand(index)->getType();
        if (isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr))
            *scalar_operands |= 1U << index;
        else
            type = FixedVectorType::get(type->getScalarType(), width);
        if (isVectorIntrinsicWithOverloadTypeAtArg(id, static_cast<int>(index), nullptr))
            overloads.push_back(type);
    }
    return wrap(Intrinsic::getOrInsertDeclaration(source->getModule(), id, overloads));
}

void set_parameter_range(LLVMValueRef parameter, uint64_t low, uint64_t high)
{
    auto *argument = unwrap<Argument>(parameter);
    const unsigned bits = argument->getType()->getIntegerBitWidth();
    const ConstantRange range(APInt(bits, low), APInt(bits, high));
    argument->addAttr(Attribute::get(argument->getContext(), Attribute::Range, range));
}

static bool is_initialized(const AllocaInst &variable, const DominatorTree &tree)
{
    const StoreInst *first = nullptr;
    for (const User *user : variable.users()) {
        const auto *store = dyn_cast<StoreInst>(user);
        if (store != nullptr && store->getPointerOperand() == &variable &&
            (first == nullptr || tree.dominates(store, first)))
            first = store;
    }
    return first != nullptr && all_of(variable.users(), [&](const User *user) {
               return user == first || tree.dominates(first, cast<Instruction>(user));
           });
}

void visit_uninitialized_variables(LLVMValueRef function,
                                   void (*visit)(void *context, LLVMValueRef variable),
                                   void *context)
{
    Function &source = *unwrap<Function>(function);
    const DominatorTree tree(source);
    for (Instruction &instruction : source.getEntryBlock()) {
        const auto *variable = dyn_cast<AllocaInst>(&instruction);
        if (variable == nullptr)
            break;
        if (!is_initialized(*variable, tree))
            visit(context, wrap(variable));
    }
}
