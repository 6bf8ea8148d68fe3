/* The constant bank feeds an instruction without a load's turn in the cache, if a warp reads one
 * place of it. Several places take a turn each. So a small table gets a copy there, for the loads
 * whose address does not follow from a work-item's id or its data.
 *
 *     for (k = 0; k < n; k++) sum += weights[k]        ld.const
 *     weights[data[id]]                                ld.global.nc
 */
#include "compiler/ir/build.h"
#include "compiler/ir/map.h"
#include "compiler/targets/gpu/nvptx/address.h"
#include "compiler/targets/gpu/nvptx/nvptx.h"

enum { MOST_BYTES = 4096, LONGEST_CHAIN = 4 };

static bool holds_addresses(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return member_count(type) > 0 ? holds_addresses(member_type(type, 0)) : is_pointer(type);
    for (unsigned member = 0; member < member_count(type); member++)
        if (holds_addresses(member_type(type, member)))
            return true;
    return false;
}

/* The table that a load reads, if the same place of it serves every work-item. */
static LLVMValueRef uniformly_read_table(LLVMValueRef load)
{
    if (ir_opcode(load) != LLVMLoad || is_volatile_or_atomic(load) ||
        space_of(address_of(load)) != IR_GLOBAL)
        return NULL;
    LLVMValueRef table = address_of(load);
    for (int steps = 0; steps < LONGEST_CHAIN && ir_opcode(table) == LLVMGetElementPtr; steps++)
        table = LLVMGetOperand(table, 0);
    return LLVMIsAGlobalVariable(table) != NULL && LLVMIsGlobalConstant(table) &&
                   LLVMGetInitializer(table) != NULL &&
                   !holds_addresses(LLVMGlobalGetValueType(table)) &&
                   !may_differ_in_warp(address_of(load))
               ? table
               : NULL;
}

static LLVMValueRef copy_to_bank(LLVMValueRef table)
{
    LLVMModuleRef module = LLVMGetGlobalParent(table);
    LLVMValueRef copy = LLVMAddGlobalInAddressSpace(module, LLVMGlobalGetValueType(table),
                                                    ir_name(table), NVPTX_CONSTANT_BANK);
    LLVMSetInitializer(copy, LLVMGetInitializer(table));
    LLVMSetGlobalConstant(copy, true);
    LLVMSetLinkage(copy, LLVMInternalLinkage);
    LLVMSetAlignment(copy, LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(module), table));
    return copy;
}

static LLVMValueRef rebase(LLVMBuilderRef builder, LLVMValueRef address, LLVMValueRef copy)
{
    if (ir_opcode(address) != LLVMGetElementPtr)
        return copy;
    IrValues indices = {0};
    for (unsigned index = 1; index < operand_count(address); index++)
        array_push(&indices, LLVMGetOperand(address, index));
    LLVMValueRef moved = LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(address),
                                       rebase(builder, LLVMGetOperand(address, 0), copy),
                                       indices.items, (unsigned)indices.count, "");
    array_free(&indices);
    return moved;
}

void nvptx_read_tables_from_bank(LLVMValueRef entry)
{
    Map copies = {0};
    uint64_t used = 0;
    FOR_BLOCKS (block, entry) {
        FOR_INSTRUCTIONS (load, block) {
            LLVMValueRef table = uniformly_read_table(load);
            if (table == NULL)
                continue;
            uint64_t bytes = size_in_memory(module_of(load), LLVMGlobalGetValueType(table));
            if (map_get(&copies, table) == NULL && used + bytes <= MOST_BYTES) {
                map_set(&copies, table, copy_to_bank(table));
                used += bytes;
            }
            if (map_get(&copies, table) == NULL)
                continue;
            LLVMBuilderRef builder = ir_builder_before(load);
            LLVMSetOperand(load, 0, rebase(builder, address_of(load), map_get(&copies, table)));
            LLVMDisposeBuilder(builder);
        }
    }
    map_free(&copies);
}
