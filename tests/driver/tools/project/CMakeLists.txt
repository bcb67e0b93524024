cmake_minimum_required(VERSION 3.24)
project(mixed C Fortran)

if(NOT CMAKE_Fortran_COMPILER_ID STREQUAL "LLVMFlang")
  message(FATAL_ERROR "The compiler was taken for '${CMAKE_Fortran_COMPILER_ID}'")
endif()

set(CMAKE_Fortran_MODULE_DIRECTORY ${CMAKE_BINARY_DIR}/modules)
add_library(paths SHARED paths.F90 join.f90)
target_compile_definitions(paths PRIVATE VERSION_NUMBER=20)
add_library(helpers STATIC twice.f successor.c)

add_executable(main main.f90)
target_link_libraries(main paths helpers)

# The C compiler links this one, with the libraries that CMake saw on the Fortran link line.
add_executable(from_c from_c.c)
target_link_libraries(from_c helpers)
set_target_properties(from_c PROPERTIES LINKER_LANGUAGE C)
