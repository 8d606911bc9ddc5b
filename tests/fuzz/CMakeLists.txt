# One libFuzzer program for each *_fuzzer.cc. See docs/fuzzing.md.
option(PUBSIM_FUZZ "Build the fuzzers, and the parsers with sanitizers; needs clang" OFF)
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cc)
if(NOT PUBSIM_FUZZ)
  # Never built: it shows them to clang-tidy.
  add_library(fuzzer_sources OBJECT EXCLUDE_FROM_ALL ${sources})
  set_target_properties(fuzzer_sources PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(fuzzer_sources PRIVATE pubsim_scenarios)
  return()
endif()

set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
target_compile_options(pubsim_scenarios PUBLIC -O1 -gline-tables-only -fsanitize=fuzzer-no-link ${sanitizers})
target_link_options(pubsim_scenarios PUBLIC -fsanitize=fuzzer-no-link ${sanitizers})

add_custom_target(fuzzers)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE pubsim_scenarios)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
