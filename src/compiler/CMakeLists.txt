find_program(LLVM_CONFIG llvm-config-22 REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --prefix OUTPUT_VARIABLE llvm OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)

file(GLOB sources CONFIGURE_DEPENDS front/*.c passes/*.c spmd/*.c targets/*.c bridge/*.cpp)
add_library(cleat_compiler_parts STATIC ${sources})
target_include_directories(cleat_compiler_parts SYSTEM PUBLIC ${llvm}/include)
target_link_libraries(cleat_compiler_parts PUBLIC cleat_base ${llvm}/lib/libLLVM.so)
