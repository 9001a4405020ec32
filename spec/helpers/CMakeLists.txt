foreach(module cage heap host starve terminal)
  add_library(spec_${module} MODULE ${module}.c)
  set_target_properties(spec_${module} PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
  target_include_directories(spec_${module} SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
endforeach()
target_include_directories(spec_host PRIVATE ${PROJECT_SOURCE_DIR}/bindings)
target_link_libraries(spec_host PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(spec_cage PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(spec_terminal PRIVATE util)
# Lua goes on freeing after it has closed its libraries.
target_link_options(spec_heap PRIVATE LINKER:-z,nodelete)
target_compile_options(spec_heap PRIVATE -O2 -fno-sanitize=all)

add_library(spec_killer MODULE killer.c)
set_target_properties(spec_killer PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
target_include_directories(spec_killer SYSTEM PRIVATE ${LUA_INCLUDE_DIR})

if(HAVE_MPI)
  add_library(spec_mpi_host MODULE mpi_host.c)
  set_target_properties(spec_mpi_host PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
  target_include_directories(spec_mpi_host SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
  target_link_libraries(spec_mpi_host PRIVATE MPI::MPI_C Threads::Threads)
endif()

# A stand-in for one of NVIDIA's libraries, under its name.
function(add_double library major)
  add_library(${library}_double SHARED ${library}_double.c ${ARGN})
  set_target_properties(${library}_double PROPERTIES OUTPUT_NAME ${library} SOVERSION ${major}
                        C_VISIBILITY_PRESET default
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules/doubles)
  target_include_directories(${library}_double SYSTEM PRIVATE ${CUDA_INCLUDE_DIR}
                             ${OPENBLAS_INCLUDE_DIR})
endfunction()

function(add_library_double library header)
  string(TOUPPER ${library} name)
  file(STRINGS ${CUDA_INCLUDE_DIR}/${header} line REGEX "#define ${name}_VER_MAJOR ")
  string(REGEX MATCH "[0-9]+" major "${line}")
  add_double(${library} ${major})
  target_link_libraries(${library}_double PRIVATE cuda_double ${ARGN})
endfunction()

if(HAVE_CUDA)
  add_double(cuda 1 kernels_double.c)
  accel_sees(cuda_double gpu math)
  target_link_libraries(cuda_double PRIVATE m)
  add_library_double(cublas cublas_api.h ${OPENBLAS_LIBRARY})
  if(HAVE_CUSOLVER)
    add_library_double(cusolver cusolver_common.h ${OPENBLAS_LIBRARY})
  endif()
  if(HAVE_CUFFT)
    add_library_double(cufft cufft.h m)
  endif()
endif()
