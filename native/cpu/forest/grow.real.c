// A thread grows a tree depth first, so that the rows of a branch soon fit in its cache.
#include "core/interrupt.h"
#include "cpu/forest/search.h"

// The smaller child is grown first, so no more than log2(n) nodes ever wait.
enum { MOST_WAITING = 32 };

typedef struct {
  u64 key;
  i32 begin, count, slot, depth;
} waiting_node;

// Moves the rows that go left to the front. Each side keeps its order.
STAGE split_slot part_rows(const tree_grower *grower, i32 *rows, waiting_node node,
                           split_choice choice) {
  const i32 *ranks = grower->best_column;
  i32 highest_left = 0, lowest_right = MISSING_RANK;
  for (i32 i = 0; i < node.count; i++) {
    i32 is_right = -(ranks[i] > choice.cut);
    i32 if_left = ranks[i] & ~is_right, if_right = ranks[i] | (MISSING_RANK & ~is_right);
    highest_left = if_left > highest_left ? if_left : highest_left;
    lowest_right = if_right < lowest_right ? if_right : lowest_right;
  }
  i32 below_row = 0, above_row = 0;
  for (i32 i = 0; i < node.count; i++) {
    i32 if_below = rows[i] & -(ranks[i] == highest_left);
    i32 if_above = rows[i] & -(ranks[i] == lowest_right);
    below_row = if_below > below_row ? if_below : below_row;
    above_row = if_above > above_row ? if_above : above_row;
  }
  i64 below = mark_of(highest_left, below_row, true),
      above = mark_of(lowest_right, above_row, false);
  i32 *right_rows = grower->bins, left = 0;
  for (i32 i = 0; i < node.count; i++) {
    i32 row = rows[i], is_left = goes_left(choice, ranks[i]);
    rows[left] = right_rows[i - left] = row;
    left += is_left;
  }
  memcpy(rows + left, right_rows, (size_t)(node.count - left) * sizeof *rows);
  return slot_of(choice, column_in_turn(grower->rules, node.key, choice.turn), node.begin, left,
                 node.count, below, above);
}

static i32 list_rows(const real *masses, i64 n, i32 *order) {
  i32 count = 0;
  for (i32 row = 0; row < n; row++) {
    order[count] = row;
    count += masses[row] > 0;
  }
  memset(order + count, 0, (size_t)(n - count) * sizeof *order);
  return count;
}

static void grow_tree(const accel_forest_grow_args *args, tree_grower *grower, i64 tree) {
  i32 *order = (i32 *)accel_array_data(args->order) + tree * args->n;
  split_slot *slots = (split_slot *)accel_array_data(args->slots) + tree * args->n;
  real *gains = (real *)accel_array_data(args->gains) + tree * args->n;
  memset(slots, 0, (size_t)args->n * sizeof *slots);
  memset(gains, 0, (size_t)args->n * sizeof *gains);
  grower->masses = (const real *)accel_array_data(args->masses) + tree * args->n;
  slots[0].end = list_rows(grower->masses, args->n, order);
  waiting_node waiting[MOST_WAITING] = {
      {root_key(((const i64 *)accel_array_data(args->keys))[tree]), .count = slots[0].end}};
  accum tree_mass = 0;
  for (int size = 1; size > 0;) {
    waiting_node node = waiting[--size];
    if (node.count > SMALL_NODE && accel_interrupted()) return;
    if (!may_split(grower->rules, node.count, node.depth) ||
        !survey(grower, order + node.begin, node.count))
      continue;
    accum mass = mass_of(grower->scale, grower->totals[WEIGHT_LANE]);
    if (node.depth == 0) tree_mass = mass;
    grower->least_weight = weight_for(grower->scale, args->min_weight * tree_mass);
    split_choice choice = choose_split(grower, node.key);
    accum gain = gain_of(grower->rules, grower->scale, choice.score, mass / tree_mass);
    if (choice.score == 0 || !is_enough(gain, args->min_gain)) continue;
    slots[node.slot] = part_rows(grower, order + node.begin, node, choice);
    gains[node.slot] = (real)gain;
    i32 left = slots[node.slot].middle - node.begin, right = node.count - left;
    waiting[size + (left < right)] =
        (waiting_node){child_key(node.key, 0), node.begin, left, node.slot + 1, node.depth + 1};
    waiting[size + (left >= right)] = (waiting_node){child_key(node.key, 1), node.begin + left,
                                                     right, node.slot + left, node.depth + 1};
    size += 2;
  }
}

typedef struct {
  const accel_forest_grow_args *args;
  tree_grower grower; // with no memory yet
} grow_job;

static void grow_trees(const void *job, accel_chunk chunk) {
  tree_grower grower = ((const grow_job *)job)->grower;
  lay_out(&grower, chunk.scratch);
  for (i64 tree = chunk.begin; tree < chunk.end; tree++)
    grow_tree(((const grow_job *)job)->args, &grower, tree);
}

CPU_OP(forest_grow) {
  if (!fits_a_forest(args->n, args->d, args->targets, args->classes))
    return accel_fail(ACCEL_UNSUPPORTED, "too many rows, columns or classes for a forest");
  ACCEL_SCOPED_ARRAY(lanes);
  i64 count = args->classes ? args->n : 0, targets = args->targets;
  ACCEL_TRY(accel_vector_new(accel_array_device(args->y), ACCEL_I32, count * targets, &lanes));
  const real *y = accel_array_data(args->y);
  i32 *of_rows = accel_array_data(&lanes);
  for (i64 t = 0; t < targets; t++)
    for (i64 at = t; at < count * targets; at += targets)
      of_rows[at] = (i32)(FIRST_CHANNEL + t * args->classes + class_of(y[at], args->classes));
  grow_job job = {args, {FOREST_RULES(args), accel_array_data(args->ranks), of_rows, y}};
  return accel_parallel_for(args->trees, rows_per_chunk(256 * args->n), lay_out(&job.grower, NULL),
                            grow_trees, &job);
}
