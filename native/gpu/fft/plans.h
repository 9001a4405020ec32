// A device's cache of the plug-in's plans.
#pragma once

#include "gpu/runtime/gpu.h"

// Transforms, in place, the lines that fill the buffer of `lines` from its start.
accel_status gpu_transform_lines(accel_gpu *gpu, accel_plugin_fft shape, const accel_array *lines);
