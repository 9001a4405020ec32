# Sources are found by folder, so a new family needs no change here.
function(find_sources result)
  file(GLOB found CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${found} PARENT_SCOPE)
endfunction()

add_library(accel_static STATIC)
function(add_part name layer)
  add_library(${name} OBJECT ${ARGN})
  accel_sees(${name} core math ops ${layer})
  target_sources(accel_static PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# See VISIBLE_OPS in core/op.h.
find_sources(declarations ops/*.def)
foreach(declaration ${declarations})
  get_filename_component(family ${declaration} NAME_WE)
  file(GLOB family_sources cpu/${family}/*.c gpu/${family}/*.c)
  set_property(SOURCE ${family_sources} PROPERTY COMPILE_DEFINITIONS FAMILY_OPS="ops/${family}.def")
endforeach()

# See math/raster_axis.h.
find_sources(unfused_sources cpu/raster/*.c gpu/raster/*.c cpu/meshes/*.c gpu/meshes/*.c)
set_property(SOURCE ${unfused_sources} APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=off)

find_sources(core_sources core/*.c)
add_part(core core ${core_sources})

# CPU

find_sources(cpu_sources cpu/*.c)
list(FILTER cpu_sources EXCLUDE REGEX /dispatch.c$)
add_part(cpu cpu ${cpu_sources})
target_include_directories(cpu SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIR})
target_link_libraries(cpu PRIVATE OpenMP::OpenMP_C)
target_link_libraries(accel_static PRIVATE OpenMP::OpenMP_C ${OPENBLAS_LIBRARY} ${FFTW3_LIBRARY}
                      ${FFTW3F_LIBRARY} ${SLEEF_LIBRARY} m)

set(isas baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND isas avx2)
endif()
list(GET isas -1 widest_isa)
set(avx2_flags -mavx2 -mfma)

find_sources(real_kernels cpu/*/*.real.c)
find_sources(typed_kernels cpu/*/*.typed.c)
find_sources(untyped_kernels cpu/dispatch.c cpu/*/*.c)
list(REMOVE_ITEM untyped_kernels ${real_kernels} ${typed_kernels})
foreach(isa ${isas})
  add_part(cpu_${isa}_any cpu ${untyped_kernels})
  foreach(bits 32 64)
    add_part(cpu_${isa}_${bits} cpu ${real_kernels} ${typed_kernels})
    target_compile_definitions(cpu_${isa}_${bits} PRIVATE REAL_BITS=${bits})
  endforeach()
  foreach(bits 8 32 64)
    add_part(cpu_${isa}_int${bits} cpu ${typed_kernels})
    target_compile_definitions(cpu_${isa}_int${bits} PRIVATE INTEGER_BITS=${bits})
  endforeach()
  foreach(type any 32 64 int8 int32 int64)
    target_compile_definitions(cpu_${isa}_${type} PRIVATE ISA=${isa})
    target_compile_options(cpu_${isa}_${type} PRIVATE ${${isa}_flags})
    target_include_directories(cpu_${isa}_${type} SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIR})
    # clang-tidy reads a file once for each way that is exported. One instruction set will do, with
    # the narrowest type of each kind, in which conversions lose the most.
    if(NOT isa STREQUAL widest_isa OR type MATCHES "^(64|int32|int64)$")
      set_target_properties(cpu_${isa}_${type} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
    # Only the widest runs under the sanitizers. Without their flags, ccache has the others already.
    if(ACCEL_SANITIZE AND NOT isa STREQUAL widest_isa)
      get_target_property(flags cpu_${isa}_${type} COMPILE_OPTIONS)
      list(REMOVE_ITEM flags ${sanitizer_flags})
      set_target_properties(cpu_${isa}_${type} PROPERTIES COMPILE_OPTIONS "${flags}")
    endif()
  endforeach()
endforeach()

# At -O1 the sanitizers check each sum of a tile in memory, which makes these loops 20 times slower.
# They must still round like the other files, and -O1 fuses nothing.
if(ACCEL_SANITIZE)
  set(is_sanitized $<IN_LIST:ISA=${widest_isa},$<TARGET_PROPERTY:COMPILE_DEFINITIONS>>)
  set_property(SOURCE cpu/density/sweep.real.c cpu/kmeans/lloyd.real.c cpu/neighbors/search.real.c
               cpu/spanning/sweep.real.c cpu/svm/improve.real.c cpu/svm/values.real.c
               PROPERTY COMPILE_OPTIONS $<${is_sanitized}:-O2> $<${is_sanitized}:-ffp-contract=off>)
endif()

# File formats, which use the CPU's threads

find_sources(io_sources io/*.c io/*/*.c)
if(io_sources)
  add_part(io "io;cpu" ${io_sources})
endif()

# GPU

find_sources(kernel_text gpu/*/*.cl gpu/*/*.clh gpu/*/shape.h math/*.h math/*/*.h)
set(embedder ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake)
add_custom_command(
  OUTPUT kernel_sources.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=kernel_sources.c
          -P ${embedder}
  DEPENDS ${kernel_text} ${embedder})

find_sources(cuda_sources gpu/cuda/*.c)
find_sources(opencl_sources gpu/opencl/*.c)
find_sources(gpu_sources gpu/*/*.c)
list(REMOVE_ITEM gpu_sources ${cuda_sources} ${opencl_sources})
add_part(gpu gpu ${gpu_sources} kernel_sources.c)

if(HAVE_CUDA)
  accel_module(plugin_cuda ${cuda_sources} core/status.c)
  accel_sees(plugin_cuda core gpu)
  target_include_directories(plugin_cuda SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
  target_compile_definitions(plugin_cuda PRIVATE ACCEL_CUDA_LIBRARIES="${CUDA_LIBRARY_DIR}")
  foreach(library CUSOLVER CUFFT)
    if(HAVE_${library})
      target_compile_definitions(plugin_cuda PRIVATE ACCEL_HAS_${library})
    endif()
  endforeach()
endif()

if(HAVE_OPENCL)
  accel_module(plugin_opencl ${opencl_sources} core/status.c)
  accel_sees(plugin_opencl core gpu)
  target_include_directories(plugin_opencl SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
  target_link_libraries(plugin_opencl PRIVATE ${OPENCL_LIBRARY})
  if(CLBLAST_INCLUDE_DIR AND CLBLAST_LIBRARY)
    target_include_directories(plugin_opencl SYSTEM PRIVATE ${CLBLAST_INCLUDE_DIR})
    target_compile_definitions(plugin_opencl PRIVATE ACCEL_HAS_CLBLAST)
    target_link_libraries(plugin_opencl PRIVATE ${CLBLAST_LIBRARY})
  endif()
  if(VKFFT_INCLUDE_DIR)
    target_include_directories(plugin_opencl SYSTEM PRIVATE ${VKFFT_INCLUDE_DIR})
    target_compile_definitions(plugin_opencl PRIVATE ACCEL_HAS_VKFFT)
    target_link_libraries(plugin_opencl PRIVATE m)
    # VkFFT is 30,000 lines that only write kernels, and optimising or sanitizing them takes minutes.
    set_source_files_properties(gpu/opencl/fft.c PROPERTIES COMPILE_OPTIONS -O0)
    if(ACCEL_SANITIZE)
      set_property(SOURCE gpu/opencl/fft.c APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
    endif()
  endif()
endif()
