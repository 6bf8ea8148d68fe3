/* Renumbers a module's address spaces: in types, variables, constants and intrinsics' names. */
#include "compiler/bridge/spaces.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>

#include "compiler/bridge/module.h"
#include "compiler/bridge/type_mapper.h"

using namespace llvm;

namespace
{
class Renumbering final : public LeafTypeMapper, public ValueMaterializer
{
  public:
    explicit Renumbering(ArrayRef<unsigned> new_numbers) : numbers(new_numbers)
    {
    }

    void run(Module &module)
    {
        SmallVector<GlobalVariable *> variables(make_pointer_range(module.globals()));
        for (GlobalVariable *variable : variables)
            values[variable] = replacement_of(*variable);
        for (Function &function : make_early_inc_range(module))
            function_change_type(wrap(&function), wrap(remapType(function.getFunctionType())));
        for (GlobalVariable *variable : variables) {
            if (variable->hasInitializer())
                cast<GlobalVariable>(values[variable])
                    ->setInitializer(map(variable->getInitializer()));
        }
        for (Function &function : module) {
            for (Instruction &instruction : instructions(function))
                RemapInstruction(&instruction, values, flags, this, this);
        }
        values.clear();
        for (GlobalVariable *variable : variables)
            variable->dropAllReferences();
        for (GlobalVariable *variable : variables) {
            variable->removeDeadConstantUsers();
            variable->eraseFromParent();
        }
    }

  private:
    unsigned renumber(unsigned space) const
    {
        return space < numbers.size() ? numbers[space] : space;
    }

    Type *map_leaf(Type *type) override
    {
        return type->isPointerTy()
                   ? PointerType::get(type->getContext(), renumber(type->getPointerAddressSpace()))
                   : type;
    }

    Constant *map(Constant *constant)
    {
        return MapValue(constant, values, flags, this, this);
    }

    Value *materialize(Value *value) override
    {
        auto *conversion = dyn_cast<ConstantExpr>(value);
        if (conversion == nullptr || conversion->getOpcode() != Instruction::AddrSpaceCast)
            return nullptr;
        Type *type = remapType(conversion->getType());
        Constant *pointer = map(conversion->getOperand(0));
        return pointer->isNullValue()
                   ? Constant::getNullValue(type)
                   : ConstantExpr::getPointerBitCastOrAddrSpaceCast(pointer, type);
    }

    GlobalVariable *replacement_of(GlobalVariable &variable)
    {
        auto *replacement =
            new GlobalVariable(*variable.getParent(), remapType(variable.getValueType()),
                               variable.isConstant(), variable.getLinkage(), nullptr, "", nullptr,
                               GlobalValue::NotThreadLocal, renumber(variable.getAddressSpace()));
        replacement->copyAttributesFrom(&variable);
        replacement->takeName(&variable);
        return replacement;
    }

    const RemapFlags flags = RF_IgnoreMissingLocals | RF_NoModuleLevelChanges;
    ArrayRef<unsigned> numbers;
    ValueToValueMapTy values;
};

void erase_idle_casts(Function &function)
{
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        if (isa<AddrSpaceCastInst>(instruction) &&
            instruction.getType() == instruction.getOperand(0)->getType()) {
            instruction.replaceAllUsesWith(instruction.getOperand(0));
            instruction.eraseFromParent();
        }
    }
}
} // namespace

void module_renumber_spaces(LLVMModuleRef module, const unsigned *numbers, unsigned count)
{
    Renumbering({numbers, count}).run(*unwrap(module));
    for (Function &function : make_early_inc_range(*unwrap(module))) {
        erase_idle_casts(function);
        function.updateAfterNameChange();
        if (auto renamed = Intrinsic::remangleIntrinsicFunction(&function)) {
            function.replaceAllUsesWith(*renamed);
            function.eraseFromParent();
        }
    }
}
