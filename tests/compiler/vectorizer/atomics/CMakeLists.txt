cleat_test_program(results LIBRARIES test_support)
foreach(unit sse4.2:4 avx2:8 avx512:1 avx512:16)
    string(REPLACE ":" ";" unit ${unit})
    list(GET unit 0 isa)
    list(GET unit 1 width)
    cleat_test(results-${isa}-${width} COMMAND atomics_results
        ENVIRONMENT CLEAT_CPU_ISA=${isa} CLEAT_CPU_WIDTH=${width})
endforeach()
