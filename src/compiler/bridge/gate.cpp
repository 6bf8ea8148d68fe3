/* A gate on a context, of the kind that LLVM has for bisecting its passes. */
#include "compiler/bridge/gate.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>

namespace
{
struct Gate final : llvm::OptPassGate {
    bool shouldRunPass(llvm::StringRef pass, llvm::StringRef) const override
    {
        const char *const *name = names;
        while (*name != nullptr && pass != *name)
            name++;
        return *name == nullptr;
    }

    bool isEnabled() const override
    {
        return names != nullptr;
    }

    const char *const *names = nullptr;
};
} // namespace

void skip_passes(LLVMModuleRef module, const char *const *names)
{
    static thread_local Gate gate;
    gate.names = names;
    llvm::unwrap(module)->getContext().setOptPassGate(gate);
}
