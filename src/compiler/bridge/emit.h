/* Code generation that keeps a module's own data layout, which LLVM's C interface replaces. */
#ifndef CLEAT_COMPILER_BRIDGE_EMIT_H
#define CLEAT_COMPILER_BRIDGE_EMIT_H

#include <llvm-c/TargetMachine.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "base/text.h"

/* A machine's passes, ready to run. Those that make object files serve one module after another, of
 * any context; those that make assembly serve one. */
typedef struct CodeGenerator CodeGenerator;

/* Says, by the name that a pass gives itself, whether to do without it. */
typedef bool PassFilter(const void *context, const char *pass);

/* `left_out` may be NULL. Returns NULL if the machine cannot write that kind of file. The machine
 * must outlast the result. */
CodeGenerator *code_generator_create(LLVMTargetMachineRef machine, LLVMCodeGenFileType form,
                                     PassFilter *left_out, const void *context);
void code_generator_free(CodeGenerator *generator);

/* Appends an object file or assembly to `code`. */
void code_generator_run(CodeGenerator *generator, LLVMModuleRef module, Text *code);

/* Sets one of LLVM's numeric options, for the whole process. */
void code_generator_set_option(const char *name, unsigned value);

#ifdef __cplusplus
}
#endif

#endif
