// Checks the arguments of the density operations, and plans their work for every device.
#pragma once

#include "core/op.h"
#include "math/density_plan.h"

// Pairs are judged by a quick total in the element type: within eps if it is at most `surely`, and
// not if it is above `never`. Only between those is the distance itself worked out.
typedef struct {
  double surely, never;
  double limit, scale; // for is_within
} density_reach;

static inline accel_status plan_tree(i64 n, i64 d, box_tree *tree) {
  if (n > INT32_MAX) return accel_fail(ACCEL_UNSUPPORTED, "X must have fewer than 2^31 rows");
  *tree = (box_tree){.n = n, .d = d};
  for (; tree->levels < 2 || items_at(n, tree->levels) > 1; tree->levels++)
    tree->starts[tree->levels + 1] = tree->starts[tree->levels] + items_at(n, tree->levels + 1);
  return ACCEL_OK;
}

static inline accel_status plan_boxes(const accel_density_boxes_args *args, box_tree *tree) {
  ACCEL_TRY(plan_tree(args->n, args->d, tree));
  if (args->size == panel_offset(tree, tree->levels, 0)) return ACCEL_OK;
  return accel_fail(ACCEL_INVALID, "density_boxes: size is not that of the tree");
}

static inline accel_status check_cells(const accel_density_cells_args *args) {
  if (args->bits <= 24 && args->bits * args->axes <= 63) return ACCEL_OK;
  return accel_fail(ACCEL_INVALID, "density_cells: too many bits");
}

// Minkowski distances are judged by whichever plain norm is nearest to them.
static inline int quick_fold(i64 metric, double p) {
  if (metric != METRIC_MINKOWSKI || p > 8) return metric_first_fold((int)metric);
  return p < 1.4 ? FOLD_ABSOLUTE : FOLD_SQUARES;
}

static inline accel_status plan_sweep(const accel_density_sweep_args *args, density_plan *plan) {
  if (args->count > args->n - args->skipped || args->d > args->size / args->n)
    return accel_fail(ACCEL_INVALID, "density_sweep: there are not that many rows or columns");
  i64 end = args->skipped + args->count;
  *plan = (density_plan){.layout = args->layout,
                         .goal = args->goal,
                         .metric = args->metric,
                         .fold = quick_fold(args->metric, args->p),
                         .first = args->skipped,
                         .end = end,
                         .marked = args->goal == FIND_JOINS ? end : args->n};
  ACCEL_TRY(plan_tree(args->n, args->d, &plan->tree));
  i64 size = args->layout == LAYOUT_BOXES  ? panel_offset(&plan->tree, plan->tree.levels, 0)
             : args->layout == LAYOUT_ROWS ? args->n * args->d
                                           : args->n * args->n;
  if (args->size == size) return ACCEL_OK;
  return accel_fail(ACCEL_INVALID, "density_sweep: data has the wrong size for its layout");
}

static inline density_reach plan_reach(const accel_density_sweep_args *args) {
  double eps = args->eps, d = (double)args->d;
  if (args->layout == LAYOUT_MATRIX) return (density_reach){eps, eps, eps, 1};
  double limit = args->metric == METRIC_EUCLIDEAN          ? eps * eps
                 : args->metric == METRIC_HALF_SQEUCLIDEAN ? 2 * eps
                                                           : eps;
  density_reach reach = {limit, limit, limit, 1};
  if (args->metric == METRIC_MINKOWSKI) {
    int fold = quick_fold(args->metric, args->p);
    double inverse = fold == FOLD_ABSOLUTE ? 1 : fold == FOLD_SQUARES ? 0.5 : 0;
    double ratio = pow(d, inverse - 1 / args->p), power = fold == FOLD_SQUARES ? 2 : 1;
    reach.surely = pow(eps * fmin(ratio, 1.0), power);
    reach.never = pow(eps * fmax(ratio, 1.0), power);
    if (fabs(args->p * log2(eps)) > 100) reach.scale = eps; // or its power would be out of range
  }
  bool is_narrow = args->data->dtype == ACCEL_F32;
  double error = (d + 16) * (is_narrow ? 0x1p-23 : 0x1p-52);
  double underflow = 2 * d * (is_narrow ? 0x1p-126 : 0x1p-1022);
  reach.surely = reach.surely * (1 - error) - underflow;
  reach.never = error < 0.25 ? reach.never * (1 + error) + underflow : INFINITY;
  return reach;
}
