cleat_test(run COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/test_samples.py
    ${CMAKE_SIZEOF_VOID_P})
