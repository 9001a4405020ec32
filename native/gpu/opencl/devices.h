// Finding and opening OpenCL devices.
#pragma once

#include "gpu/runtime/plugin.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

typedef struct {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  bool is_processor;
  bool rounds_division; // f32 division and square roots can be had correctly rounded
} opencl_queue;

accel_status opencl_status(cl_int result, const char *call);

#define OPENCL_TRY(name, ...) ACCEL_TRY(opencl_status(name(__VA_ARGS__), #name))

accel_status opencl_count(int *count);
accel_status opencl_describe(int index, accel_plugin_device *description);
accel_status opencl_open(int index, void **context);
