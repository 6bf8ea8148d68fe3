// Fits SPIR's pointers, which all have 64 bits, to a GPU whose local and private ones have 32.
#include "compiler/bridge/amdgpu.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/TargetParser.h>

#include "compiler/bridge/type_mapper.h"

using namespace llvm;

namespace
{
class Slots final : public LeafTypeMapper
{
  public:
    explicit Slots(unsigned narrow_space) : space(narrow_space)
    {
    }

    void keep_in(GlobalVariable &variable)
    {
        Type *type = remapType(variable.getValueType());
        if (type == variable.getValueType())
            return;
        convertUsersOfConstantsToInstructions({&variable});
        variable.replaceInitializer(UndefValue::get(type));
    }

    void keep_in(Instruction &instruction)
    {
        if (auto *variable = dyn_cast<AllocaInst>(&instruction)) {
            if (variable->getAllocatedType()->isAggregateType())
                variable->setAllocatedType(remapType(variable->getAllocatedType()));
        } else if (auto *address = dyn_cast<GetElementPtrInst>(&instruction)) {
            address->setSourceElementType(remapType(address->getSourceElementType()));
            address->setResultElementType(remapType(address->getResultElementType()));
        } else if (auto *call = dyn_cast<CallBase>(&instruction)) {
            call->setAttributes(kept_in(call->getAttributes(), call->getContext()));
        }
    }

    AttributeList kept_in(AttributeList attributes, LLVMContext &context)
    {
        for (unsigned index : attributes.indexes()) {
            for (Attribute::AttrKind kind : {Attribute::ByVal, Attribute::StructRet}) {
                if (Type *type = attributes.getAttributeAtIndex(index, kind).getValueAsType())
                    attributes = attributes.replaceAttributeTypeAtIndex(context, index, kind,
                                                                        remapType(type));
            }
        }
        return attributes;
    }

  private:
    Type *map_leaf(Type *type) override
    {
        return type->isPointerTy() && type->getPointerAddressSpace() == space
                   ? Type::getInt64Ty(type->getContext())
                   : type;
    }

    unsigned space;
};
} // namespace

unsigned amdgpu_generation(const char *name)
{
    return AMDGPU::parseArchAMDGCN(name) != AMDGPU::GK_NONE ? AMDGPU::getIsaVersion(name).Major : 0;
}

void machine_add_comments(LLVMTargetMachineRef machine)
{
    reinterpret_cast<TargetMachine *>(machine)->Options.MCOptions.AsmVerbose = true;
}

void module_keep_pointer_slots(LLVMModuleRef module, unsigned space)
{
    Slots slots(space);
    for (GlobalVariable &variable : unwrap(module)->globals())
        slots.keep_in(variable);
    for (Function &function : *unwrap(module)) {
        function.setAttributes(slots.kept_in(function.getAttributes(), function.getContext()));
        for (Instruction &instruction : instructions(function))
            slots.keep_in(instruction);
    }
}

void module_move_allocas(LLVMModuleRef module)
{
    unsigned space = unwrap(module)->getDataLayout().getAllocaAddrSpace();
    for (Function &function : *unwrap(module)) {
        for (Instruction &instruction : make_early_inc_range(instructions(function))) {
            auto *old = dyn_cast<AllocaInst>(&instruction);
            if (!old || old->getAddressSpace() == space)
                continue;
            auto *moved = new AllocaInst(old->getAllocatedType(), space, old->getArraySize(),
                                         old->getAlign(), "", old->getIterator());
            for (User *user : make_early_inc_range(old->users())) {
                if (cast<Instruction>(user)->isLifetimeStartOrEnd())
                    user->replaceUsesOfWith(old, PoisonValue::get(old->getType()));
            }
            old->replaceAllUsesWith(
                new AddrSpaceCastInst(moved, old->getType(), "", old->getIterator()));
            old->eraseFromParent();
        }
    }
}
