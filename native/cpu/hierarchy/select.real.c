// Chooses clusters from a condensed tree, and scores its rows.
#include "cpu/kernel.h"
#include "math/hierarchy.h"

// Clusters count from 0 here, so the root is 0, and parents come before their children.
typedef struct {
  i64 parent, size, children_size, merged_into;
  real birth, death, densest; // densest: the greatest finite lambda anywhere under it
  accum stability, children_stability;
  bool chosen, inside_chosen;
} cluster;

static void note_departure(cluster *from, real lambda, i64 rows) {
  if (lambda > from->birth) from->stability += ((accum)lambda - from->birth) * (accum)rows;
  from->death = greater(from->death, lambda);
  if (!isinf(lambda)) from->densest = greater(from->densest, lambda);
}

static accel_status measure(const accel_hierarchy_select_args *args, cluster *all) {
  const i64 *parents = accel_array_data(args->parents), *sizes = accel_array_data(args->sizes);
  const i64 *homes = accel_array_data(args->homes);
  const real *births = accel_array_data(args->births), *lambdas = accel_array_data(args->lambdas);
  for (i64 c = 0; c < args->clusters; c++) {
    if (c > 0 && !is_row(parents[c], c))
      return accel_fail(ACCEL_INVALID, "hierarchy_select: a parent follows its child");
    all[c] = (cluster){.parent = c > 0 ? parents[c] - 1 : 0, .size = sizes[c], .birth = births[c]};
  }
  for (i64 row = 0; row < args->n; row++) {
    if (!is_row(homes[row], args->clusters))
      return accel_fail(ACCEL_INVALID, "hierarchy_select: homes names no cluster");
    note_departure(&all[homes[row] - 1], lambdas[row], 1);
  }
  for (i64 c = args->clusters - 1; c > 0; c--) {
    cluster *parent = &all[all[c].parent];
    note_departure(parent, all[c].birth, all[c].size);
    parent->children_size += all[c].size;
    parent->densest = greater(parent->densest, all[c].densest);
  }
  return ACCEL_OK;
}

// Excess of mass: a cluster is chosen unless the best choice among its descendants is more stable.
static void choose_stablest(const accel_hierarchy_select_args *args, cluster *all) {
  all[0].size = all[0].children_size; // as scikit-learn counts it
  for (i64 c = args->clusters - 1; c >= (args->allow_root ? 0 : 1); c--) {
    cluster *at = &all[c];
    at->chosen = at->stability >= at->children_stability && at->size <= args->most_size;
    if (c > 0)
      all[at->parent].children_stability += at->chosen ? at->stability : at->children_stability;
  }
  for (i64 c = 1; c < args->clusters; c++) {
    all[c].inside_chosen = all[all[c].parent].chosen || all[all[c].parent].inside_chosen;
    all[c].chosen &= !all[c].inside_chosen;
  }
}

// A chosen cluster that split off below epsilon gives way to its first ancestor that did so above.
static void merge_close(const accel_hierarchy_select_args *args, cluster *all) {
  real epsilon = (real)args->epsilon;
  for (i64 c = 1; c < args->clusters; c++) {
    i64 parent = all[c].parent;
    if (parent == 0)
      all[c].merged_into = args->allow_root ? 0 : c;
    else
      all[c].merged_into = 1 / all[parent].birth > epsilon ? parent : all[parent].merged_into;
    if (!all[c].chosen || !(1 / all[c].birth < epsilon)) continue;
    all[c].chosen = false;
    all[all[c].merged_into].chosen = true;
  }
}

static void label_clusters(const accel_hierarchy_select_args *args, const cluster *all) {
  i64 *labels = accel_array_data(args->cluster_labels), used = 0;
  real *peaks = accel_array_data(args->peaks);
  labels[0] = 0, peaks[0] = 0;
  for (i64 c = 0; c < args->clusters; c++) {
    labels[c] = all[c].chosen ? ++used : labels[all[c].parent];
    peaks[c] = all[c].chosen ? all[c].death : peaks[all[c].parent];
  }
}

static void label_rows(const accel_hierarchy_select_args *args, const cluster *all, real least) {
  const i64 *homes = accel_array_data(args->homes), *named = accel_array_data(args->cluster_labels);
  const real *lambdas = accel_array_data(args->lambdas), *peaks = accel_array_data(args->peaks);
  i64 *labels = accel_array_data(args->labels);
  real *strengths = accel_array_data(args->probabilities), *scores = accel_array_data(args->scores);
  for (i64 row = 0; row < args->n; row++) {
    i64 home = homes[row] - 1;
    labels[row] = lambdas[row] < least ? 0 : named[home];
    strengths[row] = labels[row] > 0 ? strength_of(lambdas[row], peaks[home]) : 0;
    scores[row] = 1 - strength_of(lambdas[row], all[home].densest);
  }
}

CPU_OP(hierarchy_select) {
  ACCEL_SCOPED_ARRAY(storage);
  ACCEL_TRY(
      accel_vector_new(accel_cpu(), ACCEL_U8, args->clusters * (i64)sizeof(cluster), &storage));
  cluster *all = accel_array_data(&storage);
  ACCEL_TRY(measure(args, all));
  if (args->leaves)
    for (i64 c = 1; c < args->clusters; c++) all[c].chosen = all[c].children_size == 0;
  else
    choose_stablest(args, all);
  if (args->epsilon > 0) merge_close(args, all);
  label_clusters(args, all);
  // Every row is in the root, so as a cluster it keeps only those that stay until epsilon, or its
  // end.
  real least = !all[0].chosen      ? 0
               : args->epsilon > 0 ? lambda_of((real)args->epsilon)
                                   : all[0].death;
  label_rows(args, all, least);
  *args->least_lambda = least;
  return ACCEL_OK;
}
