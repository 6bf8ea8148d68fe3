/* Messages, metadata, program binaries and cache entries: they survive a round trip, and no cut or
 * altered copy is accepted. */
#include "abi/kernel.h"
#include "compile_client/binary.h"
#include "compile_client/cache_entry.h"
#include "support/unit.h"

static const Target target = {.kind = DEVICE_KIND_CPU, .cpu.pointer_bits = 64};
static const Binary sample_binary = {
    .pointer_bits = 64, .type = MODULE_LIBRARY, .flags = 5, .bitcode = {"code", 4}};

static void wire_has_a_fixed_layout(void **state)
{
    (void)state;
    static const char expected[] = "\4\3\2\1"
                                   "\1\0\0\0\2\0\0\0"
                                   "\2\0\0\0ab";
    Text wire = {0};
    wire_put_u32(&wire, 0x01020304);
    wire_put_u64(&wire, 0x200000001);
    wire_put_string(&wire, "ab");
    assert_int_equal(wire.length, sizeof expected);
    assert_memory_equal(wire.data, expected, sizeof expected);
    text_free(&wire);
}

static void list_cannot_claim_more_than_its_input(void **state)
{
    (void)state;
    WireReader reader = {.rest = {"\377\377\377\177abcd", 8}};
    size_t count = 1;
    assert_null(wire_get_list(&reader, 64, &count));
    assert_int_equal(count, 0);
    assert_true(reader.failed);
}

static void request_survives_only_whole(void **state)
{
    (void)state;
    Bytes input = {"a\0b", 3};
    SpecConstant constant = {7, 8, UINT64_MAX - 1};
    Request request = {.kind = REQUEST_CODE,
                       .target = target,
                       .inputs = {&input, 1, 1},
                       .constants = {&constant, 1, 1},
                       .kernel = "scale",
                       .variant = {3, {4, 5, 6}, 7, 1, {{2, 9}}}};
    Text wire = {0};
    request_encode(&request, &wire);

    Request copy;
    assert_true(request_decode(text_bytes(&wire), &copy));
    assert_memory_equal(copy.inputs.items[0].data, "a\0b", 4);
    assert_int_equal(copy.constants.items[0].bits, UINT64_MAX - 1);
    assert_string_equal(copy.kernel, "scale");
    assert_memory_equal(&copy.variant, &request.variant, sizeof(Variant));
    request_free(&copy);
    for (size_t length = 0; length < wire.length; length++)
        assert_false(request_decode((Bytes){wire.data, length}, &copy));
    text_free(&wire);
}

static bool accepts_argument(ArgumentInfo argument)
{
    KernelInfo kernel = {.name = "k", .argument_bytes = 16, .arguments = {&argument, 1, 1}};
    ProgramInfo info = {.kernels = {&kernel, 1, 1}};
    Text wire = {0};
    program_info_encode(&info, &wire);
    bool accepted = program_info_decode(text_bytes(&wire), 64, &info);
    program_info_free(&info);
    text_free(&wire);
    return accepted;
}

static void arguments_must_fit_their_block(void **state)
{
    (void)state;
    assert_true(accepts_argument((ArgumentInfo){.kind = ARGUMENT_GLOBAL, .size = 8, .offset = 8}));
    assert_false(accepts_argument((ArgumentInfo){.kind = ARGUMENT_GLOBAL, .size = 8, .offset = 9}));
    assert_false(accepts_argument((ArgumentInfo){.kind = ARGUMENT_LOCAL, .size = 4}));
    assert_false(accepts_argument((ArgumentInfo){.size = 4, .offset = UINT32_MAX - 1}));
    assert_false(accepts_argument((ArgumentInfo){.kind = ARGUMENT_KIND_COUNT, .size = 8}));
}

static bool is_binary(Bytes encoded)
{
    Binary binary;
    return binary_decode(encoded, &target, &binary) == NULL;
}

static bool is_entry(Bytes encoded)
{
    Reply reply = {0};
    bool accepted = cache_entry_decode((Digest){1, 2}, encoded, &reply);
    reply_free(&reply);
    return accepted;
}

static void expect_only_whole(Text *encoded, bool (*accepts)(Bytes))
{
    assert_true(accepts(text_bytes(encoded)));
    for (size_t index = 0; index < encoded->length; index++) {
        assert_false(accepts((Bytes){encoded->data, index}));
        encoded->data[index] ^= 0x10;
        assert_false(accepts(text_bytes(encoded)));
        encoded->data[index] ^= 0x10;
    }
    text_free(encoded);
}

static void binary_detects_all_damage(void **state)
{
    (void)state;
    Text encoded = {0};
    binary_encode(&sample_binary, &encoded);
    expect_only_whole(&encoded, is_binary);
}

static void entry_detects_all_damage(void **state)
{
    (void)state;
    Reply reply = {.succeeded = true, .output = {"ELF", 3}, .log = {"note", 4}};
    Text entry = {0};
    cache_entry_encode((Digest){1, 2}, &reply, &entry);
    assert_memory_equal(entry.data, "ELF", 3);
    assert_false(cache_entry_decode((Digest){1, 3}, text_bytes(&entry), &reply));
    expect_only_whole(&entry, is_entry);
}

static void binary_may_gain_sections_but_not_a_version(void **state)
{
    (void)state;
    Text encoded = {0};
    binary_encode(&sample_binary, &encoded);
    text_truncate(&encoded, encoded.length - sizeof(Digest));
    wire_put_u32(&encoded, 1000);
    wire_put_string(&encoded, "from the future");
    digest_seal(&encoded);

    Binary binary;
    assert_null(binary_decode(text_bytes(&encoded), &target, &binary));
    assert_int_equal(binary.type, MODULE_LIBRARY);
    assert_int_equal(binary.flags, 5);
    assert_string_equal(binary.bitcode.data, "code");
    Target narrow = {.cpu.pointer_bits = 32};
    assert_contains(binary_decode(text_bytes(&encoded), &narrow, &binary), "for 64-bit programs");

    text_truncate(&encoded, encoded.length - sizeof(Digest));
    encoded.data[strlen("CLEATBIN")]++;
    digest_seal(&encoded);
    assert_contains(binary_decode(text_bytes(&encoded), &target, &binary), "later release");
    text_free(&encoded);
}

static bool has_key(Request request, const char *compiler, Digest key)
{
    Digest own;
    assert_true(cache_key(&request, program_identity(compiler), &own));
    return digests_equal(own, key);
}

static void key_covers_what_changes_the_code(void **state)
{
    (void)state;
    Bytes inputs[] = {{"one", 3}, {"two", 3}};
    const char *option = "-DA";
    const Request base = {.kind = REQUEST_CODE, .target = target, .inputs = {inputs, 1, 1}};
    Digest key;
    assert_true(cache_key(&base, program_identity("/proc/self/exe"), &key));
    assert_true(has_key(base, "/proc/self/exe", key));
    assert_false(has_key(base, "/bin/sh", key));

    Request changed[] = {base, base, base, base, base, base, base, base};
    changed[0].inputs.items++;
    changed[1].target.cpu.level = CPU_LEVEL_AVX2;
    changed[2].target.cpu.width = 4;
    changed[3].target.cpu.pointer_bits = 32;
    changed[4].flags = BUILD_OPT_DISABLE;
    changed[5].kernel = "other";
    changed[6].variant.local_size[2] = 2;
    changed[7].clang_options.items = &option;
    changed[7].clang_options.count = 1;
    for (size_t index = 0; index < COUNT_OF(changed); index++)
        assert_false(has_key(changed[index], "/proc/self/exe", key));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wire_has_a_fixed_layout),
        cmocka_unit_test(list_cannot_claim_more_than_its_input),
        cmocka_unit_test(request_survives_only_whole),
        cmocka_unit_test(arguments_must_fit_their_block),
        cmocka_unit_test(binary_detects_all_damage),
        cmocka_unit_test(entry_detects_all_damage),
        cmocka_unit_test(binary_may_gain_sections_but_not_a_version),
        cmocka_unit_test(key_covers_what_changes_the_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
