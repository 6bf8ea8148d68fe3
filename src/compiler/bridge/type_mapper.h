/* For the bridge's own files: replaces some simple types, wherever they are part of others. */
#ifndef CLEAT_COMPILER_BRIDGE_TYPE_MAPPER_H
#define CLEAT_COMPILER_BRIDGE_TYPE_MAPPER_H

#include <llvm/IR/DerivedTypes.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

class LeafTypeMapper : public llvm::ValueMapTypeRemapper
{
  public:
    llvm::Type *remapType(llvm::Type *type) override
    {
        if (llvm::Type *known = mapped.lookup(type))
            return known;
        llvm::Type *result = map_parts(map_leaf(type));
        mapped[type] = result;
        return result;
    }

  private:
    /* The type itself, unless it is one to replace. */
    virtual llvm::Type *map_leaf(llvm::Type *type) = 0;

    llvm::Type *map_parts(llvm::Type *type)
    {
        using namespace llvm;
        SmallVector<Type *> parts;
        for (Type *part : type->subtypes())
            parts.push_back(remapType(part));
        if (ArrayRef(parts) == type->subtypes())
            return type;
        if (auto *function = dyn_cast<FunctionType>(type))
            return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
        if (auto *structure = dyn_cast<StructType>(type))
            return StructType::get(type->getContext(), parts, structure->isPacked());
        if (auto *vector = dyn_cast<VectorType>(type))
            return VectorType::get(parts[0], vector->getElementCount());
        return ArrayType::get(parts[0], type->getArrayNumElements());
    }

    llvm::DenseMap<llvm::Type *, llvm::Type *> mapped;
};

#endif
