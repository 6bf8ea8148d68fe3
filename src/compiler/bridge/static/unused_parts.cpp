/* What lld refers to in a static LLVM, and Cleat leaves out: the loop optimizer Polly and the back
 * ends of other processors, whose constructors would run at every start. */
#include <llvm/Plugins/PassPlugin.h>

llvm::PassPluginLibraryInfo getPollyPluginInfo()
{
    return {LLVM_PLUGIN_API_VERSION, "", "", [](llvm::PassBuilder &) {}};
}

/* The build makes the other back ends' LLVMInitialize functions aliases of this one. */
extern "C" void initialize_unused_target()
{
}
