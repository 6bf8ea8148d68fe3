set(twin ../prepare/twin.c)
cleat_test_program(loop_order SOURCES loop_order.c ${twin} LIBRARIES test_support cleat_os)
cleat_test_program(streaming SOURCES streaming.c ${twin} LIBRARIES test_support cleat_os)
foreach(isa sse4.2 avx2)
    cleat_test(loop_order-${isa} COMMAND order_loop_order ENVIRONMENT CLEAT_CPU_ISA=${isa})
endforeach()
cleat_test(streaming-avx2 COMMAND order_streaming ENVIRONMENT CLEAT_CPU_ISA=avx2)
# The bit of CHOICE_LOOP_ORDER, for the loops that do not run breadth-first by default.
cleat_test(loop_order-reversed COMMAND order_loop_order ENVIRONMENT CLEAT_CPU_STRATEGY=128)
