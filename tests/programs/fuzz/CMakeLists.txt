# libFuzzer targets, which need Clang and libclang-rt-22-dev whatever compiler builds the rest.
# The target `fuzz` builds them all and runs each for a while.
set(FUZZ_SECONDS 10 CACHE STRING "How long the target `fuzz` runs each fuzzer")
set(fuzzers binary cache_entry message options profile spirv)
set(parts base/array base/digest base/file base/text base/wire abi/features abi/kernel abi/message
    core/binary core/build_options core/cache_entry core/profile core/profile_features core/spirv)
set(clang clang-22 -std=c11 -O1 -g -D_GNU_SOURCE -DCLEAT_VERSION=\\\"${PROJECT_VERSION}\\\"
    -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/tests -fsanitize=fuzzer,address,undefined
    -fno-sanitize-recover=all)

foreach(part ${parts})
    string(REPLACE / _ object ${part}.o)
    set(source ${PROJECT_SOURCE_DIR}/src/${part}.c)
    add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d
        COMMAND ${clang} -MD -MF ${object}.d -c ${source} -o ${object})
    list(APPEND objects ${object})
endforeach()

foreach(fuzzer ${fuzzers})
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/${fuzzer}.c)
    add_custom_command(OUTPUT fuzz_${fuzzer} DEPENDS ${source} ${objects}
        COMMAND ${clang} ${source} ${objects} -o fuzz_${fuzzer})
    list(APPEND programs fuzz_${fuzzer})
    list(APPEND sources ${source})
    list(APPEND runs COMMAND mkdir -p corpus/${fuzzer} COMMAND ./fuzz_${fuzzer} corpus/${fuzzer}
        -max_total_time=${FUZZ_SECONDS} -max_len=1024 -len_control=0 -use_value_profile=1)
endforeach()
add_custom_target(fuzz ${runs} DEPENDS ${programs} USES_TERMINAL)

# The ordinary build compiles them too, so that they keep up with what they call.
add_library(programs_fuzzers OBJECT ${sources})
target_include_directories(programs_fuzzers PRIVATE ${PROJECT_SOURCE_DIR}/tests)
