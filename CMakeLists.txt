cmake_minimum_required(VERSION 3.25)
project(pubsim VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Deterministic simulator and fault-injection lab for Google Cloud Pub/Sub")

option(PUBSIM_TESTS "Build the tests" ON)
option(PUBSIM_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# A fused multiply-add rounds differently, and only some processors have one.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# With g++ 12's standard library, g++ warns of sound uses of std::optional, and clang of std::stable_sort.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
                    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
if(PUBSIM_WERROR)
  add_compile_options(-Werror)
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_package(absl REQUIRED)
find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# One library a folder, made of every source file below it but a main.cc.
function(pubsim_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(pubsim_${name} STATIC ${sources})
endfunction()

# Each folder uses only those before it.
foreach(folder sim model scenarios reports lab viz cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

# Only the simulation gains from -O3 and link-time optimisation. Its objects hold machine code too, so that
# each test program need not optimise it again.
foreach(target pubsim_sim pubsim_model pubsim pubsim-view)
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
  endif()
endforeach()
foreach(target pubsim_sim pubsim_model)
  target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:-O3;-ffat-lto-objects>")
endforeach()

include(cli/packaging/install.cmake)

if(PUBSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
