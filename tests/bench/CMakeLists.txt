foreach(set main extra hard)
    cleat_test(${set} COMMAND yardstick --verify --set ${set} TIMEOUT 300)
endforeach()
cleat_test(scripts COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/test_scripts.py)
