/* LLVM cannot see that two addresses are a constant apart where an index may wrap before it is
 * widened, or was summed in another order. In a small buffer the low 32 bits of an address tell
 * all. With one base, repeated loads become one, neighbours join, and an offset costs nothing.
 *
 *     load in + zext(row + x)              %base = in + zext(row + x); load %base
 *     load in + zext((x + 1) + row)        load %base + 4
 */
#include "abi/variant.h"
#include "compiler/ir/build.h"
#include "compiler/targets/gpu/nvptx/address.h"
#include "compiler/targets/gpu/nvptx/nvptx.h"

enum { MOST_BASES = 32, FURTHEST = 1 << 23 /* that an instruction holds */ };

typedef struct Base {
    LLVMValueRef address;
    LinearForm form;
} Base;

/* The latest ones of a block. Each has been accessed, and so lies in its buffer. */
typedef struct Bases {
    Base items[MOST_BASES];
    unsigned count;
} Bases;

static LLVMValueRef without_constant_offset(LLVMValueRef address)
{
    GepTerms gep;
    while (ir_opcode(address) == LLVMGetElementPtr &&
           gep_terms(address, module_of(address), &gep) && gep.count == 0)
        address = LLVMGetOperand(address, 0);
    return address;
}

/* True if the access changed. */
static bool share_base(LLVMValueRef access, Bases *bases)
{
    Base own = {address_of(access), linear_form(address_of(access), module_of(access))};
    for (unsigned place = 0; place < bases->count && place < MOST_BASES; place++) {
        const Base *base = &bases->items[place];
        LinearForm apart = linear_difference(&own.form, &base->form);
        int32_t offset = (int32_t)apart.constant;
        if (!apart.is_whole || apart.count != 0 || llabs(offset) >= FURTHEST)
            continue;
        if (without_constant_offset(own.address) == without_constant_offset(base->address))
            return false;
        LLVMBuilderRef builder = ir_builder_before(access);
        LLVMSetOperand(access, operand_count(access) - 1,
                       build_field(builder, base->address, offset));
        LLVMDisposeBuilder(builder);
        return true;
    }
    bases->items[bases->count++ % MOST_BASES] = own;
    return false;
}

void nvptx_share_bases(const GpuJob *job, LLVMValueRef entry)
{
    if (!(job->variant.flags & VARIANT_SMALL_BUFFERS) || (job->flags & BUILD_OPT_DISABLE))
        return;
    bool changed = false;
    Bases *bases = allocate(1, sizeof *bases);
    FOR_BLOCKS (block, entry) {
        bases->count = 0;
        FOR_INSTRUCTIONS (access, block) {
            if ((ir_opcode(access) == LLVMLoad || ir_opcode(access) == LLVMStore) &&
                space_of(address_of(access)) == IR_GLOBAL &&
                LLVMIsAArgument(underlying_object(address_of(access))) != NULL)
                changed |= share_base(access, bases);
        }
    }
    free(bases);
    if (changed)
        ir_run_function_passes(entry, "early-cse<memssa>,infer-alignment", NULL);
}
