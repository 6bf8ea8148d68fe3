// Keeps debug information true while passes move variables and join functions.
#include "compiler/bridge/debug_info.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/bridge/module.h"

using namespace llvm;

static CallBase *call_of_body(Function &wrapper)
{
    for (Instruction &instruction : instructions(wrapper)) {
        auto *call = dyn_cast<CallBase>(&instruction);
        Function *callee = call ? call->getCalledFunction() : nullptr;
        if (callee && callee->hasOneUse() && callee->getSubprogram() &&
            callee->getName() == (KERNEL_BODY_PREFIX + wrapper.getName()).str())
            return call;
    }
    return nullptr;
}

// What is inlined at a call with no source position keeps its own.
void debug_unwrap_kernel(LLVMValueRef kernel)
{
    Function &wrapper = *unwrap<Function>(kernel);
    CallBase *call = call_of_body(wrapper);
    if (!call)
        return;
    Function *body = call->getCalledFunction();
    DISubprogram *description = body->getSubprogram();
    stripDebugInfo(wrapper);
    InlineFunctionInfo unused;
    if (!InlineFunction(*call, unused, false, nullptr, false).isSuccess())
        return;
    body->eraseFromParent();
    description->replaceLinkageName(nullptr);
    wrapper.setSubprogram(description);
}

void debug_displace_variable(LLVMValueRef variable, uint64_t offset)
{
    auto *global = unwrap<GlobalVariable>(variable);
    SmallVector<DIGlobalVariableExpression *, 1> descriptions;
    global->getDebugInfo(descriptions);
    if (descriptions.empty())
        return;
    global->eraseMetadata(LLVMContext::MD_dbg);
    LLVMContext &context = global->getContext();
    auto *displaced = DIGlobalVariableExpression::get(
        context, descriptions[0]->getVariable(),
        DIExpression::get(context, {dwarf::DW_OP_deref, dwarf::DW_OP_plus_uconst, offset}));
    for (DICompileUnit *unit : global->getParent()->debug_compile_units()) {
        SmallVector<Metadata *> all;
        for (DIGlobalVariableExpression *listed : unit->getGlobalVariables())
            all.push_back(listed->getVariable() == displaced->getVariable() ? displaced : listed);
        unit->replaceGlobalVariables(MDTuple::get(context, all));
    }
}

void debug_anchor_variables(LLVMValueRef pointer)
{
    auto *anchor = unwrap<GlobalVariable>(pointer);
    SmallVector<DIGlobalVariableExpression *> anchored;
    for (const GlobalVariable &global : anchor->getParent()->globals())
        global.getDebugInfo(anchored);
    for (DICompileUnit *unit : anchor->getParent()->debug_compile_units()) {
        for (DIGlobalVariableExpression *listed : unit->getGlobalVariables()) {
            if (listed->getExpression()->startsWithDeref() && !is_contained(anchored, listed))
                anchor->addDebugInfo(listed);
        }
    }
}

void debug_follow_alloca(LLVMBuilderRef builder, LLVMValueRef variable, LLVMValueRef address)
{
    Value *old = unwrap(variable);
    for (DbgVariableRecord *declaration : findDVRDeclares(old)) {
        Value *slot = unwrap(builder)->CreateAlloca(unwrap(address)->getType());
        unwrap(builder)->CreateStore(unwrap(address), slot);
        declaration->replaceVariableLocationOp(old, slot);
        declaration->setExpression(
            DIExpression::prepend(declaration->getExpression(), DIExpression::DerefBefore));
    }
}

LLVMDIBuilderRef debug_builder_for(LLVMValueRef function)
{
    Function &described = *unwrap<Function>(function);
    return wrap(new DIBuilder(*described.getParent(), false, described.getSubprogram()->getUnit()));
}
