/* Interpolation reads an element and the next, each behind a test or a clamp of its own, so they
 * are not one record. The first load takes a word that has room for both, without leaving its page.
 * The second picks from that, and gathers only for lanes that it does not serve.
 *
 *     a = p[i];                      word = load 8 bytes at &p[i]; a = its low half
 *     b = p[min(i + 1, n)]    ->     b = word holds p[j] ? that half : p[j]
 */
#include "compiler/bridge/rewrite.h"
#include "compiler/ir/build.h"
#include "compiler/vectorizer/analysis/packing.h"
#include "compiler/vectorizer/analysis/table.h"
#include "compiler/vectorizer/atomics/relaxed.h"
#include "compiler/vectorizer/gathers/gathers.h"

enum { DEEPEST = 6, MOST_GATHERS = 64 };

typedef struct Gather {
    MemoryAccess load;
    SplitAddress address;
    unsigned bytes;
    int loop;
    bool is_paired;
} Gather;

/* Variables. */
typedef struct FetchedWord {
    LLVMValueRef bits;
    LLVMValueRef start; /* its offset from the root; at first further than a small object reaches */
} FetchedWord;

static int loop_of(const Graph *graph, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) == NULL
               ? NO_NODE
               : graph->nodes[graph_node_of(graph, LLVMGetInstructionParent(value))].loop;
}

/* A word may be left from an earlier round of a loop, so its root must not move. */
static bool find_gather(const Planner *planner, const Shapes *shapes, LLVMValueRef load,
                        Gather *gather)
{
    if (ir_opcode(load) != LLVMLoad || access_kind(shapes, load) != ACCESS_SCATTERED)
        return false;
    *gather = (Gather){.load = access_of(shapes, load)};
    gather->bytes = gather->load.count * gather->load.element_bytes;
    gather->loop = loop_of(&shapes->graph, load);
    return gather->bytes <= WORD_BYTES && !is_pointer(gather->load.element) &&
           shape_of(shapes, gather->load.pointer).kind == SHAPE_VARYING &&
           split_address(shapes, gather->load.pointer, &gather->address) &&
           loop_of(&shapes->graph, gather->address.root) == NO_NODE &&
           table_of(shapes, planner->request->unit, &gather->load).kind == TABLE_NONE;
}

/* Leaves out clamps, and adds the constants on the way to `*sum`. */
static LLVMValueRef unclamped(const Shapes *shapes, LLVMValueRef value, int64_t *sum)
{
    for (int depth = 0; depth < DEEPEST; depth++) {
        int64_t constant = 0;
        if (is_extremum(value))
            value = LLVMGetOperand(value, operand_shape(shapes, value, 0).kind == SHAPE_UNIFORM);
        else if (ir_opcode(value) == LLVMAdd &&
                 constant_integer(LLVMGetOperand(value, 1), &constant))
            value = LLVMGetOperand(value, 0);
        *sum += (int32_t)constant;
    }
    return value;
}

/* Each guarded load may have a copy of its own of the same arithmetic. */
static bool are_alike(LLVMValueRef first, LLVMValueRef second, int depth)
{
    bool alike = first != second && depth > 0 && LLVMIsAInstruction(first) != NULL &&
                 ir_opcode(first) == ir_opcode(second) && is_pure(first) &&
                 operand_count(first) == operand_count(second);
    for (unsigned index = 0; alike && index < operand_count(first); index++)
        alike = are_alike(LLVMGetOperand(first, index), LLVMGetOperand(second, index), depth - 1);
    return alike || first == second;
}

/* Adds how far the second terms are ahead of the first. False if they are unrelated. */
static bool add_distance(const Shapes *shapes, const GepTerms *first, const GepTerms *second,
                         int64_t *distance)
{
    unsigned matched = 0;
    for (unsigned term = 0; term < first->count; term++) {
        for (unsigned other = 0; other < second->count && matched == term; other++) {
            int64_t sums[2] = {0};
            LLVMValueRef left = unclamped(shapes, first->terms[term].index, &sums[0]);
            LLVMValueRef right = unclamped(shapes, second->terms[other].index, &sums[1]);
            if (first->terms[term].scale == second->terms[other].scale &&
                are_alike(left, right, DEEPEST / 2) && llabs(sums[1] - sums[0]) <= 1) {
                *distance += (sums[1] - sums[0]) * first->terms[term].scale;
                matched++;
            }
        }
    }
    *distance += second->constant - first->constant;
    return matched == first->count && matched == second->count;
}

/* Only a guess, as each lane is tested. */
static bool comes_next(const Shapes *shapes, const Gather *first, const Gather *second)
{
    int64_t distance = 0;
    return first->address.root == second->address.root && first->bytes == second->bytes &&
           first->loop == second->loop &&
           add_distance(shapes, &first->address.apart, &second->address.apart, &distance) &&
           add_distance(shapes, &first->address.shared, &second->address.shared, &distance) &&
           distance > 0 && distance + second->bytes <= (first->bytes > 2 ? 8 : 4);
}

static bool is_only_read(const Planner *planner, LLVMValueRef pointer)
{
    IrValues users = users_of_buffer(planner, object_of(pointer));
    bool is_read = users.count > 0;
    FOR_EACH (user, &users)
        is_read &= ir_opcode(*user) == LLVMLoad && !is_volatile_or_atomic(*user);
    array_free(&users);
    return is_read;
}

/* In 32 bits, as narrowing has left it. */
static LLVMValueRef offset_from(LLVMBuilderRef builder, LLVMValueRef root, LLVMValueRef pointer)
{
    LLVMValueRef offset = build_i32(builder, 0);
    for (; pointer != root; pointer = LLVMGetOperand(pointer, 0)) {
        GepTerms terms;
        gep_terms(pointer, current_module(builder), &terms);
        for (unsigned term = 0; term < terms.count; term++) {
            LLVMValueRef *index = &terms.terms[term].index;
            *index = ir_opcode(*index) == LLVMSExt ? LLVMGetOperand(*index, 0) : *index;
        }
        offset = build_gep_offset(builder, offset, &terms);
    }
    return offset;
}

static LLVMValueRef record_in(LLVMBuilderRef builder, const Gather *gather, LLVMValueRef bits,
                              LLVMValueRef offset)
{
    LLVMValueRef shift = LLVMBuildShl(builder, offset, build_i32(builder, 3), "");
    bits = LLVMBuildLShr(builder, bits, LLVMBuildZExt(builder, shift, LLVMTypeOf(bits), ""), "");
    LLVMValueRef low = LLVMBuildTrunc(builder, bits, integer_type(builder, 32), "");
    LLVMValueRef record = LLVMGetPoison(LLVMTypeOf(gather->load.instruction));
    unsigned each = 8 * gather->load.element_bytes;
    for (unsigned part = 0; part < gather->load.count; part++) {
        LLVMValueRef value =
            LLVMBuildLShr(builder, low, build_i32(builder, (int64_t)part * each), "");
        value = LLVMBuildTrunc(builder, value, integer_type(builder, each), "");
        record = build_set_part(builder, record, part,
                                LLVMBuildBitCast(builder, value, gather->load.element, ""));
    }
    return record;
}

static FetchedWord fetch_word(const Gather *gather, unsigned page_bytes)
{
    LLVMValueRef load = gather->load.instruction;
    LLVMValueRef root = gather->address.root;
    LLVMBuilderRef builder = ir_builder_before(load);
    unsigned size = gather->bytes > 2 ? 8 : 4;
    LLVMTypeRef word = integer_type(builder, 32);
    LLVMTypeRef type = integer_type(builder, 8 * size);
    LLVMValueRef offset = offset_from(builder, root, address_of(load));
    /* Of the record's last byte, as the record may itself lie across two pages. */
    LLVMValueRef place = LLVMBuildAdd(builder, ir_coerce(builder, root, word),
                                      build_i32(builder, gather->bytes - 1), "");
    place = LLVMBuildAnd(builder, LLVMBuildAdd(builder, offset, place, ""),
                         build_i32(builder, page_bytes - 1), "");
    LLVMValueRef early =
        build_binary_intrinsic(builder, "llvm.usub.sat", place,
                               build_i32(builder, page_bytes - 1 - (size - gather->bytes)));
    LLVMValueRef start = LLVMBuildSub(builder, offset, early, "");
    LLVMValueRef wide = LLVMBuildSExt(builder, start, ir_size_type(module_of(load)), "");
    LLVMValueRef bits =
        build_load(builder, type,
                   LLVMBuildInBoundsGEP2(builder, integer_type(builder, 8), root, &wide, 1, ""), 1);

    FetchedWord fetched = {build_variable(builder, type, LLVMConstNull(type)),
                           build_variable(builder, word, build_i32(builder, INT32_MIN))};
    LLVMBuildStore(builder, bits, fetched.bits);
    LLVMBuildStore(builder, start, fetched.start);
    ir_replace(load, record_in(builder, gather, bits, early));
    LLVMDisposeBuilder(builder);
    return fetched;
}

static void pick_from_word(const Gather *gather, FetchedWord fetched)
{
    LLVMValueRef load = gather->load.instruction;
    LLVMValueRef pointer = address_of(load);
    LLVMBasicBlockRef before = LLVMGetInstructionParent(load);
    LLVMBasicBlockRef rest = split_block_at(load);
    LLVMBuilderRef builder = ir_builder_before(load);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(builder, before);

    LLVMTypeRef type = LLVMGetAllocatedType(fetched.bits);
    LLVMValueRef offset =
        LLVMBuildSub(builder, offset_from(builder, gather->address.root, pointer),
                     LLVMBuildLoad2(builder, integer_type(builder, 32), fetched.start, ""), "");
    LLVMValueRef picked =
        record_in(builder, gather, LLVMBuildLoad2(builder, type, fetched.bits, ""), offset);
    LLVMValueRef last = build_i32(builder, LLVMGetIntTypeWidth(type) / 8 - gather->bytes);
    Fork fork = fork_begin(builder, LLVMBuildICmp(builder, LLVMIntULE, offset, last, ""), true);
    fork_else(&fork);
    LLVMValueRef loaded = build_copy(builder, load, &pointer);
    fork_end(&fork);
    LLVMValueRef value = fork_value(&fork, picked, loaded);
    LLVMBuildBr(builder, rest);
    LLVMDisposeBuilder(builder);
    ir_replace(load, value);
}

/* Without mask registers, the words and their tests cost more than the gather that they save. */
bool fetch_neighbours(Planner *planner)
{
    const VectorUnit *unit = planner->request->unit;
    if (!planner->small_buffers || planner->plan.layout.barriers || !unit->mask_registers ||
        (planner->request->variant.flags & VARIANT_CHECKED))
        return false;
    Shapes *shapes = analyze_packing(planner, planner->item, 1, PACKETS_ALONG_LANES);
    Gather *gathers = allocate(MOST_GATHERS, sizeof *gathers);
    Gather *pairs[MOST_GATHERS];
    size_t count = 0;
    size_t paired = 0;
    for (int node = 0; node < shapes->graph.count; node++)
        if (shapes->graph.nodes[node].block != NULL)
            FOR_INSTRUCTIONS (load, shapes->graph.nodes[node].block)
                count +=
                    count < MOST_GATHERS && find_gather(planner, shapes, load, &gathers[count]);
    for (Gather *first = gathers; first < gathers + count; first++) {
        for (Gather *second = first + 1; second < gathers + count && !first->is_paired; second++) {
            if (second->is_paired || !comes_next(shapes, first, second) ||
                !is_only_read(planner, first->address.root))
                continue;
            first->is_paired = second->is_paired = true;
            pairs[paired++] = first;
            pairs[paired++] = second;
        }
    }
    shapes_free(shapes);
    for (size_t pair = 0; pair < paired; pair += 2)
        pick_from_word(pairs[pair + 1], fetch_word(pairs[pair], unit->memory.page_bytes));
    free(gathers);
    return paired > 0;
}
