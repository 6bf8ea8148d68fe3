foreach(program fused inner layouts rewrites)
    cleat_test_program(${program} LIBRARIES test_support cleat_os m)
    foreach(isa sse4.2 avx2 avx512)
        cleat_test(${program}-${isa} COMMAND vectorizer_${program} ENVIRONMENT CLEAT_CPU_ISA=${isa})
    endforeach()
endforeach()
foreach(program fused inner)
    target_compile_definitions(vectorizer_${program} PRIVATE KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/passes")
endforeach()
cleat_test(rewrites-width-1 COMMAND vectorizer_rewrites ENVIRONMENT CLEAT_CPU_WIDTH=1)

if(NOT CLEAT_PREBUILT)
    find_program(FILECHECK FileCheck-22 REQUIRED)
    file(GLOB checks CONFIGURE_DEPENDS checks/*.cl passes/*.cl)
    cleat_test(checks COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tests/compiler/filecheck.py
        $<TARGET_FILE:cleat_cli> ${FILECHECK} ${checks})
    cleat_test(passes COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/test_passes.py
        $<TARGET_FILE:cleat_cli>)
endif()
