/* The graph of references, built from use lists so that no function's body is read. */
#include "compiler/passes/references.h"

static int compare_symbols(const void *left, const void *right)
{
    uintptr_t first = (uintptr_t)((const Symbol *)left)->value;
    uintptr_t second = (uintptr_t)((const Symbol *)right)->value;
    return (first > second) - (first < second);
}

Symbol *references_find(const References *references, LLVMValueRef value)
{
    Symbol key = {.value = value};
    return bsearch(&key, references->symbols.items, references->symbols.count, sizeof key,
                   compare_symbols);
}

static void add_reference(Symbol *holder, Reference reference)
{
    size_t count = holder->references.count;
    if (count > 0 && holder->references.items[count - 1].target == reference.target)
        holder->references.items[count - 1].is_call |= reference.is_call;
    else
        array_push(&holder->references, reference);
}

/* `value` is the target, or a constant that contains it. */
static void add_users(References *references, Symbol *target, LLVMValueRef value)
{
    FOR_USES (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        Reference reference = {target, ir_callee(user) == target->value};
        if (LLVMIsAInstruction(user) != NULL)
            add_reference(references_find(references, ir_function_of(user)), reference);
        else if (LLVMIsAGlobalVariable(user) != NULL)
            add_reference(references_find(references, user), reference);
        else
            add_users(references, target, user);
    }
}

References references_of(LLVMModuleRef module)
{
    References references = {0};
    FOR_FUNCTIONS (function, module)
        array_push(&references.symbols, (Symbol){.value = function});
    FOR_VARIABLES (variable, module)
        array_push(&references.symbols, (Symbol){.value = variable});
    if (references.symbols.count == 0)
        return references;
    qsort(references.symbols.items, references.symbols.count, sizeof(Symbol), compare_symbols);
    FOR_FUNCTIONS (function, module)
        add_users(&references, references_find(&references, function), function);
    FOR_VARIABLES (variable, module)
        add_users(&references, references_find(&references, variable), variable);
    return references;
}

void references_free(References *references)
{
    FOR_EACH (symbol, &references->symbols)
        array_free(&symbol->references);
    array_free(&references->symbols);
}

IrValues references_reach(References *references, LLVMValueRef root)
{
    size_t walk = ++references->walks;
    IrValues reached = {0};
    array_push(&reached, root);
    references_find(references, root)->mark = walk;
    for (size_t next = 0; next < reached.count; next++) {
        Symbol *symbol = references_find(references, reached.items[next]);
        FOR_EACH (reference, &symbol->references) {
            if (reference->target->mark != walk)
                array_push(&reached, reference->target->value);
            reference->target->mark = walk;
        }
    }
    return reached;
}
