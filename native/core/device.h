// The interface that every back end implements, and the devices that exist.
#pragma once

#include "core/status.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct accel_device accel_device;
typedef struct accel_call accel_call;

// `memory` is the back end's own handle; offsets and sizes are in bytes.
typedef struct {
  accel_status (*allocate)(accel_device *device, int64_t bytes, void **memory);
  void (*release)(accel_device *device, void *memory, int64_t bytes);
  accel_status (*upload)(accel_device *device, void *memory, int64_t offset, const void *host,
                         int64_t bytes);
  accel_status (*download)(accel_device *device, void *memory, int64_t offset, void *host,
                           int64_t bytes);
  accel_status (*run)(accel_device *device, const accel_call *call);
  accel_status (*synchronize)(accel_device *device);
} accel_backend;

typedef enum { ACCEL_FAULT_ALLOCATION, ACCEL_FAULT_LAUNCH, ACCEL_FAULT_KINDS } accel_fault_kind;

// Events numbered `first` to `last`, counting from when the fault was set, fail.
typedef struct {
  _Atomic int64_t seen, first, last;
} accel_fault;

struct accel_device {
  const accel_backend *backend;
  char name[24]; // "cpu", "cuda:0"
  const char *kind;
  char description[256];
  int64_t memory;
  bool has_f64;
  bool is_accelerator; // false for the CPU, and for an OpenCL device that is really the CPU
  _Atomic int64_t live_bytes, live_buffers;
  accel_fault faults[ACCEL_FAULT_KINDS];
};

// The device of a kind ("cpu", "cuda", "opencl", "test") with an index from 0. Loads that kind's
// driver at first need, and no other. Devices last as long as the process.
accel_status accel_device_get(const char *kind, int index, accel_device **device);

// The same by name: "cuda:1", or "cuda" for the first.
accel_status accel_device_find(const char *name, accel_device **device);

void accel_device_set_fault(accel_device *device, accel_fault_kind kind, int64_t first,
                            int64_t last);

// Counts one allocation or launch, and fails if a test has chosen it to.
accel_status accel_device_fault_point(accel_device *device, accel_fault_kind kind);

// Implemented by native/cpu.
accel_device *accel_cpu(void);
accel_device *accel_test_device(void);

// Implemented by native/gpu.
accel_status accel_gpu_get(const char *kind, int index, accel_device **device);
