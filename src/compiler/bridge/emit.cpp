// Runs LLVM's code generator.
#include "compiler/bridge/emit.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Pass.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

/* A pass that is never added takes along the analyses that only it asks for. */
struct CodeGenerator final : legacy::PassManagerBase {
    void add(Pass *pass) override
    {
        if (left_out != nullptr && left_out(context, pass->getPassName().str().c_str()))
            delete pass;
        else
            passes->add(pass);
    }

    PassFilter *left_out = nullptr;
    const void *context = nullptr;
    SmallString<0> bytes;
    raw_svector_ostream stream{bytes};
    std::unique_ptr<legacy::PassManager> passes = std::make_unique<legacy::PassManager>();
    LLVMCodeGenFileType form = LLVMObjectFile;
};

CodeGenerator *code_generator_create(LLVMTargetMachineRef machine, LLVMCodeGenFileType form,
                                     PassFilter *left_out, const void *context)
{
    auto generator = std::make_unique<CodeGenerator>();
    generator->left_out = left_out;
    generator->context = context;
    generator->form = form;
    const CodeGenFileType type =
        form == LLVMObjectFile ? CodeGenFileType::ObjectFile : CodeGenFileType::AssemblyFile;
    if (reinterpret_cast<TargetMachine *>(machine)->addPassesToEmitFile(
            *generator, generator->stream, nullptr, type))
        return nullptr;
    return generator.release();
}

void code_generator_free(CodeGenerator *generator)
{
    delete generator;
}

void code_generator_run(CodeGenerator *generator, LLVMModuleRef module, Text *code)
{
    generator->passes->run(*unwrap(module));
    if (generator->form == LLVMAssemblyFile)
        generator->passes.reset(); // only then is the last of the text written
    text_add_bytes(code, generator->bytes.data(), generator->bytes.size());
    generator->bytes.clear();
}

void code_generator_set_option(const char *name, unsigned value)
{
    cl::Option *option = cl::getRegisteredOptions().lookup(name);
    if (option == nullptr || option->addOccurrence(0, name, std::to_string(value)))
        reportFatalInternalError(Twine("LLVM has no numeric option ") + name);
}
