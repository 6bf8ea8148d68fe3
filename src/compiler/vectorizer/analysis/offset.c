/* Takes addresses apart, and bounds what their lanes differ by. */
#include "compiler/vectorizer/analysis/offset.h"

#include <math.h>

enum { DEEPEST_SUM = 8, DEEPEST_RANGE = 4, MOST_VISITS = 96, LARGEST_STEP = 1 << 12 };

static unsigned bits_of(LLVMTypeRef type)
{
    return LLVMGetIntTypeWidth(type);
}

static int64_t wrapped(const SplitAddress *split, uint64_t number)
{
    unsigned spare = 64 - bits_of(split->type);
    return (int64_t)(number << spare) >> spare;
}

static bool is_sum(LLVMValueRef value)
{
    return ir_opcode(value) == LLVMAdd || ir_opcode(value) == LLVMSub ||
           (ir_opcode(value) == LLVMOr && LLVMGetIsDisjoint(value));
}

/* Of a product with a constant, or a shift by one. Otherwise 0. */
static uint64_t constant_factor(LLVMValueRef value)
{
    int64_t constant;
    LLVMOpcode opcode = ir_opcode(value);
    if ((opcode != LLVMMul && opcode != LLVMShl) ||
        !constant_integer(LLVMGetOperand(value, 1), &constant))
        return 0;
    if (opcode == LLVMMul)
        return (uint64_t)constant;
    return (uint64_t)constant < 32 ? UINT64_C(1) << constant : 0;
}

/* Arithmetic that is at least as wide as the sum wraps as the sum does, so it can be regrouped. */
static bool add_term(const Shapes *shapes, SplitAddress *split, LLVMValueRef value, uint64_t scale,
                     int depth)
{
    int64_t constant;
    if (constant_integer(value, &constant)) {
        split->shared.constant =
            wrapped(split, (uint64_t)split->shared.constant + (uint64_t)constant * scale);
        return true;
    }
    bool is_uniform = shape_of(shapes, value).kind == SHAPE_UNIFORM;
    if (!is_uniform && depth < DEEPEST_SUM && LLVMIsAInstruction(value) != NULL &&
        bits_of(LLVMTypeOf(value)) >= bits_of(split->type)) {
        LLVMOpcode opcode = ir_opcode(value);
        bool converts = opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc;
        if (converts && bits_of(LLVMTypeOf(LLVMGetOperand(value, 0))) >= bits_of(split->type))
            return add_term(shapes, split, LLVMGetOperand(value, 0), scale, depth + 1);
        if (constant_factor(value) != 0)
            return add_term(shapes, split, LLVMGetOperand(value, 0), scale * constant_factor(value),
                            depth + 1);
        if (is_sum(value))
            return add_term(shapes, split, LLVMGetOperand(value, 0), scale, depth + 1) &&
                   add_term(shapes, split, LLVMGetOperand(value, 1),
                            opcode == LLVMSub ? -scale : scale, depth + 1);
    }
    GepTerms *terms = is_uniform ? &split->shared : &split->apart;
    if (terms->count == COUNT_OF(terms->terms))
        return false;
    terms->terms[terms->count].index = value;
    terms->terms[terms->count++].scale = wrapped(split, scale);
    return true;
}

static unsigned step_of(const Shapes *shapes, const GepTerms *terms)
{
    uint64_t bits = LARGEST_STEP;
    for (unsigned term = 0; term < terms->count; term++) {
        unsigned zeros = known_trailing_zeros(terms->terms[term].index, shapes->module);
        bits |= zeros < 64 ? (uint64_t)terms->terms[term].scale << zeros : 0;
    }
    return 1U << __builtin_ctzll(bits);
}

bool split_address(const Shapes *shapes, LLVMValueRef pointer, SplitAddress *split)
{
    *split = (SplitAddress){.root = pointer, .type = ir_size_type(shapes->module)};
    if (points_into_small_object(shapes, pointer))
        split->type = LLVMInt32TypeInContext(LLVMGetValueContext(pointer));
    while (shape_of(shapes, split->root).kind != SHAPE_UNIFORM) {
        GepTerms terms;
        if (ir_opcode(split->root) != LLVMGetElementPtr ||
            !gep_terms(split->root, shapes->module, &terms))
            return false;
        split->shared.constant =
            wrapped(split, (uint64_t)split->shared.constant + (uint64_t)terms.constant);
        for (unsigned term = 0; term < terms.count; term++)
            if (!add_term(shapes, split, terms.terms[term].index, (uint64_t)terms.terms[term].scale,
                          0))
                return false;
        split->root = LLVMGetOperand(split->root, 0);
    }
    split->step = step_of(shapes, &split->apart);
    /* A getelementptr that is not in bounds may be further from its object than 32 bits reach. */
    return split->type == ir_size_type(shapes->module) ||
           ir_opcode(split->root) != LLVMGetElementPtr || LLVMIsInBounds(split->root);
}

/* ---- Ranges ---- */

static int64_t lesser(int64_t left, int64_t right)
{
    return left < right ? left : right;
}

static int64_t greater(int64_t left, int64_t right)
{
    return left > right ? left : right;
}

static ValueRange range_of(const Shapes *shapes, LLVMValueRef value, int depth);

/* Refines `known` by the operations whose results do not fill a power of two. */
static ValueRange range_of_result(const Shapes *shapes, LLVMValueRef value, ValueRange known,
                                  int depth)
{
    LLVMOpcode opcode = ir_opcode(value);
    if (opcode == LLVMSExt || opcode == LLVMZExt) {
        ValueRange narrow = range_of(shapes, LLVMGetOperand(value, 0), depth);
        return opcode == LLVMSExt || narrow.least >= 0 ? narrow : known;
    }
    if (opcode != LLVMURem && opcode != LLVMSRem && opcode != LLVMSelect && !is_extremum(value))
        return known;
    unsigned first = opcode == LLVMSelect;
    ValueRange left = range_of(shapes, LLVMGetOperand(value, first), depth);
    ValueRange right = range_of(shapes, LLVMGetOperand(value, first + 1), depth);
    if (opcode == LLVMURem || opcode == LLVMSRem)
        return right.least <= 0
                   ? known
                   : (ValueRange){opcode == LLVMURem ? 0 : 1 - right.most, right.most - 1};
    if (is_intrinsic(value, "smin"))
        return (ValueRange){lesser(left.least, right.least), lesser(left.most, right.most)};
    if (is_intrinsic(value, "smax"))
        return (ValueRange){greater(left.least, right.least), greater(left.most, right.most)};
    if (is_intrinsic(value, "umin") && right.least >= 0)
        return (ValueRange){0, right.most};
    return (ValueRange){lesser(left.least, right.least), greater(left.most, right.most)};
}

static ValueRange range_of(const Shapes *shapes, LLVMValueRef value, int depth)
{
    int64_t constant;
    if (bits_of(LLVMTypeOf(value)) > 64)
        return (ValueRange){INT64_MIN, INT64_MAX};
    if (constant_integer(value, &constant))
        return (ValueRange){constant, constant};
    unsigned digits = bits_of(LLVMTypeOf(value)) - known_sign_bits(value, shapes->module);
    int64_t most = (int64_t)((UINT64_C(1) << digits) - 1);
    ValueRange known = {known_not_negative(value, shapes->module) ? 0 : -most - 1, most};
    if (depth == DEEPEST_RANGE)
        return known;
    ValueRange refined = range_of_result(shapes, value, known, depth + 1);
    return (ValueRange){greater(known.least, refined.least), lesser(known.most, refined.most)};
}

static bool fits_32_bits(ValueRange range)
{
    return range.least >= INT32_MIN && range.most <= INT32_MAX && range.least <= range.most;
}

bool range_of_terms(const Shapes *shapes, const GepTerms *terms, ValueRange *sum)
{
    *sum = (ValueRange){terms->constant, terms->constant};
    for (unsigned term = 0; term < terms->count && fits_32_bits(*sum); term++) {
        ValueRange index = range_of(shapes, terms->terms[term].index, 0);
        int64_t scale = terms->terms[term].scale;
        if (!fits_32_bits(index) || !fits_32_bits((ValueRange){scale, scale}))
            return false;
        sum->least += lesser(index.least * scale, index.most * scale);
        sum->most += greater(index.least * scale, index.most * scale);
    }
    return fits_32_bits(*sum);
}

/* ---- Slopes ---- */

/* What a zoom that is known only at run time is taken to be. */
static const double usual_zoom = 2;

/* An integer product with a run-time value counts rows, unless it is divided again. */
typedef struct Slope {
    double size;
    bool counts_rows;
} Slope;

typedef struct SlopeSearch {
    const Shapes *shapes;
    LLVMValueRef phi; /* the innermost on the way here, which a loop may lead back to */
    int visits;
} SlopeSearch;

static Slope slope_of(SlopeSearch *search, LLVMValueRef value);

/* NaN if it is not a constant. */
static double magnitude_of(LLVMValueRef value, bool is_shift)
{
    int64_t integer;
    LLVMBool loses = false;
    if (constant_integer(value, &integer))
        return is_shift ? ldexp(1, (int)(integer & 63)) : fabs((double)integer);
    return LLVMIsAConstantFP(value) != NULL ? fabs(LLVMConstRealGetDouble(value, &loses)) : NAN;
}

static Slope slope_of_product(SlopeSearch *search, LLVMValueRef product)
{
    bool is_shift = ir_opcode(product) == LLVMShl;
    unsigned moving = !is_shift && operand_shape(search->shapes, product, 0).kind == SHAPE_UNIFORM;
    Slope slope = slope_of(search, LLVMGetOperand(product, moving));
    /* A factor that also moves is a perspective's or a lens's, and changes slowly. */
    if (isinf(slope_of(search, LLVMGetOperand(product, !moving)).size))
        return (Slope){INFINITY, false};
    double factor = magnitude_of(LLVMGetOperand(product, !moving), is_shift);
    if (!isnan(factor))
        return (Slope){factor == 0 ? 0 : slope.size * factor, slope.counts_rows};
    return (Slope){slope.size * usual_zoom,
                   slope.counts_rows || (slope.size > 0 && is_integer(LLVMTypeOf(product)))};
}

static Slope slope_of_quotient(SlopeSearch *search, LLVMValueRef quotient)
{
    LLVMOpcode opcode = ir_opcode(quotient);
    Slope slope = slope_of(search, LLVMGetOperand(quotient, 0));
    if (isinf(slope_of(search, LLVMGetOperand(quotient, 1)).size))
        return (Slope){INFINITY, false};
    double divisor =
        magnitude_of(LLVMGetOperand(quotient, 1), opcode == LLVMLShr || opcode == LLVMAShr);
    return (Slope){divisor > 0 && !slope.counts_rows ? slope.size / divisor : slope.size, false};
}

/* The steepest, for choices, bounds, roundings and conversions, and nearly so for sums. */
static Slope slope_of_operands(SlopeSearch *search, LLVMValueRef value, unsigned first)
{
    Slope steepest = {0};
    for (unsigned index = first; index < operand_count(value); index++) {
        Slope slope = slope_of(search, LLVMGetOperand(value, index));
        steepest =
            (Slope){fmax(steepest.size, slope.size), steepest.counts_rows || slope.counts_rows};
    }
    return steepest;
}

static Slope slope_of_phi(SlopeSearch *search, LLVMValueRef phi)
{
    LLVMValueRef outer = search->phi;
    search->phi = phi;
    Slope slope = phi == outer ? (Slope){0} : slope_of_operands(search, phi, 0);
    search->phi = outer;
    return slope;
}

static Slope slope_of(SlopeSearch *search, LLVMValueRef value)
{
    Shape shape = shape_of(search->shapes, value);
    if (shape.kind != SHAPE_VARYING)
        return (Slope){(double)llabs(shape.stride), false};
    if (++search->visits > MOST_VISITS || LLVMIsAInstruction(value) == NULL)
        return (Slope){INFINITY, false};
    LLVMOpcode opcode = ir_opcode(value);
    if (opcode == LLVMPHI)
        return slope_of_phi(search, value);
    if (opcode == LLVMMul || opcode == LLVMFMul || opcode == LLVMShl)
        return slope_of_product(search, value);
    if (is_intrinsic(value, "fma") || is_intrinsic(value, "fmuladd")) {
        Slope product = slope_of_product(search, value);
        product.size = fmax(product.size, slope_of(search, LLVMGetOperand(value, 2)).size);
        return product;
    }
    if (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMFDiv || opcode == LLVMLShr ||
        opcode == LLVMAShr)
        return slope_of_quotient(search, value);
    if (opcode == LLVMBitCast || (!is_pure(value) && !is_division(value)))
        return (Slope){INFINITY, false};
    if (opcode == LLVMSelect && isinf(slope_of(search, LLVMGetOperand(value, 0)).size))
        return (Slope){INFINITY, false};
    return slope_of_operands(search, value, opcode == LLVMSelect);
}

double slope_of_terms(const Shapes *shapes, const GepTerms *terms)
{
    SlopeSearch search = {.shapes = shapes};
    double steepest = 0;
    for (unsigned term = 0; term < terms->count; term++) {
        Slope slope = slope_of(&search, terms->terms[term].index);
        steepest =
            fmax(steepest, slope.counts_rows ? INFINITY
                                             : slope.size * fabs((double)terms->terms[term].scale));
    }
    return steepest;
}

bool depends_on_data(const Shapes *shapes, LLVMValueRef value)
{
    return isinf(slope_of(&(SlopeSearch){.shapes = shapes}, value).size);
}
