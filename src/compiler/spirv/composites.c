/* Rewrites SPIR-V's ways of making a composite as insertions of its parts. */
#include "compiler/spirv/rewriter.h"

enum { MAX_TYPE_DEPTH = 255 };

/* Parts go into an undefined composite one by one. The last insertion makes `result`. */
typedef struct Composite {
    Id type;
    Id result;
    Id partial;
    uint32_t filled;
    uint32_t count;
} Composite;

static Composite begin_composite(Rewriter *rewriter, Id type, Id result)
{
    Instruction declaration = definition_of(rewriter, type)->instruction;
    Composite composite = {.type = type, .result = result, .count = declaration.count - 2};
    if (opcode_of(declaration) == SpvOpTypeArray)
        composite.count = value_of(rewriter, word(rewriter, declaration, 3));
    else if (opcode_of(declaration) != SpvOpTypeStruct)
        composite.count = word(rewriter, declaration, 3);
    composite.partial = composite.count == 0 ? result : new_id(rewriter);
    EMIT(&rewriter->declarations, SpvOpUndef, type, composite.partial);
    return composite;
}

static void add_part(Rewriter *rewriter, Composite *composite, Id part)
{
    uint32_t index = composite->filled++;
    Id next = composite->filled == composite->count ? composite->result : new_id(rewriter);
    EMIT(rewriter->section, SpvOpCompositeInsert, composite->type, next, part, composite->partial,
         index);
    composite->partial = next;
}

static Id part_type(Rewriter *rewriter, Id type, uint32_t index)
{
    Instruction declaration = definition_of(rewriter, type)->instruction;
    return word(rewriter, declaration, opcode_of(declaration) == SpvOpTypeStruct ? 2 + index : 2);
}

/* The translator can only construct from constants. A vector may be made of shorter ones. */
void construct_by_parts(Rewriter *rewriter, Instruction construction)
{
    Id type = word(rewriter, construction, 1);
    Composite composite = begin_composite(rewriter, type, word(rewriter, construction, 2));
    bool is_vector = opcode_of(definition_of(rewriter, type)->instruction) == SpvOpTypeVector;
    for (uint32_t index = 3; index < construction.count; index++) {
        Id part = construction.words[index];
        Instruction shape = type_of(rewriter, part);
        if (!is_vector || opcode_of(shape) != SpvOpTypeVector) {
            add_part(rewriter, &composite, part);
            continue;
        }
        for (uint32_t lane = 0; lane < word(rewriter, shape, 3) && rewriter->fault == NULL; lane++)
            add_part(
                rewriter, &composite,
                binary(rewriter, SpvOpCompositeExtract, part_type(rewriter, type, 0), part, lane));
    }
    if (composite.filled != composite.count)
        rewriter->fault = "a composite is constructed from the wrong number of parts";
}

static void copy_by_parts(Rewriter *rewriter, Composite copy, Id source, Id source_type,
                          unsigned depth)
{
    if (depth > MAX_TYPE_DEPTH)
        rewriter->fault = "a type contains itself";
    for (uint32_t index = 0; index < copy.count && rewriter->fault == NULL; index++) {
        Id from = part_type(rewriter, source_type, index);
        Id to = part_type(rewriter, copy.type, index);
        Id part = binary(rewriter, SpvOpCompositeExtract, from, source, index);
        if (from != to) {
            Composite inner = begin_composite(rewriter, to, new_id(rewriter));
            copy_by_parts(rewriter, inner, part, from, depth + 1);
            part = inner.result;
        }
        add_part(rewriter, &copy, part);
    }
}

void copy_logically(Rewriter *rewriter, Instruction copy)
{
    Id source = word(rewriter, copy, 3);
    Composite result = begin_composite(rewriter, word(rewriter, copy, 1), word(rewriter, copy, 2));
    copy_by_parts(rewriter, result, source, definition_of(rewriter, source)->type, 0);
}

/* The translator can only shuffle two vectors of one length. */
void shuffle_by_parts(Rewriter *rewriter, Instruction shuffle)
{
    Id sources[] = {word(rewriter, shuffle, 3), word(rewriter, shuffle, 4)};
    uint32_t first_length = word(rewriter, type_of(rewriter, sources[0]), 3);
    if (first_length == word(rewriter, type_of(rewriter, sources[1]), 3)) {
        keep(rewriter, shuffle);
        return;
    }
    Id type = word(rewriter, shuffle, 1);
    Composite result = begin_composite(rewriter, type, word(rewriter, shuffle, 2));
    while (result.filled < result.count && rewriter->fault == NULL) {
        uint32_t lane = word(rewriter, shuffle, 5 + result.filled);
        if (lane == UINT32_MAX) /* any value will do */
            lane = 0;
        bool is_second = lane >= first_length;
        add_part(rewriter, &result,
                 binary(rewriter, SpvOpCompositeExtract, part_type(rewriter, type, 0),
                        sources[is_second], is_second ? lane - first_length : lane));
    }
}
