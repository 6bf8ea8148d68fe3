/* Loads and stores at computed places, in the application's memory. The bytes that they may touch
 * begin or end at a page that cannot be. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/text.h"
#include "support/fixture.h"

enum { ITEMS = 203, PAGE = 4096, ROOM = 8 * PAGE, LARGEST_RECORD = 32 };

/* Of the id x, a random d below 2^16, and n, which is ITEMS. */
#define INDICES(X)                                                                                 \
    X(nibble, d & 15)                                                                              \
    X(short_table, d % 11 & 15)                                                                    \
    X(two_fields, (d & 3) * 16 + (d >> 4 & 15))                                                    \
    X(byte, (unsigned char)d)                                                                      \
    X(late_bytes, (d | 192) & 255)                                                                 \
    X(row, (n - 200) * 32 + (d >> 3 & 31))                                                         \
    X(remainder, (int)((unsigned)d % 100))                                                         \
    X(signed_remainder, (d - 30000) % 20 + 19)                                                     \
    X(bounded, d > 30039 ? 39 : d < 30000 ? 0 : d - 30000)                                         \
    X(backwards, 20 - (d & 7))                                                                     \
    X(anywhere, d % n)                                                                             \
    X(anywhere_near, d % (n - 170))                                                                \
    X(pairs, 2 * x - (x & (n - 200)))                                                              \
    X(swapped, x ^ (n - 197))                                                                      \
    X(by_one, (x + 3) * (n - 202))                                                                 \
    X(by_two, x *(n - 201))                                                                        \
    X(plain, x)                                                                                    \
    X(reversed, n - x)                                                                             \
    X(halves, x / 2)                                                                               \
    X(thirds_back, (n - x) / 3)                                                                    \
    X(zoomed, (int)((float)x * ((float)n / 128)))                                                  \
    X(far_apart, x *n / 50)                                                                        \
    X(butterfly, x ^ 5)                                                                            \
    X(mirrored, n - 31 - (int)abs(n - 31 - (int)abs(x - 9)))                                       \
    X(reflected, x + 40 >= n ? 2 * n - 42 - x : x + 40)                                            \
    X(reflected_back, 150 - x < 0 ? x - 151 : 150 - x)                                             \
    X(unsigned_limit, (unsigned)(x - 20) < (unsigned)(n - 60) ? x - 20 : 0)                        \
    X(wrapped, x + 37 >= n ? x + 37 - n : x + 37)                                                  \
    X(two_sided, x > 20 && x < n - 50 ? x + 1 : x + 3)                                             \
    X(branching, reflect(x - 21, n - 50))                                                          \
    X(looping, fold(x - 21, n - 140))                                                              \
    X(stepped, x - (x > 77))                                                                       \
    X(overflowing, (int)((unsigned)x + 0x7ffffeceU + (unsigned)n) > n ? x : 3)

/* Written with branches, for kernels as for the host. */
#define BORDERS                                                                                    \
    int reflect(int p, int n)                                                                      \
    {                                                                                              \
        if (p < 0)                                                                                 \
            return -p - 1;                                                                         \
        if (p >= n)                                                                                \
            return 2 * n - p - 1;                                                                  \
        return p;                                                                                  \
    }                                                                                              \
    int fold(int p, int n)                                                                         \
    {                                                                                              \
        while (p < 0 || p >= n)                                                                    \
            p = p < 0 ? -p : 2 * n - 2 - p;                                                        \
        return p;                                                                                  \
    }
#define QUOTED(...) #__VA_ARGS__
#define TEXT_OF(...) QUOTED(__VA_ARGS__)

int reflect(int p, int n);
int fold(int p, int n);
BORDERS

#define DEFINE(name, expression)                                                                   \
    static int name##_index(int x, int d, int n)                                                   \
    {                                                                                              \
        (void)x, (void)d, (void)n;                                                                 \
        return expression;                                                                         \
    }
INDICES(DEFINE)

typedef struct Index {
    const char *text;
    int (*value)(int x, int d, int n);
} Index;

#define ROW(name, expression) {#expression, name##_index},
static const Index indices[] = {INDICES(ROW)};

/* `count` elements are moved one by one, of a record that has `stride`. */
typedef struct Record {
    const char *type;
    size_t bytes;
    int count;
    int stride;
} Record;

static const Record records[] = {
    {"uint", 4, 1, 1},   {"uchar", 1, 1, 1}, {"uchar", 1, 3, 3}, {"ulong", 8, 1, 1},
    {"ushort", 2, 1, 1}, {"float", 4, 2, 2}, {"uchar", 1, 3, 4}, {"uint", 4, 3, 3},
    {"uchar", 1, 6, 3},  {"uint", 4, 2, 1},  {"uchar", 1, 2, 1}, {"ushort", 2, 3, 3},
    {"double", 8, 2, 2},
};

typedef enum Placement { AT_END, AT_START, ACROSS_PAGES, PLACEMENTS } Placement;

static cl_int data[ITEMS];
static unsigned char *room;

/* Work-items whose d has none of `wanted`'s bits are idle. */
static bool is_active(int x, cl_int wanted)
{
    return ((data[x] | 1 << 16) & wanted) != 0;
}

static int open_room(void **state)
{
    cl_uint seed = 7;
    for (int x = 0; x < ITEMS; x++) {
        seed = seed * 1664525 + 1013904223;
        data[x] = (cl_int)(x % 3 == 0 ? 29990 + (seed >> 26) : seed >> 16);
    }
    room = mmap(NULL, ROOM + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED || mprotect(room + PAGE, ROOM, PROT_READ | PROT_WRITE) != 0)
        return -1;
    room += PAGE;
    return fixture_open(state);
}

/* Floats stay finite, as a NaN need not keep its bits. */
static void fill(unsigned char *bytes, size_t count, unsigned seed)
{
    for (size_t place = 0; place < count; place++)
        bytes[place] = (unsigned char)((place + seed) * 2654435761U >> 13) & 0xbf;
}

static size_t offset_of(const Index *index, const Record *record, int x)
{
    return (size_t)(index->value(x, data[x], ITEMS) * record->stride) * record->bytes;
}

static cl_kernel build(const char *declarations, const char *statement, const Index *index,
                       const Record *record)
{
    Text source = {0};
    text_format(
        &source,
        "typedef %s T; enum { LENGTH = %d }; %s\n" TEXT_OF(
            BORDERS) "kernel void k(global T *far, global T *near, global const int *data, int n,"
                     "              int wanted, int first, int last) {"
                     "    int x = get_global_id(0), d = data[x];"
                     "    if (((d | 1 << 16) & wanted) == 0) return;"
                     "    int at = (%s) * %d;"
                     "    far -= first;"
                     "    for (int part = 0; part < %d; part++) { int mine = x * %d + part; %s; }"
                     "}",
        record->type, record->count, declarations, index->text, record->stride, record->count,
        record->count, statement);
    cl_kernel kernel = build_kernel(text_string(&source), NULL);
    text_free(&source);
    return kernel;
}

/* Returns where the element with index 0 would be. */
static unsigned char *run(cl_kernel kernel, const Index *index, const Record *record,
                          Placement placement, cl_int wanted, unsigned char *near)
{
    size_t least = SIZE_MAX;
    size_t end = 0;
    for (int x = 0; x < ITEMS; x++) {
        size_t offset = offset_of(index, record, x);
        size_t after = offset + (size_t)record->count * record->bytes;
        least = is_active(x, wanted) && offset < least ? offset : least;
        end = is_active(x, wanted) && after > end ? after : end;
    }
    assert_in_range(end - least, 1, ROOM - PAGE);
    size_t starts[] = {ROOM - (end - least), 0, PAGE - 5 * record->bytes};
    cl_int status = CL_SUCCESS;
    cl_mem buffers[] = {clCreateBuffer(fixture.context, CL_MEM_USE_HOST_PTR, end - least,
                                       room + starts[placement], &status),
                        make_buffer((size_t)ITEMS * LARGEST_RECORD, near),
                        make_buffer(sizeof data, data)};
    assert_ok(status);
    cl_int numbers[] = {ITEMS, wanted, (cl_int)(least / record->bytes)};
    for (cl_uint number = 0; number < 3; number++) {
        set_argument(kernel, number, buffers[number]);
        set_argument(kernel, 3 + number, numbers[number]);
    }
    cl_int last = (cl_int)(end / record->bytes - (size_t)record->count) / record->stride;
    set_argument(kernel, 6, last);
    enqueue_range(kernel, ITEMS, 0);
    read_buffer(buffers[1], (size_t)ITEMS * LARGEST_RECORD, near);
    for (size_t number = 0; number < COUNT_OF(buffers); number++)
        clReleaseMemObject(buffers[number]);
    return room + starts[placement] - least;
}

static void expect_records(const unsigned char *far, const unsigned char *near, const Index *index,
                           const Record *record, cl_int wanted)
{
    static const unsigned char zeros[LARGEST_RECORD];
    size_t bytes = (size_t)record->count * record->bytes;
    for (int x = 0; x < ITEMS; x++)
        if (memcmp(near + (size_t)x * bytes,
                   is_active(x, wanted) ? far + offset_of(index, record, x) : zeros, bytes) != 0)
            fail_msg("work-item %d, %d of %d %s at %s", x, record->count, record->stride,
                     record->type, index->text);
}

/* Each index meets `each` of the records, and each record many of the indices. */
static const Record *record_for(size_t index, size_t turn, size_t each)
{
    return &records[(index * each + turn) % COUNT_OF(records)];
}

static const cl_int choices[] = {1 << 16, 7 << 9};

static void loads_stay_on_their_pages(void **state)
{
    (void)state;
    fill(room, ROOM, 0);
    for (size_t number = 0; number < COUNT_OF(indices) * 4; number++) {
        const Index *index = &indices[number / 4];
        const Record *record =
            number % 4 == 3 ? &records[0] : record_for(number / 4, number % 4, 3);
        cl_kernel kernel = build("", "near[mine] = far[at + part]", index, record);
        for (unsigned launch = 0; launch < 2 * PLACEMENTS; launch++) {
            unsigned char near[ITEMS * LARGEST_RECORD] = {0};
            const unsigned char *far =
                run(kernel, index, record, (Placement)(launch / 2), choices[launch % 2], near);
            expect_records(far, near, index, record, choices[launch % 2]);
        }
        clReleaseKernel(kernel);
    }
}

static void constant_arrays_give_their_elements(void **state)
{
    (void)state;
    for (size_t number = 0; number < 2 * COUNT_OF(records); number++) {
        const Index *index = &indices[number % 11];
        const Record *record = &records[number % COUNT_OF(records)];
        size_t count = 0;
        for (int x = 0; x < ITEMS; x++) {
            size_t end = offset_of(index, record, x) / record->bytes + (size_t)record->count;
            count = end > count ? end : count;
        }
        fill(room, count * record->bytes, 1);
        Text array = {0};
        text_add(&array, "constant T table[] = {");
        for (size_t element = 0; element < count; element++) {
            union {
                unsigned long long bits;
                float single;
                double twice;
            } value = {0};
            memcpy(&value, room + element * record->bytes, record->bytes);
            if (record->type[0] == 'u')
                text_format(&array, "%lluUL,", value.bits);
            else
                text_format(&array, "%a,", record->bytes == 4 ? (double)value.single : value.twice);
        }
        text_add(&array, "};");
        cl_kernel kernel =
            build(text_string(&array), "near[mine] = table[at + part]", index, record);
        unsigned char near[ITEMS * LARGEST_RECORD] = {0};
        run(kernel, index, record, AT_END, choices[number % 2], near);
        expect_records(room, near, index, record, choices[number % 2]);
        clReleaseKernel(kernel);
        text_free(&array);
    }
}

/* As interpolation reads them: the second is the next record, or the first again at the last. The
 * first is read only by some work-items. */
static void neighbours_stay_on_their_pages(void **state)
{
    (void)state;
    static const Index pair = {"d % n", anywhere_index};
    fill(room, ROOM, 0);
    for (const Record *record = records; record < records + 5; record++) {
        cl_kernel kernel =
            build("",
                  "if (part == 0) { T first[3] = {0}, second[3]; int count = LENGTH, i = d % n;"
                  "if (d & 48) for (int k = 0; k < count; k++) first[k] = far[i * count + k];"
                  "for (int k = 0; k < count; k++) second[k] = far[min(i + 1, last) * count + k];"
                  "for (int k = 0; k < count; k++) near[mine + k] = first[k] ^ ~second[k]; }",
                  &pair, record);
        for (Placement placement = AT_END; placement < PLACEMENTS; placement++) {
            unsigned char near[ITEMS * LARGEST_RECORD] = {0};
            const unsigned char *far = run(kernel, &pair, record, placement, choices[0], near);
            size_t bytes = (size_t)record->count * record->bytes;
            size_t last = 0;
            for (int x = 0; x < ITEMS; x++)
                last = offset_of(&pair, record, x) > last ? offset_of(&pair, record, x) : last;
            for (size_t byte = 0; byte < ITEMS * bytes; byte++) {
                int x = (int)(byte / bytes);
                size_t first = offset_of(&pair, record, x);
                size_t second = first < last ? first + bytes : last;
                assert_int_equal(near[byte], (data[x] & 48 ? far[first + byte % bytes] : 0) ^
                                                 far[second + byte % bytes] ^ 255);
            }
        }
        clReleaseKernel(kernel);
    }
}

static bool records_are_apart(const Index *index, const Record *record)
{
    for (int pair = 0; pair < ITEMS * ITEMS; pair++)
        if (pair / ITEMS < pair % ITEMS &&
            offset_of(index, record, pair / ITEMS) == offset_of(index, record, pair % ITEMS))
            return false;
    return record->count <= record->stride;
}

static void stores_change_only_their_own_bytes(void **state)
{
    (void)state;
    static unsigned char expected[ROOM];
    unsigned tried = 0;
    for (size_t number = 0; number < COUNT_OF(indices) * 7; number++) {
        const Index *index = &indices[number / 7];
        const Record *record = record_for(number / 7, number % 7, 7);
        if (!records_are_apart(index, record))
            continue;
        tried++;
        cl_kernel kernel = build("", "far[at + part] = near[mine]", index, record);
        for (unsigned launch = 0; launch < 4; launch++) {
            unsigned char near[ITEMS * LARGEST_RECORD];
            size_t bytes = (size_t)record->count * record->bytes;
            fill(near, sizeof near, 5);
            fill(room, ROOM, 0);
            fill(expected, ROOM, 0);
            ptrdiff_t origin =
                run(kernel, index, record, (Placement)(launch / 2), choices[launch % 2], near) -
                room;
            for (int x = 0; x < ITEMS; x++)
                if (is_active(x, choices[launch % 2]))
                    memcpy(&expected[origin + (ptrdiff_t)offset_of(index, record, x)],
                           near + (size_t)x * bytes, bytes);
            assert_memory_equal(room, expected, ROOM);
        }
        clReleaseKernel(kernel);
    }
    assert_true(tried > 20);
}

static void private_and_local_arrays_give_their_elements(void **state)
{
    (void)state;
    static const char *const source =
        "kernel void k(global const int *data, global int *out, int n) {"
        "    int x = get_global_id(0), id = get_local_id(0), d = data[x];"
        "    local int tile[64], spread[128];"
        "    int own[7] = {d, 1, 2, 3, 4, 5, x};"
        "    int2 pairs[3] = {(int2)(d, 1), (int2)(2, 3), (int2)(4, x)};"
        "    for (int round = 0; round < n; round++) {"
        "        own[(d >> round) % 6 + 1] += own[own[0] % 7];"
        "        pairs[(d >> round) % 3].y ^= own[(uint)(x + round) % 7];"
        "    }"
        "    tile[id] = d;"
        "    spread[2 * id - (id & n)] = d;"
        "    barrier(CLK_LOCAL_MEM_FENCE);"
        "    out[4 * x] = own[d % 7] + pairs[x % 3].y;"
        "    out[4 * x + 1] = tile[d & 63] + spread[2 * (id ^ 9) - ((id ^ 9) & n)];"
        "    if (d & 8) out[4 * x + 2] = tile[max(id - n, 0)] - tile[id ^ n];"
        "    out[4 * x + 3] = tile[d % (n + 20)];"
        "}";
    enum { GROUP = 64, COUNT = 3 * GROUP };
    cl_kernel kernel = build_kernel(source, NULL);
    cl_mem buffers[] = {make_buffer(sizeof data, data), make_buffer(4 * sizeof data, NULL)};
    cl_int n = 3;
    set_argument(kernel, 0, buffers[0]);
    set_argument(kernel, 1, buffers[1]);
    set_argument(kernel, 2, n);
    enqueue_range(kernel, COUNT, GROUP);
    cl_int out[COUNT][4];
    read_buffer(buffers[1], sizeof out, out);
    for (int x = 0; x < COUNT; x++) {
        int d = data[x];
        int id = x % GROUP;
        const cl_int *tile = &data[x - id];
        int own[] = {d, 1, 2, 3, 4, 5, x};
        int seconds[] = {1, 3, x};
        for (int round = 0; round < n; round++) {
            own[(d >> round) % 6 + 1] += own[own[0] % 7];
            seconds[(d >> round) % 3] ^= own[(x + round) % 7];
        }
        assert_int_equal(out[x][0], own[d % 7] + seconds[x % 3]);
        assert_int_equal(out[x][1], tile[d & 63] + tile[id ^ 9]);
        assert_int_equal(out[x][2], d & 8 ? tile[id > n ? id - n : 0] - tile[id ^ n] : 0);
        assert_int_equal(out[x][3], tile[d % (n + 20)]);
    }
    clReleaseMemObject(buffers[0]);
    clReleaseMemObject(buffers[1]);
    clReleaseKernel(kernel);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loads_stay_on_their_pages),
        cmocka_unit_test(constant_arrays_give_their_elements),
        cmocka_unit_test(neighbours_stay_on_their_pages),
        cmocka_unit_test(stores_change_only_their_own_bytes),
        cmocka_unit_test(private_and_local_arrays_give_their_elements),
    };
    return cmocka_run_group_tests(tests, open_room, fixture_close);
}
