/* Multiplies out the arithmetic of an address. */
#include "compiler/vectorizer/analysis/polynomial.h"

#include "compiler/ir/build.h"

enum { MOST_OPERATIONS = 48 }; /* that are looked through, for one index */

static int32_t times(int32_t left, int64_t right)
{
    return (int32_t)((uint32_t)left * (uint32_t)right);
}

static int32_t plus(int32_t left, int64_t right)
{
    return (int32_t)((uint32_t)left + (uint32_t)right);
}

static unsigned power_of(const Monomial *term, LLVMValueRef factor)
{
    unsigned power = 0;
    for (unsigned index = 0; index < term->degree; index++)
        power += term->factors[index] == factor;
    return power;
}

/* The number of the term with the same factors, or the count of terms. */
static unsigned find_like(const Polynomial *polynomial, const Monomial *term)
{
    for (unsigned place = 0; place < polynomial->count; place++) {
        const Monomial *other = &polynomial->terms[place];
        bool alike = other->degree == term->degree;
        for (unsigned index = 0; alike && index < term->degree; index++)
            alike = power_of(other, term->factors[index]) == power_of(term, term->factors[index]);
        if (alike)
            return place;
    }
    return polynomial->count;
}

/* This and the next two return false if the result does not fit. */
static bool add_term(Polynomial *sum, Monomial term)
{
    if (term.degree == 0) {
        sum->constant = plus(sum->constant, term.coefficient);
        return true;
    }
    unsigned place = find_like(sum, &term);
    if (place == MAX_TERMS)
        return false;
    if (place == sum->count)
        sum->count++;
    else
        term.coefficient = plus(term.coefficient, sum->terms[place].coefficient);
    sum->terms[place] = term.coefficient != 0 ? term : sum->terms[--sum->count];
    return true;
}

static bool add_multiple(Polynomial *sum, const Polynomial *other, Monomial multiplier)
{
    for (unsigned place = 0; place <= other->count; place++) {
        Monomial term =
            place < other->count ? other->terms[place] : (Monomial){.coefficient = other->constant};
        if (term.degree + multiplier.degree > MAX_DEGREE)
            return false;
        term.coefficient = times(term.coefficient, multiplier.coefficient);
        for (unsigned index = 0; index < multiplier.degree; index++)
            term.factors[term.degree++] = multiplier.factors[index];
        if (term.coefficient != 0 && !add_term(sum, term))
            return false;
    }
    return true;
}

static bool add_scaled(Polynomial *sum, const Polynomial *other, int64_t scale)
{
    return add_multiple(sum, other, (Monomial){.coefficient = times(1, scale)});
}

static bool has_low_half(LLVMValueRef value)
{
    return is_integer(LLVMTypeOf(value)) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) >= 32;
}

static Polynomial expand(LLVMValueRef value, int *budget);

static bool expand_operation(LLVMValueRef operation, int *budget, Polynomial *result)
{
    LLVMOpcode opcode = ir_opcode(operation);
    if (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc) {
        if (!has_low_half(LLVMGetOperand(operation, 0)))
            return false;
        *result = expand(LLVMGetOperand(operation, 0), budget);
        return true;
    }
    if (LLVMIsABinaryOperator(operation) == NULL)
        return false;
    int64_t number = 0;
    bool by_constant = constant_integer(LLVMGetOperand(operation, 1), &number);
    bool adds = opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(operation));
    bool shifts = opcode == LLVMShl && by_constant && (uint64_t)number < 32;
    bool inverts = opcode == LLVMXor && number == -1;
    if (!adds && !shifts && !inverts && opcode != LLVMSub && opcode != LLVMMul)
        return false;

    Polynomial left = expand(LLVMGetOperand(operation, 0), budget);
    Polynomial right = expand(LLVMGetOperand(operation, 1), budget);
    if (shifts)
        return add_scaled(result, &left, INT64_C(1) << number);
    if (opcode != LLVMMul)
        return add_scaled(result, &left, inverts ? -1 : 1) &&
               add_scaled(result, &right, opcode == LLVMSub ? -1 : 1);
    for (unsigned place = 0; place < right.count; place++)
        if (!add_multiple(result, &left, right.terms[place]))
            return false;
    return add_scaled(result, &left, right.constant);
}

static Polynomial expand(LLVMValueRef value, int *budget)
{
    int64_t number;
    if (constant_integer(value, &number))
        return (Polynomial){.constant = plus(0, number)};
    Polynomial result = {0};
    if (has_low_half(value) && --*budget > 0 && expand_operation(value, budget, &result))
        return result;
    return (Polynomial){.count = 1, .terms = {{1, 1, {value}}}};
}

Polynomial polynomial_of(LLVMValueRef value)
{
    if (!is_pointer(LLVMTypeOf(value)))
        return expand(value, &(int){MOST_OPERATIONS});
    Polynomial address = {.root = value};
    GepTerms gep;
    while (ir_opcode(address.root) == LLVMGetElementPtr &&
           gep_terms(address.root, module_of(address.root), &gep)) {
        Polynomial sum = address;
        sum.root = LLVMGetOperand(address.root, 0);
        sum.constant = plus(sum.constant, gep.constant);
        for (unsigned term = 0; term < gep.count; term++) {
            Polynomial index = polynomial_of(gep.terms[term].index);
            if (!add_scaled(&sum, &index, gep.terms[term].scale))
                return address;
        }
        address = sum;
    }
    return address;
}

bool substitute_factor(Polynomial *polynomial, LLVMValueRef factor, LLVMValueRef replacement)
{
    unsigned place = find_like(polynomial, &(Monomial){1, 1, {factor}});
    if (place == polynomial->count)
        return false;
    Polynomial sum = *polynomial;
    Polynomial other = polynomial_of(replacement);
    sum.terms[place] = sum.terms[--sum.count];
    if (!add_scaled(&sum, &other, polynomial->terms[place].coefficient))
        return false;
    *polynomial = sum;
    return true;
}

bool differ_by_constant(const Polynomial *first, const Polynomial *second)
{
    if (first->root != second->root || first->count != second->count)
        return false;
    for (unsigned place = 0; place < first->count; place++) {
        unsigned like = find_like(second, &first->terms[place]);
        if (like == second->count ||
            second->terms[like].coefficient != first->terms[place].coefficient)
            return false;
    }
    return true;
}

LLVMValueRef build_polynomial(LLVMBuilderRef builder, const Polynomial *polynomial)
{
    LLVMValueRef sum = NULL;
    for (unsigned place = 0; place < polynomial->count; place++) {
        const Monomial *term = &polynomial->terms[place];
        LLVMValueRef product = NULL;
        for (unsigned index = 0; index < term->degree; index++) {
            LLVMValueRef factor = LLVMBuildIntCast2(builder, term->factors[index],
                                                    integer_type(builder, 32), true, "");
            product = index == 0 ? factor : LLVMBuildMul(builder, product, factor, "");
        }
        if (term->coefficient != 1)
            product = LLVMBuildMul(builder, product, build_i32(builder, term->coefficient), "");
        sum = place == 0 ? product : LLVMBuildAdd(builder, sum, product, "");
    }
    LLVMValueRef constant = build_i32(builder, polynomial->constant);
    if (sum == NULL)
        return constant;
    return polynomial->constant == 0 ? sum : LLVMBuildAdd(builder, sum, constant, "");
}
