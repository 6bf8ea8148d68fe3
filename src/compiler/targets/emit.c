/* Hands a module to a target machine, and takes its code. */
#include "compiler/targets/emit.h"

#include <llvm-c/Target.h>

#include "compiler/bridge/emit.h"

void adopt_machine(LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    char *triple = LLVMGetTargetMachineTriple(machine);
    LLVMSetTarget(module, triple);
    LLVMDisposeMessage(triple);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
}

bool emit_module(LLVMModuleRef module, LLVMTargetMachineRef machine, EmitForm form, Text *code,
                 Text *log)
{
    if (form == EMIT_IR) {
        ir_print(module, code);
        return ir_verify(module, log);
    }
    return module_emit(module, machine, form == EMIT_OBJECT ? LLVMObjectFile : LLVMAssemblyFile,
                       code, log);
}
