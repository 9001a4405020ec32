// The step that takes one row down every tree of a forest. It reads the model's own arrays, which
// the scorer's watch keeps alive and unchanged.
#include "row.h"

#include "core/device.h"
#include "core/integers.h"
#include "math/forest_walk.h"

#include <string.h>

enum { ENDS, SPLITS, THRESHOLDS, LEAVES };

// Trees are walked side by side, so that their reads from memory overlap.
enum { TREES_AT_ONCE = 16 };

static void walk_trees(const row_step *step, const double *row, const tree_extent *trees, int count,
                       i32 *nexts) {
  const tree_split *splits = accel_array_data(step->arrays[SPLITS]);
  const u8 *thresholds = accel_array_data(step->arrays[THRESHOLDS]);
  int type = step->arrays[THRESHOLDS]->dtype, walking[TREES_AT_ONCE], going = 0;
  for (int t = 0; t < count; t++) {
    nexts[t] = 1;
    if (trees[t].splits > 0) walking[going++] = t;
  }
  for (count = going; count > 0; count = going) {
    going = 0;
    for (int i = 0; i < count; i++) {
      int t = walking[i];
      i32 at = nexts[t];
      i64 split = trees[t].first_split + at - 1;
      double value = row[column_of(splits[split].column, (u32)step->inputs)];
      nexts[t] = splits[split].next[BRANCH_FOR(value, load_real(thresholds, type, split))];
      walking[going] = t;
      going += leads_on(at, nexts[t], trees[t].splits);
    }
  }
}

// Rounds where the batch path does, so that the two agree exactly.
static bool average_leaves(const row_step *step, double *restrict row, double *restrict sums) {
  const accel_array *leaves = step->arrays[LEAVES];
  const i64 *ends = accel_array_data(step->arrays[ENDS]);
  const u8 *values = accel_array_data(leaves);
  i64 tree_count = step->arrays[ENDS]->shape[0], width = step->outputs;
  bool is_narrow = leaves->dtype == ACCEL_F32;
  for (int i = 0; i < step->inputs && is_narrow; i++) row[i] = (float)row[i];
  memset(sums, 0, (size_t)width * sizeof *sums);
  for (i64 first = 0; first < tree_count; first += TREES_AT_ONCE) {
    tree_extent trees[TREES_AT_ONCE];
    i32 nexts[TREES_AT_ONCE];
    int count = (int)accel_min(TREES_AT_ONCE, tree_count - first);
    for (int t = 0; t < count; t++)
      trees[t] = extent_of(ends, first + t, step->arrays[SPLITS]->shape[0]);
    walk_trees(step, row, trees, count, nexts);
    for (int t = 0; t < count; t++) {
      i64 leaf = trees[t].first_leaf + leaf_of(nexts[t], trees[t].splits);
      for (i64 c = 0; c < width; c++) sums[c] += load_real(values, leaves->dtype, leaf * width + c);
    }
  }
  for (i64 c = 0; c < width; c++) {
    row[c] = sums[c] / (double)tree_count;
    if (is_narrow) row[c] = (float)row[c];
  }
  return true;
}

static bool is_forest(const accel_array *const *arrays) {
  for (int i = 0; i < STEP_ARRAYS; i++)
    if (accel_array_device(arrays[i]) != accel_cpu() || !accel_array_is_contiguous(arrays[i]) ||
        arrays[i]->axes != (i == SPLITS || i == LEAVES ? 2 : 1))
      return false;
  const accel_array *leaves = arrays[LEAVES];
  i64 trees = arrays[ENDS]->shape[0], splits = arrays[SPLITS]->shape[0];
  return arrays[ENDS]->dtype == ACCEL_I64 && arrays[SPLITS]->dtype == ACCEL_I32 &&
         element_is_real(leaves->dtype) && arrays[THRESHOLDS]->dtype == leaves->dtype &&
         trees > 0 && arrays[SPLITS]->shape[1] == 4 && arrays[THRESHOLDS]->shape[0] == splits &&
         leaves->shape[0] == splits + trees && leaves->shape[1] > 0 &&
         leaves->shape[1] <= MOST_ROW_NUMBERS;
}

void choose_forest_step(lua_State *L, int arrays, row_step *step) {
  if (!lua_istable(L, arrays)) raise_invalid(L, "a forest's step needs its arrays");
  for (int i = 0; i < STEP_ARRAYS; i++) {
    lua_rawgeti(L, arrays, i + 1);
    step->arrays[i] = check_array(L, -1);
    lua_pop(L, 1);
  }
  if (!is_forest(step->arrays)) raise_invalid(L, "the arrays of a forest do not go together");
  step->apply = average_leaves;
  step->outputs = (int)step->arrays[LEAVES]->shape[1];
}
