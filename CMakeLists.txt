cmake_minimum_required(VERSION 3.20)
project(posecue LANGUAGES CXX)

option(POSECUE_WERROR "Treat compiler warnings as errors" OFF)
option(POSECUE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# Link-time optimisation could move one target's instructions into another's code.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
execute_process(
  COMMAND "${Python_EXECUTABLE}" -c
          "import importlib.util as u; print(u.find_spec('pythran').submodule_search_locations[0])"
  OUTPUT_VARIABLE xsimd_include OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

include_directories(cpp)
# Without fused multiply-add every target rounds alike, so all give the same features.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno)
if(POSECUE_WERROR)
  add_compile_options(-Werror)
endif()
if(POSECUE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -O1 -g1 -fno-omit-frame-pointer)
  # Checks indices into vectors and spans, which may be wrong and still within an allocation.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()

# Compiles the kernels once more, for one instruction set.
function(add_kernels name xsimd_arch)
  add_library(kernels_${name} OBJECT cpp/kernels/target.cpp)
  target_include_directories(kernels_${name} SYSTEM PRIVATE "${xsimd_include}")
  target_compile_definitions(kernels_${name} PRIVATE
    POSECUE_TARGET=${name} "POSECUE_ARCH=${xsimd_arch}")
  target_compile_options(kernels_${name} PRIVATE -fno-strict-aliasing ${ARGN})
  target_link_libraries(_core PRIVATE kernels_${name})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS cpp/*/*.cpp)
list(FILTER sources EXCLUDE REGEX "/cpp/kernels/target.cpp$")
pybind11_add_module(_core ${sources})

# The plainest target comes first: the linker keeps the first copy of a shared inline function.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_kernels(sse2 xsimd::sse2)
  add_kernels(avx2 xsimd::avx2 -mavx2)
  # GCC 12 warns about its own AVX-512 header.
  add_kernels(avx512vnni xsimd::avx512bw -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl
    -mavx512vnni $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
    $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized>)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # GCC notes a change of calling convention, which touches only the kernels' private functions.
  set(no_abi_notes $<$<CXX_COMPILER_ID:GNU>:-Wno-psabi>)
  add_kernels(neon xsimd::neon64 ${no_abi_notes})
  add_kernels(neondot xsimd::neon64 -march=armv8.2-a+dotprod ${no_abi_notes})
else()
  message(FATAL_ERROR "posecue needs an x86-64 or 64-bit ARM processor")
endif()

install(TARGETS _core DESTINATION posecue)
