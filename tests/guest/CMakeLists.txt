cleat_test_program(processes SOURCES processes.c child.c LIBRARIES test_support)
cleat_test_program(resources SOURCES resources.c child.c LIBRARIES test_support)
cleat_test_program(host_state LIBRARIES test_support)
cleat_test_program(first_calls LIBRARIES test_support LABELS threads)

add_dependencies(tests_guest cleat_driver)
