# Through the loader, as applications call the driver.
foreach(name platform buffers images svm launches printing device_enqueue)
    cleat_test_program(${name} LIBRARIES test_support)
endforeach()
cleat_test_program(events LIBRARIES test_support LABELS threads)
cleat_test_program(random_graphs LIBRARIES test_support LABELS threads)

# Parts of the CPU device on their own, for cases that one machine cannot show.
cleat_test_program(cgroups LIBRARIES cleat_cpu test_support)
cleat_test_program(sharing LIBRARIES cleat_cpu test_support LABELS threads)
cleat_test_program(fibers LIBRARIES cleat_cpu test_support)

add_dependencies(tests_runtime cleat_driver)
