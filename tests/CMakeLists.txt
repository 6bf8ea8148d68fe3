# Each folder tests one part of the product and registers its own tests.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/.*" "")
if(CLEAT_PREBUILT)
    list(FILTER suites INCLUDE REGEX "^(support|check|programs|runtime|guest|language|samples|random|vectorizer)$")
endif()
foreach(suite ${suites})
    add_subdirectory(${suite})
endforeach()
