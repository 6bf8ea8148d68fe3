/* Rejects what the target could not compile: undefined symbols, recursion, calls through pointers,
 * inline assembly and huge variables. Machine code is made at a kernel's first launch, too late for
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

static bool take_room(LLVMValueRef variable, uint64_t *used, uint32_t limit, const char *kind,
                      Text *errors)
{
    *used += LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable)),
                               LLVMGlobalGetValueType(variable));
    if (*used > limit) {
        text_add(errors, "error: with ");
        quote(variable, errors);
        text_format(errors, ", the program's %s pass the limit of %u MiB\n", kind, limit >> 20);
    }
    return *used <= limit;
}

/* One line of source can ask for gigabytes. Constants and first values are written into the code,
 * and that reaches variables by offsets of 32 bits. */
static void check_variables(LLVMModuleRef module, Text *errors)
{
    uint64_t constants = 0;
    uint64_t variables = 0;
    FOR_VARIABLES (variable, module) {
        if (LLVMIsDeclaration(variable))
            continue;
        LLVMValueRef first_value = LLVMGetInitializer(variable);
        bool is_written = LLVMIsGlobalConstant(variable) ||
                          !(LLVMIsNull(first_value) || LLVMIsUndef(first_value));
        if (is_written && !take_room(variable, &constants, MAX_INPUT_BYTES, "constants", errors))
            return;
        if (ir_space_of(variable) == IR_GLOBAL &&
            !take_room(variable, &variables, VARIANT_SMALL_LIMIT, "variables", errors))
            return;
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
    check_variables(module, log);
    array_free(&path);
    references_free(&references);
    return log->length == clean_length;
}
