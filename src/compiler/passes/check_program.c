/* Rejects what the target could not compile: undefined symbols, recursion, calls through pointers,
 * inline assembly and huge constants. Machine code is made at a kernel's first launch, too late for
 * a build log. */
#include <llvm-c/Target.h>
#include <string.h>

#include "abi/message.h"
#include "compiler/bridge/module.h"
#include "compiler/passes/link_builtins.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/references.h"

enum { UNSEEN, ON_PATH, FINISHED };

static void quote(LLVMValueRef symbol, Text *log)
{
    text_add_char(log, '\'');
    symbol_describe(ir_name(symbol), log);
    text_add_char(log, '\'');
}

static bool is_defined(LLVMValueRef symbol)
{
    if (!LLVMIsDeclaration(symbol))
        return true;
    if (LLVMIsAFunction(symbol) == NULL)
        return false;
    const char *name = ir_name(symbol);
    unsigned pointer_bits = LLVMGetIntTypeWidth(ir_size_type(LLVMGetGlobalParent(symbol)));
    return LLVMGetIntrinsicID(symbol) != 0 || strcmp(name, "printf") == 0 ||
           strcmp(name, SAMPLER_INITIALIZER) == 0 || builtin_is_defined(name, pointer_bits);
}

static void check_references(const Symbol *user, Text *errors)
{
    FOR_EACH (reference, &user->references) {
        LLVMValueRef target = reference->target->value;
        if (is_defined(target))
            continue;
        text_format(errors, "error: undefined %s ",
                    LLVMIsAFunction(target) != NULL ? "function" : "variable");
        quote(target, errors);
        text_add(errors, ", used by ");
        quote(user->value, errors);
        text_add_char(errors, '\n');
    }
}

static void report_cycle(const IrValues *path, LLVMValueRef start, Text *errors)
{
    text_add(errors, "error: OpenCL does not allow recursion: ");
    bool in_cycle = false;
    FOR_EACH (function, path) {
        in_cycle |= *function == start;
        if (in_cycle) {
            quote(*function, errors);
            text_add(errors, " calls ");
        }
    }
    quote(start, errors);
    text_add_char(errors, '\n');
}

static void check_recursion(Symbol *symbol, IrValues *path, Text *errors)
{
    if (symbol->mark == ON_PATH)
        report_cycle(path, symbol->value, errors);
    if (symbol->mark != UNSEEN)
        return;
    symbol->mark = ON_PATH;
    array_push(path, symbol->value);
    FOR_EACH (reference, &symbol->references) {
        if (reference->is_call)
            check_recursion(reference->target, path, errors);
    }
    path->count--;
    symbol->mark = FINISHED;
}

static void check_calls(LLVMValueRef function, bool allows_assembly, Text *errors)
{
    FOR_BLOCKS (block, function) {
        FOR_INSTRUCTIONS (instruction, block) {
            if (LLVMIsACallInst(instruction) == NULL || ir_callee(instruction) != NULL)
                continue;
            bool is_assembly = LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) != NULL;
            if (is_assembly && allows_assembly)
                continue;
            text_add(errors, "error: ");
            quote(function, errors);
            text_add(errors, is_assembly
                                 ? " has inline assembly, which this device cannot run\n"
                                 : " calls through a pointer, which OpenCL does not allow\n");
            return;
        }
    }
}

/* One line of source can ask for gigabytes, and all of them would be written into the code. */
static void check_constants(LLVMModuleRef module, Text *errors)
{
    uint64_t room = MAX_INPUT_BYTES;
    FOR_VARIABLES (variable, module) {
        if (LLVMIsDeclaration(variable) || !LLVMIsGlobalConstant(variable))
            continue;
        uint64_t bytes =
            LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(variable));
        if (bytes > room) {
            text_add(errors, "error: with ");
            quote(variable, errors);
            text_format(errors, ", the program's constants pass the limit of %d MiB\n",
                        MAX_INPUT_BYTES >> 20);
            return;
        }
        room -= bytes;
    }
}

bool check_program(LLVMModuleRef module, bool allows_assembly, Text *log)
{
    size_t clean_length = log->length;
    References references = references_of(module);
    IrValues path = {0};
    FOR_FUNCTIONS (function, module) {
        Symbol *symbol = references_find(&references, function);
        check_references(symbol, log);
        check_recursion(symbol, &path, log);
        check_calls(function, allows_assembly, log);
    }
    FOR_VARIABLES (variable, module)
        check_references(references_find(&references, variable), log);
    check_constants(module, log);
    array_free(&path);
    references_free(&references);
    return log->length == clean_length;
}
