/* The build tool that cuts compiled built-ins into the archive of builtins/archive/archive.h.
 *
 *     pack OUTPUT INPUT...
 *
 * An input named *.32.bc or *.64.bc serves only that size of pointer. */
#include <err.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "builtins/archive/archive.h"
#include "builtins/archive/signature.h"

enum { PIECE_ALIGNMENT = 4 };

typedef struct Function {
    char *key;
    ArchiveEntry entry;
} Function;

typedef struct Packer {
    LLVMContextRef context;
    ARRAY_OF(Function) functions;
    Text bytes; /* what follows the index */
} Packer;

static unsigned pointer_bits_of(const char *path)
{
    if (strstr(path, ".32.bc") != NULL)
        return 32;
    return strstr(path, ".64.bc") != NULL ? 64 : 0;
}

static LLVMModuleRef read_module(const Packer *packer, const char *path)
{
    LLVMMemoryBufferRef buffer = NULL;
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message) ||
        LLVMParseIRInContext2(packer->context, buffer, &module, &message))
        errx(1, "%s: %s", path, message);
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}

/* Named attributes describe the target that a function was compiled for, and would keep it from
 * being inlined on another. */
static void drop_target_attributes(LLVMValueRef function)
{
    unsigned count = LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex);
    LLVMAttributeRef *attributes = allocate(count, sizeof(LLVMAttributeRef));
    LLVMGetAttributesAtIndex(function, LLVMAttributeFunctionIndex, attributes);
    for (unsigned index = 0; index < count; index++) {
        if (!LLVMIsStringAttribute(attributes[index]))
            continue;
        unsigned length = 0;
        const char *name = LLVMGetStringAttributeKind(attributes[index], &length);
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, length);
    }
    free((void *)attributes);
}

static void use_spir_convention(LLVMValueRef function)
{
    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    for (LLVMUseRef use = LLVMGetFirstUse(function); use != NULL; use = LLVMGetNextUse(use))
        LLVMSetInstructionCallConv(LLVMGetUser(use), LLVMSPIRFUNCCallConv);
}

/* Renames each public function to its key, and lists it. */
static void list_functions(Packer *packer, LLVMModuleRef module, const char *path)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function != NULL;
         function = LLVMGetNextFunction(function)) {
        if (LLVMGetIntrinsicID(function) != 0)
            continue;
        drop_target_attributes(function);
        use_spir_convention(function);
        if (LLVMIsDeclaration(function) || LLVMGetLinkage(function) == LLVMInternalLinkage)
            continue;

        size_t length = 0;
        const char *symbol = LLVMGetValueName2(function, &length);
        Signature signature;
        if (!signature_parse(symbol, &signature))
            errx(1, "%s: cannot read the symbol %s", path, symbol);
        char *key = signature_key(&signature);
        LLVMSetValueName2(function, key, strlen(key));
        LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
        array_push(&packer->functions, (Function){key, {.pointer_bits = pointer_bits_of(path)}});
    }
}

static int compare_functions(const void *left, const void *right)
{
    const Function *first = left;
    const Function *second = right;
    int order = strcmp(first->key, second->key);
    return order != 0 ? order : (int)first->entry.pointer_bits - (int)second->entry.pointer_bits;
}

/* Linking into declarations copies just those functions out of `whole`, with what they reach. */
static void add_piece(Packer *packer, LLVMMemoryBufferRef whole, Function *first, Function *end)
{
    LLVMModuleRef source = NULL;
    LLVMMemoryBufferRef view = LLVMCreateMemoryBufferWithMemoryRange(
        LLVMGetBufferStart(whole), LLVMGetBufferSize(whole), "", false);
    if (LLVMGetBitcodeModuleInContext2(packer->context, view, &source))
        errx(1, "cannot read back the module of %s", first->key);

    LLVMModuleRef piece = LLVMModuleCreateWithNameInContext("", packer->context);
    for (const Function *function = first; function != end; function++) {
        LLVMValueRef definition = LLVMGetNamedFunction(source, function->key);
        LLVMAddFunction(piece, function->key, LLVMGlobalGetValueType(definition));
    }
    if (LLVMLinkModules2(piece, source))
        errx(1, "cannot extract %s", first->key);

    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(piece);
    while (packer->bytes.length % PIECE_ALIGNMENT != 0)
        text_add_char(&packer->bytes, '\0');
    for (Function *function = first; function != end; function++) {
        function->entry.piece = packer->bytes.length;
        function->entry.piece_size = LLVMGetBufferSize(bitcode);
    }
    text_add_bytes(&packer->bytes, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
    LLVMDisposeMemoryBuffer(bitcode);
    LLVMDisposeModule(piece);
}

static bool have_same_name(const Function *first, const Function *second)
{
    return strncmp(first->key, second->key, strcspn(first->key, "(") + 1) == 0;
}

static void add_input(Packer *packer, const char *path)
{
    size_t start = packer->functions.count;
    LLVMModuleRef module = read_module(packer, path);
    list_functions(packer, module, path);
    if (packer->functions.count == start)
        errx(1, "%s defines no function", path);
    LLVMMemoryBufferRef whole = LLVMWriteBitcodeToMemoryBuffer(module);
    LLVMDisposeModule(module);

    Function *first = packer->functions.items + start;
    Function *end = packer->functions.items + packer->functions.count;
    qsort(first, end - first, sizeof(Function), compare_functions);
    while (first != end) {
        Function *next = first + 1;
        while (next != end && have_same_name(first, next))
            next++;
        add_piece(packer, whole, first, next);
        first = next;
    }
    LLVMDisposeMemoryBuffer(whole);
}

static void finish_index(Packer *packer)
{
    qsort(packer->functions.items, packer->functions.count, sizeof(Function), compare_functions);
    const Function *previous = NULL;
    FOR_EACH (function, &packer->functions) {
        if (previous != NULL && strcmp(previous->key, function->key) == 0 &&
            (previous->entry.pointer_bits != 32 || function->entry.pointer_bits != 64))
            errx(1, "%s is defined twice", function->key);
        function->entry.key = packer->bytes.length;
        text_add_bytes(&packer->bytes, function->key, strlen(function->key) + 1);
        previous = function;
    }
    if (packer->bytes.failed)
        out_of_memory();
}

static void write_archive(const Packer *packer, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (file == NULL)
        err(1, "%s", path);
    Archive header = {.count = packer->functions.count};
    fwrite(&header, sizeof header, 1, file);
    FOR_EACH (function, &packer->functions)
        fwrite(&function->entry, sizeof function->entry, 1, file);
    fwrite(packer->bytes.data, 1, packer->bytes.length, file);
    bool failed = ferror(file) != 0;
    if (fclose(file) != 0 || failed)
        err(1, "%s", path);
}

int main(int count, char **arguments)
{
    if (count < 3)
        errx(2, "usage: pack OUTPUT INPUT...");
    static Packer packer;
    packer.context = LLVMContextCreate();
    for (int index = 2; index < count; index++)
        add_input(&packer, arguments[index]);
    finish_index(&packer);
    write_archive(&packer, arguments[1]);
    return 0;
}
