cleat_test(page COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/scripts/cts-table --check)
cleat_test(tally COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/test_tally.py)
