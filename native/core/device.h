// The interface that every back end implements, and the devices that exist.
#pragma once

#include "core/status.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct accel_device accel_device;
typedef struct accel_call accel_call;

// A host program's own source of device memory: bindings/accel.h.
typedef struct {
  void *(*allocate)(void *data, size_t bytes);
  void (*release)(void *data, void *memory, size_t bytes);
  void *data;
} accel_host_allocator;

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
  void (*trim)(accel_device *device); // gives back pooled memory; NULL where there is no pool
} accel_backend;

typedef enum {
  ACCEL_FAULT_ALLOCATION,
  ACCEL_FAULT_LAUNCH,
  ACCEL_FAULT_LOSS,
  ACCEL_FAULT_KINDS
} accel_fault_kind;

// Events numbered `first` to `last`, counting from when the fault was set, fail. A loss is a
// launch that takes the device with it, until that fault is set again.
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
  bool can_manage;     // can hold more than it has, in managed memory
  accel_host_allocator allocator; // unused while `allocate` is NULL
  _Atomic int64_t limit;          // on the bytes taken from its own memory; 0 for none
  _Atomic int64_t live_bytes, live_buffers, pooled_bytes, managed_bytes, managed_allocations;
  _Atomic bool lost;
  char loss[200]; // why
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

// Fails once the device is lost.
accel_status accel_device_check(const accel_device *device);

// Passes on the status of some work. A device that then cannot even be waited for is lost for good.
accel_status accel_device_outcome(accel_device *device, accel_status status);

// Whether this thread's allocations may go to managed memory when a card has no more of its own.
void accel_allow_managed(bool allowed);
bool accel_may_manage(const accel_device *device);

// Implemented by native/cpu.
accel_device *accel_cpu(void);
accel_device *accel_test_device(void);

// Implemented by native/gpu.
accel_status accel_gpu_get(const char *kind, int index, accel_device **device);
