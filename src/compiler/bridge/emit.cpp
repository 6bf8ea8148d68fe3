// Runs LLVM's code generator.
#include "compiler/bridge/emit.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

bool module_emit(LLVMModuleRef module, LLVMTargetMachineRef machine, LLVMCodeGenFileType form,
                 Text *code, Text *log)
{
    SmallString<0> bytes;
    raw_svector_ostream stream(bytes);
    {
        legacy::PassManager passes; // the last of the output is written as it is destroyed
        const CodeGenFileType type =
            form == LLVMObjectFile ? CodeGenFileType::ObjectFile : CodeGenFileType::AssemblyFile;
        if (reinterpret_cast<TargetMachine *>(machine)->addPassesToEmitFile(passes, stream, nullptr,
                                                                            type)) {
            text_add(log, "error: the target cannot write this kind of file\n");
            return false;
        }
        passes.run(*unwrap(module));
    }
    text_add_bytes(code, bytes.data(), bytes.size());
    return true;
}
