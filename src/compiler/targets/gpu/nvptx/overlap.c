/* From sm_90 on, a kernel may be set up while the one before it in its stream drains, if its first
 * instruction waits for that one. A launch then costs both the host and the GPU less.
 *
 * The wait does not order loads that bypass the memory model, and the assembler moves them above
 * it. So a kernel with any of those gets no wait, and the driver starts it in the usual way. Only
 * the PTX shows them, as they come from instruction selection and from inline assembly.
 *
 * Such loads gain only by passing stores. So where none follows a store, they are made ordinary. */
#include <string.h>

#include "abi/gpu.h"
#include "compiler/ir/map.h"
#include "compiler/ir/query.h"
#include "compiler/targets/gpu/nvptx/nvptx.h"

enum { OLDEST_OVERLAPPING_SM = 90 };

static unsigned invariance_kind(LLVMValueRef instruction)
{
    return LLVMGetMDKindIDInContext(LLVMGetValueContext(instruction), "invariant.load",
                                    strlen("invariant.load"));
}

bool is_invariant_load(LLVMValueRef instruction)
{
    return ir_opcode(instruction) == LLVMLoad &&
           LLVMGetMetadata(instruction, invariance_kind(instruction)) != NULL;
}

static bool writes_global_memory(LLVMValueRef instruction)
{
    return address_of(instruction) != NULL && ir_opcode(instruction) != LLVMLoad &&
           space_of(address_of(instruction)) == IR_GLOBAL;
}

/* Whether an invariant load can follow a store, which the assembler might then let it pass. */
static bool loads_after_store(LLVMValueRef entry)
{
    IrValues starts = {0};
    Map seen = {0};
    FOR_BLOCKS (block, entry) {
        FOR_INSTRUCTIONS (instruction, block) {
            if (writes_global_memory(instruction)) {
                array_push(&starts, instruction);
                break;
            }
        }
    }
    bool found = false;
    for (size_t next = 0; next < starts.count && !found; next++) {
        LLVMValueRef instruction = starts.items[next];
        for (; LLVMIsATerminatorInst(instruction) == NULL;
             instruction = LLVMGetNextInstruction(instruction))
            found |= is_invariant_load(instruction);
        for (unsigned side = 0; side < LLVMGetNumSuccessors(instruction); side++) {
            LLVMBasicBlockRef successor = LLVMGetSuccessor(instruction, side);
            if (map_get(&seen, successor) == NULL)
                array_push(&starts, LLVMGetFirstInstruction(successor));
            map_set(&seen, successor, successor);
        }
    }
    map_free(&seen);
    array_free(&starts);
    return found;
}

void nvptx_prefer_ordered_loads(const GpuJob *job, LLVMValueRef entry)
{
    if (job->target.cuda_sm < OLDEST_OVERLAPPING_SM || loads_after_store(entry))
        return;
    FOR_BLOCKS (block, entry)
        FOR_INSTRUCTIONS (load, block)
            if (is_invariant_load(load))
                LLVMSetMetadata(load, invariance_kind(load), NULL);
}

static bool has_unordered_loads(const char *start, const char *end)
{
    size_t length = (size_t)(end - start);
    return memmem(start, length, ".nc", strlen(".nc")) != NULL ||
           memmem(start, length, "ldu.", strlen("ldu.")) != NULL;
}

/* The text of one entry point's instructions. Both are NULL if there is none. */
typedef struct Body {
    const char *start;
    const char *end;
} Body;

/* Inline assembly may have braces of its own, so a body ends where the next function starts. */
static Body next_body(const char *ptx)
{
    static const char opening[] = "\n{\n";
    const char *entry = strstr(ptx, ".entry ");
    const char *start = entry != NULL ? strstr(entry, opening) : NULL;
    if (start == NULL)
        return (Body){0};
    const char *end = start + strlen(opening);
    while (*end != '\0' && !string_starts_with(end, "\n.func") &&
           !string_starts_with(end, "\n.visible"))
        end = strchrnul(end + 1, '\n');
    return (Body){start + strlen(opening), end};
}

/* Any kernel may call them. */
static bool functions_have_unordered_loads(const char *ptx)
{
    for (Body body; (body = next_body(ptx)).start != NULL; ptx = body.end) {
        if (has_unordered_loads(ptx, body.start))
            return true;
    }
    return has_unordered_loads(ptx, strchr(ptx, '\0'));
}

void nvptx_allow_overlap(const GpuJob *job, Text *code)
{
    const char *rest = text_string(code);
    if (job->target.cuda_sm < OLDEST_OVERLAPPING_SM || functions_have_unordered_loads(rest))
        return;
    Text changed = {0};
    for (Body body; (body = next_body(rest)).start != NULL; rest = body.end) {
        text_add_bytes(&changed, rest, (size_t)(body.start - rest));
        if (!has_unordered_loads(body.start, body.end))
            text_add(&changed, PTX_AWAITS_PREDECESSOR);
        text_add_bytes(&changed, body.start, (size_t)(body.end - body.start));
    }
    text_add(&changed, rest);
    text_free(code);
    *code = changed;
}
