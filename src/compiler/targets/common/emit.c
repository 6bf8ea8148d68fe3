/* Hands a module to a target machine, and takes its code. */
#include "compiler/targets/common/emit.h"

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

static void name_processor(LLVMModuleRef module, LLVMTargetMachineRef machine)
{
    char *processor = LLVMGetTargetMachineCPU(machine);
    char *features = LLVMGetTargetMachineFeatureString(machine);
    FOR_FUNCTIONS (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        LLVMAddTargetDependentFunctionAttr(function, "target-cpu", processor);
        if (features[0] != '\0')
            LLVMAddTargetDependentFunctionAttr(function, "target-features", features);
    }
    LLVMDisposeMessage(features);
    LLVMDisposeMessage(processor);
}

bool emit_module(LLVMModuleRef module, LLVMTargetMachineRef machine, EmitForm form, Text *code,
                 Text *log)
{
    if (form == EMIT_PART)
        name_processor(module, machine);
    if (form == EMIT_IR || form == EMIT_PART) {
        ir_print(module, code);
        return ir_verify(module, log);
    }
    CodeGenerator *generator = code_generator_create(
        machine, form == EMIT_OBJECT ? LLVMObjectFile : LLVMAssemblyFile, NULL, NULL);
    if (generator == NULL) {
        text_add(log, "error: the target cannot write this kind of file\n");
        return false;
    }
    code_generator_run(generator, module, code);
    code_generator_free(generator);
    return true;
}
