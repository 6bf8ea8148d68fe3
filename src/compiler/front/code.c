/* One kernel of an executable to machine code: takes out what the kernel reaches, lowers it to what
 * a target understands, and links the result with the blocks that it enqueues. */
#include "abi/service.h"
#include "compiler/bridge/module.h"
#include "compiler/front/job.h"
#include "compiler/passes/arguments.h"
#include "compiler/passes/link_builtins.h"
#include "compiler/passes/passes.h"
#include "compiler/targets/cpu.h"
#include "compiler/targets/gpu.h"
#include "compiler/targets/shared_object.h"

static const EmitForm outputs[CODE_FORM_COUNT] = {
    [CODE_LOADABLE] = EMIT_OBJECT,
    [CODE_ASSEMBLY] = EMIT_ASSEMBLY,
    [CODE_IR] = EMIT_IR,
};

/* The function, in a new module that holds only what it reaches. */
static LLVMValueRef extract(Job *job, const char *name)
{
    Bytes bitcode = job->request.inputs.items[0];
    LLVMModuleRef program =
        module_read(job->context, bitcode.data, bitcode.length, true, &job->log);
    if (program == NULL)
        return NULL;
    LLVMValueRef root = LLVMGetNamedFunction(program, name);
    if (root == NULL || LLVMIsDeclaration(root)) {
        text_format(&job->log, "error: the program has no kernel '%s'\n", name);
        LLVMDisposeModule(program);
        return NULL;
    }
    LLVMModuleRef module = module_extract(root, &job->log);
    return module == NULL ? NULL : LLVMGetNamedFunction(module, name);
}

/* Each argument of a block takes one word. */
static uint32_t *argument_offsets(LLVMValueRef kernel, bool is_block)
{
    KernelInfo info = {0};
    describe_arguments(kernel, &info);
    uint32_t *offsets = allocate(LLVMCountParams(kernel), sizeof *offsets);
    for (size_t index = 0; index < info.arguments.count; index++)
        offsets[index] =
            is_block ? index * sizeof(ServiceWord) : info.arguments.items[index].offset;
    array_free(&info.arguments);
    return offsets;
}

/* `blocks` is NULL for a GPU, which enqueues none. */
static bool lower(LLVMValueRef *kernel, BlockNames *blocks, Text *log)
{
    LLVMModuleRef module = LLVMGetGlobalParent(*kernel);
    if (blocks != NULL)
        refer_to_block_code(module, blocks);
    isolate_kernel(*kernel);
    lower_printf(module);
    if (blocks == NULL)
        gpu_redirect_printf(module);
    guard_division(module);
    *kernel = lower_samplers(*kernel);
    if (!link_builtins(module, log) || !match_calls(module, log))
        return false;
    drop_restrict(module);
    return true;
}

/* `block` is NULL for the kernel that was asked for. */
static bool compile(Job *job, const char *block, BlockNames *blocks, Text *code)
{
    const Request *request = &job->request;
    LLVMValueRef kernel = extract(job, block != NULL ? block : request->kernel);
    if (kernel == NULL)
        return false;
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    uint32_t *offsets = argument_offsets(kernel, block != NULL);
    bool compiled = lower(&kernel, blocks, &job->log);
    if (compiled) {
        CpuJob cpu = {
            .kernel = kernel,
            .argument_offsets = offsets,
            .target = request->target.cpu,
            .variant = block != NULL ? (Variant){0} : request->variant,
            .optimize = (request->flags & BUILD_OPT_DISABLE) == 0,
            .output = outputs[request->form],
            .symbol_suffix = block,
        };
        compiled = cpu_compile(&cpu, code, request->wants_report ? &job->report : NULL, &job->log);
    }
    free(offsets);
    LLVMDisposeModule(module);
    return compiled;
}

static bool make_gpu_code(Job *job)
{
    const Request *request = &job->request;
    GpuJob gpu = {extract(job, request->kernel), request->target, request->variant, request->flags,
                  request->form};
    if (gpu.kernel == NULL)
        return false;
    LLVMModuleRef module = LLVMGetGlobalParent(gpu.kernel);
    Text *report = request->wants_report ? &job->report : NULL;
    bool made =
        lower(&gpu.kernel, NULL, &job->log) && gpu_compile(&gpu, &job->output, report, &job->log);
    LLVMDisposeModule(module);
    return made;
}

bool make_code(Job *job)
{
    if (job->request.target.kind != DEVICE_KIND_CPU)
        return make_gpu_code(job);
    BlockNames blocks = {0};
    ARRAY_OF(Text) parts = {0};
    bool made = true;
    /* Compiling a part may find more blocks. */
    for (size_t index = 0; made && index <= blocks.count; index++) {
        Text code = {0};
        made = compile(job, index == 0 ? NULL : blocks.items[index - 1], &blocks, &code);
        array_push(&parts, code);
    }
    if (made && job->request.form == CODE_LOADABLE)
        made = link_shared_object(parts.items, parts.count, job->request.target.cpu.pointer_bits,
                                  &job->output, &job->log);
    FOR_EACH (part, &parts) {
        if (job->request.form != CODE_LOADABLE)
            text_add_bytes(&job->output, text_string(part), part->length);
        text_free(part);
    }
    FOR_EACH (name, &blocks)
        free(*name);
    array_free(&parts);
    array_free(&blocks);
    return made;
}
