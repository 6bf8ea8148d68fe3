/* Asks for the memory that later packets, or later iterations, will need.
 *
 * The hardware's prefetchers follow a single long row, where a prefetch would only cost time. They
 * do poorly with many rows at once: the short ones of a two-dimensional range's tiles, those that a
 * loop crosses as it goes down a column, as in `a[k * n + id]`, and those of several arrays along
 * which each lane walks. */
#include "compiler/vectorizer/analysis/loops.h"
#include "compiler/vectorizer/plan/layout.h"
#include "compiler/vectorizer/widen/block.h"

enum {
    CACHE_LINE = 64,
    MOST_BYTES = 4 * CACHE_LINE, /* for one load */
    MOST_STREAMS = 32,           /* that the hardware follows */
    WALK_DISTANCE = 2 * CACHE_LINE,
};

/* The operands of llvm.prefetch. */
enum { FOR_READING = 0, INTO_SECOND_CACHE = 2, INTO_NEAREST_CACHE = 3, AS_DATA = 1 };

static void prefetch_line(LLVMBuilderRef builder, LLVMValueRef pointer, int64_t distance, int cache)
{
    LLVMValueRef place = build_field(builder, pointer, distance);
    LLVMTypeRef type = LLVMTypeOf(place);
    LLVMValueRef operands[] = {place, build_i32(builder, FOR_READING), build_i32(builder, cache),
                               build_i32(builder, AS_DATA)};
    build_intrinsic(builder, "llvm.prefetch", &type, 1, operands);
}

static void prefetch(const Widener *widener, const MemoryAccess *load, int64_t distance,
                     int64_t bytes, int cache)
{
    for (int64_t offset = distance; offset < distance + bytes; offset += CACHE_LINE)
        prefetch_line(widener->builder, base_of(widener, load->pointer), offset, cache);
}

/* A loop that is interleaved the most, and whose lanes keep together, is so short that it has
 * enough loads on the way already. */
static bool waits_on_a_column(const Widener *widener, int header, const MemoryAccess *load)
{
    const Shapes *shapes = widener->shapes;
    return (widener->interleave < MAX_INTERLEAVE ||
            shapes->schedule.nodes[header].divergent_loop) &&
           takes_long_steps(&shapes->graph, header, load->pointer);
}

void prefetch_along_row(const Widener *widener, const MemoryAccess *load)
{
    const Shapes *shapes = widener->shapes;
    const Graph *graph = &shapes->graph;
    const Node *node = &graph->nodes[node_of_instruction(graph, load->instruction)];
    Shape pointer = shape_of(shapes, load->pointer);
    int64_t bytes = pointer.stride * widener->width;
    if (space_of(load->pointer) != IR_GLOBAL || bytes <= 0 || bytes > MOST_BYTES)
        return;
    if (node->depth == 0) {
        if (bytes >= CACHE_LINE / 2 && shapes->count <= widener->unit->thresholds.short_function &&
            uses_id(graph->function, 1))
            prefetch(widener, load, widener->unit->thresholds.prefetch_distance, bytes,
                     INTO_NEAREST_CACHE);
    } else if (waits_on_a_column(widener, node->loop, load)) {
        /* The next packet comes after the whole loop, which may not fit in the nearest cache. */
        int64_t ahead = pointer.per_packet ? bytes * widener->interleave : bytes;
        prefetch(widener, load, ahead < CACHE_LINE ? CACHE_LINE : ahead, bytes, INTO_SECOND_CACHE);
    }
}

static unsigned blocks_in_loop(const Widener *widener, int header)
{
    const Shapes *shapes = widener->shapes;
    unsigned count = 0;
    for (int node = header; node < shapes->graph.nodes[header].end; node++) {
        FOR_INSTRUCTIONS (instruction, shapes->graph.nodes[node].block) {
            if (ir_opcode(instruction) != LLVMLoad && ir_opcode(instruction) != LLVMStore)
                continue;
            MemoryAccess access = access_of(shapes, instruction);
            count += moves_as_block(widener, &access) &&
                     access_kind(shapes, instruction) == ACCESS_SCATTERED;
        }
    }
    return count;
}

/* How far ahead each lane's next blocks of a walk lie; 0 if the hardware will find them. */
static int64_t distance_in_loop(const Widener *widener, int header, const Polynomial *address)
{
    const Graph *graph = &widener->shapes->graph;
    int32_t step;
    if (!is_simple_loop(graph, header) || !address_step(graph, header, address, &step) ||
        llabs(step) < CACHE_LINE / 2 || llabs(step) > CACHE_LINE ||
        blocks_in_loop(widener, header) * widener->width <= MOST_STREAMS)
        return 0;
    return step < 0 ? -WALK_DISTANCE : WALK_DISTANCE;
}

/* True of a block that stack_rows made: an id moves it by less than its length. */
static bool is_stacked(const Widener *widener, const MemoryAccess *access,
                       const Polynomial *address)
{
    int64_t bytes = (int64_t)access->count * access->element_bytes;
    for (unsigned place = 0; place < address->count && bytes >= CACHE_LINE / 2; place++) {
        const Monomial *term = &address->terms[place];
        ptrdiff_t parameter = shape_index(widener->shapes, term->factors[0]);
        if (term->degree == 1 && parameter >= ITEM_GLOBAL_ID && parameter < ITEM_GLOBAL_SIZE &&
            term->coefficient > 0 && term->coefficient < bytes)
            return true;
    }
    return false;
}

void prefetch_blocks(const Widener *widener, const MemoryAccess *access, const LLVMValueRef *places)
{
    if (space_of(access->pointer) != IR_GLOBAL)
        return;
    const Graph *graph = &widener->shapes->graph;
    int header = graph->nodes[node_of_instruction(graph, access->instruction)].loop;
    Polynomial address = polynomial_of(access->pointer);
    int64_t distance = header != NO_NODE ? distance_in_loop(widener, header, &address) : 0;
    for (unsigned lane = 0; lane < widener->width && distance != 0; lane++)
        prefetch_line(widener->builder, places[lane], distance, INTO_NEAREST_CACHE);
    /* The next rows come after all the packets of these. */
    if (header == NO_NODE && is_stacked(widener, access, &address))
        for (unsigned lane = 0; lane < widener->width; lane++)
            prefetch_line(widener->builder, places[lane], CACHE_LINE, INTO_SECOND_CACHE);
}
