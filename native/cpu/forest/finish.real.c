// From grown trees to finished ones.
#include "cpu/kernel.h"
#include "math/forest_slots.h"

enum { PACK_AHEAD = 32 };

static void prune_trees(const void *job, accel_chunk chunk) {
  const accel_forest_prune_args *args = job;
  for (i64 tree = chunk.begin; tree < chunk.end; tree++) {
    split_slot *slots = (split_slot *)accel_array_data(args->slots) + tree * args->n;
    const real *gains = (const real *)accel_array_data(args->gains) + tree * args->n;
    mark_best_splits(slots, gains, args->max_leaves, chunk.scratch);
    for (i64 at = 0; at < args->n; at++) keep_if_marked(slots + at);
  }
}

CPU_OP(forest_prune) {
  return accel_parallel_for(args->trees, rows_per_chunk(args->n),
                            accel_min(args->max_leaves, args->n) * (i64)sizeof(i32), prune_trees,
                            args);
}

static void credit_trees(const void *job, accel_chunk chunk) {
  const accel_forest_credit_args *args = job;
  for (i64 tree = chunk.begin; tree < chunk.end; tree++) {
    const split_slot *slots = (const split_slot *)accel_array_data(args->slots) + tree * args->n;
    const real *gains = (const real *)accel_array_data(args->gains) + tree * args->n;
    i64 *shares = (i64 *)accel_array_data(args->shares) + tree * args->d;
    memset(shares, 0, (size_t)args->d * sizeof *shares);
    accum total = 0;
    for (i64 at = 0; at < args->n; at++) total += slots[at].column ? gains[at] : 0;
    for (i64 at = 0; at < args->n && total > 0; at++)
      if (slots[at].column) shares[slots[at].column - 1] += (i64)(gains[at] / total * args->whole);
  }
}

CPU_OP(forest_credit) {
  return accel_parallel_for(args->trees, rows_per_chunk(args->n), 0, credit_trees, args);
}

// Targets are measured from the first, so that a pure leaf has exactly theirs.
static void average_leaf(const accel_forest_pack_args *args, leaf_span span, accum *sums,
                         real *leaf) {
  const i32 *rows = (const i32 *)accel_array_data(args->order) + span.begin;
  const real *masses =
      (const real *)accel_array_data(args->masses) + span.begin / args->n * args->n;
  const real *y = accel_array_data(args->y), *first = y + rows[0] * args->targets;
  memset(sums, 0, (size_t)args->width * sizeof *sums);
  accum total = 0;
  for (i64 i = 0; i < span.count; i++) {
    accum mass = masses[rows[i]];
    total += mass;
    for (i64 t = 0; t < args->targets; t++) {
      accum target = y[rows[i] * args->targets + t];
      if (args->classes)
        sums[t * args->classes + class_of(target, args->classes)] += mass;
      else
        sums[t] += mass * (target - first[t]);
    }
  }
  for (i64 c = 0; c < args->width; c++)
    leaf[c] = total > 0 ? (real)((args->classes ? 0 : first[c]) + sums[c] / total) : 0;
}

typedef struct {
  const accel_forest_pack_args *args;
  leaf_span *spans;
} pack_job;

static void pack_trees(const void *job, accel_chunk chunk) {
  const accel_forest_pack_args *args = ((const pack_job *)job)->args;
  leaf_span *spans = ((const pack_job *)job)->spans;
  const i64 *places = accel_array_data(args->places), n = args->n;
  const real *x = accel_array_data(args->x);
  const split_slot *slots = accel_array_data(args->slots);
  tree_split *splits = accel_array_data(args->splits);
  real *thresholds = accel_array_data(args->thresholds), *leaves = accel_array_data(args->leaves);
  for (i64 tree = chunk.begin; tree < chunk.end; tree++) {
    const split_slot *own = slots + tree * n;
    for (i64 at = 0, end = accel_max(own->end, 1); at < end; at++) {
      split_slot later = own[accel_min(at + PACK_AHEAD, end - 1)];
      __builtin_prefetch(x + later.below * args->d + accel_max(later.column - 1, 0));
      __builtin_prefetch(x + accel_max(later.above, 0) * args->d + accel_max(later.column - 1, 0));
      pack_slot(x, n, args->d, slots, places, tree, at, splits, thresholds, spans);
    }
    i64 last = places[tree * n + n - 1] + tree;
    for (i64 leaf = tree > 0 ? places[tree * n - 1] + tree : 0; leaf <= last; leaf++)
      average_leaf(args, spans[leaf], chunk.scratch, leaves + leaf * args->width);
  }
}

CPU_OP(forest_pack) {
  if (args->leaf_count != args->split_count + args->trees ||
      args->width != channels_of(args->targets, args->classes))
    return accel_fail(ACCEL_INVALID, "forest_pack: the leaves do not go with the splits");
  ACCEL_SCOPED_ARRAY(spans);
  ACCEL_TRY(accel_vector_new(accel_array_device(args->x), ACCEL_I64, 2 * args->leaf_count, &spans));
  pack_job job = {args, accel_array_data(&spans)};
  return accel_parallel_for(args->trees, rows_per_chunk(8 * args->n),
                            args->width * (i64)sizeof(accum), pack_trees, &job);
}
