cleat_test_program(layouts LIBRARIES test_support)
foreach(isa sse4.2 avx2)
    cleat_test(layouts-${isa} COMMAND vectorizer_layouts ENVIRONMENT CLEAT_CPU_ISA=${isa})
endforeach()

if(NOT CLEAT_PREBUILT)
    find_program(FILECHECK FileCheck-22 REQUIRED)
    file(GLOB checks CONFIGURE_DEPENDS checks/*.cl)
    cleat_test(checks COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tests/compiler/filecheck.py
        $<TARGET_FILE:cleat_cli> ${FILECHECK} ${checks})
endif()
