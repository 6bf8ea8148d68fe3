/* Takes addresses apart into sums of multiples. */
#include "compiler/targets/gpu/nvptx/address.h"

#include "compiler/ir/build.h"
#include "compiler/ir/map.h"
#include "compiler/targets/gpu/nvptx/nvptx.h"

enum { DEEPEST = 8, MOST_CHOICES = 5, LONGEST_SLICE = 64 };

static void add_term(LinearForm *form, LLVMValueRef value, uint32_t scale)
{
    unsigned place = 0;
    while (place < form->count && form->terms[place].value != value)
        place++;
    if (place == MOST_TERMS) {
        form->is_whole = false;
        return;
    }
    if (place == form->count)
        form->terms[form->count++] = (LinearTerm){value, 0};
    if ((form->terms[place].scale += scale) == 0)
        form->terms[place] = form->terms[--form->count];
}

static bool has_whole_word(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return is_pointer(type) || (is_integer(type) && LLVMGetIntTypeWidth(type) >= 32);
}

/* The value whose low 32 bits the instruction passes on, or NULL. */
static LLVMValueRef low_word_source(LLVMValueRef value)
{
    LLVMOpcode opcode = ir_opcode(value);
    int64_t constant;
    if (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc)
        return LLVMGetOperand(value, 0);
    if (opcode == LLVMAnd && constant_integer(LLVMGetOperand(value, 1), &constant) &&
        (uint32_t)constant == UINT32_MAX)
        return LLVMGetOperand(value, 0);
    return NULL;
}

static void add_multiple(LinearForm *form, LLVMValueRef value, uint32_t scale, int depth,
                         LLVMModuleRef module)
{
    int64_t constant;
    GepTerms gep;
    LLVMOpcode opcode = depth > 0 && has_whole_word(value) ? ir_opcode(value) : LLVMRet;
    if (constant_integer(value, &constant)) {
        form->constant += (uint32_t)constant * scale;
    } else if (opcode == LLVMGetElementPtr && gep_terms(value, module, &gep)) {
        form->constant += (uint32_t)gep.constant * scale;
        add_multiple(form, LLVMGetOperand(value, 0), scale, depth - 1, module);
        for (unsigned term = 0; term < gep.count; term++)
            add_multiple(form, gep.terms[term].index, (uint32_t)gep.terms[term].scale * scale,
                         depth - 1, module);
    } else if (opcode == LLVMAdd || opcode == LLVMSub ||
               (opcode == LLVMOr && LLVMGetIsDisjoint(value))) {
        add_multiple(form, LLVMGetOperand(value, 0), scale, depth - 1, module);
        add_multiple(form, LLVMGetOperand(value, 1), opcode == LLVMSub ? -scale : scale, depth - 1,
                     module);
    } else if ((opcode == LLVMMul || opcode == LLVMShl) &&
               constant_integer(LLVMGetOperand(value, 1), &constant) &&
               (opcode == LLVMMul || (uint64_t)constant < 32)) {
        add_multiple(form, LLVMGetOperand(value, 0),
                     opcode == LLVMMul ? scale * (uint32_t)constant : scale << constant, depth - 1,
                     module);
    } else if (opcode != LLVMRet && low_word_source(value) != NULL &&
               has_whole_word(low_word_source(value))) {
        add_multiple(form, low_word_source(value), scale, depth, module);
    } else {
        add_term(form, value, scale);
    }
}

LinearForm linear_form(LLVMValueRef value, LLVMModuleRef module)
{
    LinearForm form = {.is_whole = true};
    add_multiple(&form, value, 1, DEEPEST, module);
    return form;
}

LinearForm linear_difference(const LinearForm *first, const LinearForm *second)
{
    LinearForm difference = *first;
    difference.is_whole &= second->is_whole;
    difference.constant -= second->constant;
    for (unsigned term = 0; term < second->count; term++)
        add_term(&difference, second->terms[term].value, -second->terms[term].scale);
    return difference;
}

static LLVMValueRef step_from(LLVMValueRef phi, LLVMValueRef next)
{
    GepTerms gep;
    if (ir_opcode(next) == LLVMAdd && is_integer(LLVMTypeOf(next))) {
        unsigned side = LLVMGetOperand(next, 1) == phi;
        return LLVMGetOperand(next, side) == phi ? LLVMGetOperand(next, !side) : NULL;
    }
    if (ir_opcode(next) == LLVMGetElementPtr && LLVMGetOperand(next, 0) == phi &&
        gep_terms(next, module_of(next), &gep) && gep.count == 0)
        return ir_integer(ir_size_type(module_of(next)), gep.constant);
    return NULL;
}

bool find_recurrence(LLVMValueRef phi, Recurrence *recurrence)
{
    if (ir_opcode(phi) != LLVMPHI || LLVMCountIncoming(phi) != 2)
        return false;
    for (unsigned side = 0; side < 2; side++) {
        *recurrence = (Recurrence){LLVMGetIncomingValue(phi, !side),
                                   step_from(phi, LLVMGetIncomingValue(phi, side))};
        if (recurrence->step != NULL)
            return true;
    }
    return false;
}

static bool is_local_id(LLVMValueRef value, unsigned axis)
{
    static const char *const names[] = {"llvm.nvvm.read.ptx.sreg.tid.x",
                                        "llvm.nvvm.read.ptx.sreg.tid.y",
                                        "llvm.nvvm.read.ptx.sreg.tid.z"};
    return is_call_to(value, names[axis]);
}

static bool is_data(LLVMValueRef value, unsigned unused)
{
    (void)unused;
    return address_of(value) != NULL && space_of(address_of(value)) == IR_GLOBAL;
}

static bool slice_has(LLVMValueRef value, bool (*matches)(LLVMValueRef value, unsigned detail),
                      unsigned detail)
{
    IrValues slice = {0};
    Map seen = {0};
    array_push(&slice, value);
    bool found = false;
    for (size_t next = 0; next < slice.count && !found; next++) {
        LLVMValueRef source = slice.items[next];
        if (LLVMIsAInstruction(source) == NULL || map_get(&seen, source) != NULL)
            continue;
        map_set(&seen, source, source);
        found = seen.count > LONGEST_SLICE || matches(source, detail);
        for (unsigned index = 0; index < operand_count(source); index++)
            array_push(&slice, LLVMGetOperand(source, index));
    }
    map_free(&seen);
    array_free(&slice);
    return found;
}

bool follows_from_memory(LLVMValueRef value)
{
    return slice_has(value, is_data, 0);
}

static bool is_source_of_difference(LLVMValueRef value, unsigned unused)
{
    (void)unused;
    if (address_of(value) != NULL) {
        LLVMValueRef object = underlying_object(address_of(value));
        bool is_parameter = LLVMIsAArgument(object) != NULL && space_of(object) != IR_GLOBAL;
        return !is_parameter && space_of(object) != NVPTX_CONSTANT_BANK;
    }
    return is_local_id(value, 0) || is_local_id(value, 1) || is_local_id(value, 2) ||
           has_side_effects(value);
}

bool may_differ_in_warp(LLVMValueRef value)
{
    return slice_has(value, is_source_of_difference, 0);
}

/* Clamping and mirroring choose among indices, or turn one round. Gives the first operand that is
 * one of those, and sets `end`. */
static unsigned alternatives_of(LLVMValueRef value, unsigned *end)
{
    bool is_select = ir_opcode(value) == LLVMSelect;
    if (is_select || is_extremum(value) || is_intrinsic(value, "usub.sat"))
        *end = operand_count(value);
    else
        *end = is_intrinsic(value, "abs");
    return is_select;
}

static LaneDistance distance_of_multiple(LLVMValueRef value, uint32_t scale, unsigned axis,
                                         int depth, LLVMModuleRef module);

static LaneDistance further(LaneDistance first, LaneDistance second)
{
    return first > second ? first : second;
}

/* An unknown factor is taken for the length of a row. */
static LaneDistance distance_of_term(LinearTerm term, unsigned axis, int depth,
                                     LLVMModuleRef module)
{
    Recurrence recurrence;
    if (is_local_id(term.value, axis))
        return llabs((int32_t)term.scale) < SECTOR_BYTES ? LANES_NEAR : LANES_FAR;
    if (!slice_has(term.value, is_local_id, axis))
        return LANES_SAME;
    if (ir_opcode(term.value) == LLVMMul && !follows_from_memory(term.value))
        return LANES_FAR;
    if (find_recurrence(term.value, &recurrence))
        return distance_of_multiple(recurrence.start, term.scale, axis, depth - 1, module);
    unsigned end;
    LaneDistance most = LANES_SAME;
    for (unsigned index = alternatives_of(term.value, &end); index < end; index++)
        most = further(most, distance_of_multiple(LLVMGetOperand(term.value, index), term.scale,
                                                  axis, depth - 1, module));
    return most == LANES_SAME ? LANES_UNKNOWN : most;
}

static LaneDistance distance_of_multiple(LLVMValueRef value, uint32_t scale, unsigned axis,
                                         int depth, LLVMModuleRef module)
{
    LinearForm form = {.is_whole = true};
    add_multiple(&form, value, scale, DEEPEST, module);
    LaneDistance most = form.is_whole && depth > 0 ? LANES_SAME : LANES_UNKNOWN;
    for (unsigned term = 0; term < form.count && most != LANES_UNKNOWN; term++)
        most = further(most, distance_of_term(form.terms[term], axis, depth, module));
    return most;
}

LaneDistance lane_distance(LLVMValueRef address, unsigned axis, LLVMModuleRef module)
{
    return distance_of_multiple(address, 1, axis, MOST_CHOICES, module);
}
