// What a GPU plug-in provides. It knows no algorithm, and is called by one thread per device at a
// time. Work on a device runs in the order it was asked for.
#pragma once

#include "core/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ACCEL_PLUGIN_VERSION 1
#define ACCEL_PLUGIN_SYMBOL "accel_plugin_entries"

// Every kernel runs in groups of this many threads: GROUP_SIZE in prelude.h.
enum { ACCEL_GROUP_SIZE = 256, ACCEL_MAX_KERNEL_ARGUMENTS = 40 };

typedef struct {
  char description[256];
  char compiler[128]; // all that a binary depends on besides its source
  int64_t memory;
  bool has_f64, is_accelerator;
} accel_plugin_device;

// `size` bytes at `value`; or, if size is 0, `value` is a memory handle or NULL.
typedef struct {
  const void *value;
  size_t size;
} accel_kernel_argument;

typedef struct {
  void *memory;
  int64_t offset, leading; // in elements
} accel_plugin_matrix;

// c = a b, column-major, with a of m rows and k columns.
typedef struct {
  bool f64;
  int m, n, k;
  accel_plugin_matrix a, b, c;
} accel_plugin_gemm;

typedef struct {
  int version;
  const char *(*last_error)(void);

  accel_status (*count)(int *count);
  accel_status (*describe)(int index, accel_plugin_device *device);
  accel_status (*open)(int index, void **context);

  accel_status (*allocate)(void *context, int64_t bytes, void **memory);
  void (*release)(void *context, void *memory);
  // Both are done with `host` when they return.
  accel_status (*upload)(void *context, void *memory, int64_t offset, const void *host,
                         int64_t bytes);
  accel_status (*download)(void *context, void *memory, int64_t offset, void *host, int64_t bytes);

  // Gives a binary and the compiler's report, both to be freed. A plug-in whose driver keeps its
  // own cache leaves this NULL, and its `load` takes the source.
  accel_status (*compile)(void *context, const char *source, void **binary, size_t *size,
                          char **report);
  accel_status (*load)(void *context, const void *image, void **program);
  accel_status (*find_kernel)(void *context, void *program, const char *name, void **kernel);
  accel_status (*launch)(void *context, void *kernel, const int64_t groups[3],
                         const accel_kernel_argument *arguments, int count);

  accel_status (*gemm)(void *context, const accel_plugin_gemm *gemm);
  accel_status (*synchronize)(void *context);
} accel_plugin;

extern __attribute__((visibility("default"))) const accel_plugin accel_plugin_entries;
