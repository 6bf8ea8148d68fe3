/* Asks for the memory that later packets of a row will load.
 *
 * The tiles of a two-dimensional range touch many short rows, which the hardware's prefetchers
 * follow poorly. They do follow a single long row, where a prefetch would only cost time. */
#include "compiler/spmd/item.h"
#include "compiler/spmd/widener.h"

enum {
    CACHE_LINE = 64,
    DISTANCE = 16 * CACHE_LINE,
    MOST_BYTES = 4 * CACHE_LINE, /* for one load */
    LONGEST_FUNCTION = 300,      /* a longer one has work to do while it waits */
};

/* The operands of llvm.prefetch. */
enum { FOR_READING = 0, INTO_NEAREST_CACHE = 3, AS_DATA = 1 };

void prefetch_along_row(const Widener *widener, const Access *load)
{
    const Shapes *shapes = widener->shapes;
    const Graph *graph = &shapes->graph;
    int64_t bytes = shape_of(shapes, load->pointer).stride * widener->width;
    /* In a loop, the next iteration comes before the next packet. */
    bool in_loop =
        graph->nodes[graph_node_of(graph, LLVMGetInstructionParent(load->instruction))].depth > 0;
    if (space_of(load->pointer) != IR_GLOBAL || bytes < CACHE_LINE / 2 || bytes > MOST_BYTES ||
        in_loop || shapes->count > LONGEST_FUNCTION || !uses_id(graph->function, 1))
        return;

    LLVMBuilderRef builder = widener->builder;
    for (int64_t offset = DISTANCE; offset < DISTANCE + bytes; offset += CACHE_LINE) {
        LLVMValueRef place = build_field(builder, base_of(widener, load->pointer), offset);
        LLVMTypeRef type = LLVMTypeOf(place);
        LLVMValueRef operands[] = {place, build_i32(builder, FOR_READING),
                                   build_i32(builder, INTO_NEAREST_CACHE),
                                   build_i32(builder, AS_DATA)};
        build_intrinsic(builder, "llvm.prefetch", &type, 1, operands);
    }
}
