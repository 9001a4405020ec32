// What tsne.def cannot say about sizes, for every device to check.
#pragma once

#include "core/op.h"

static inline accel_status tsne_check_axes(int64_t c) {
  return c <= 3 ? ACCEL_OK : accel_fail(ACCEL_INVALID, "tsne: y has more than 3 columns");
}

static inline accel_status tsne_check_links(const accel_tsne_attract_args *args) {
  if (args->edges != args->rows + 1 || args->first - 1 > args->n - args->rows)
    return accel_fail(ACCEL_INVALID, "tsne_attract: first, starts and pulls do not agree");
  return tsne_check_axes(args->c);
}

static inline accel_status tsne_check_grid(int64_t side, int64_t period) {
  if (period == 2 * (side - 1)) return ACCEL_OK;
  return accel_fail(ACCEL_INVALID, "tsne: the grid's period is not 2 (side - 1)");
}
