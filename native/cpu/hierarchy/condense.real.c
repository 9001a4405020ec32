// Reads clusters off a single-linkage tree: at one height, or at every height as the condensed
// tree.
#include "cpu/kernel.h"
#include "math/hierarchy.h"

// Nodes count from 0 here: the rows, and then the merges.
typedef struct {
  i64 n, root;
  const i64 *children;
  const real *heights;
  i64 *sizes, *marks, *spare; // one for each node
} dendrogram;

static i64 child_of(const dendrogram *tree, i64 node, int side) {
  return tree->children[2 * (node - tree->n) + side] - 1;
}

// A saved tree may be damaged, so each node must be the child of just one later node.
static accel_status read_tree(const accel_array *children, const accel_array *heights, i64 n,
                              accel_array *storage, dendrogram *tree) {
  if (n != heights->shape[0] + 1)
    return accel_fail(ACCEL_INVALID, "the single-linkage tree has the wrong size");
  i64 nodes = 2 * n - 1;
  ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_I64, 3 * nodes, storage));
  i64 *words = memset(accel_array_data(storage), 0, (size_t)(3 * nodes) * sizeof(i64));
  *tree = (dendrogram){n,     nodes - 1,     accel_array_data(children), accel_array_data(heights),
                       words, words + nodes, words + 2 * nodes};
  for (i64 row = 0; row < n; row++) tree->sizes[row] = 1;
  for (i64 end = 0; end < 2 * (n - 1); end++) {
    i64 node = n + end / 2, child = tree->children[end];
    if (!is_row(child, node) || tree->spare[child - 1]++ > 0)
      return accel_fail(ACCEL_INVALID, "the single-linkage tree is damaged");
    tree->sizes[node] += tree->sizes[child - 1];
  }
  return ACCEL_OK;
}

CPU_OP(hierarchy_cut) {
  ACCEL_SCOPED_ARRAY(storage);
  dendrogram tree;
  ACCEL_TRY(read_tree(args->children, args->heights, args->n, &storage, &tree));
  i64 *tops = tree.marks, *numbers = tree.spare, *labels = accel_array_data(args->labels), used = 0;
  memset(numbers, 0, (size_t)(tree.root + 1) * sizeof *numbers);
  tops[tree.root] = tree.root;
  for (i64 node = tree.root; node >= tree.n; node--) {
    for (int side = 0; side < 2; side++) {
      i64 child = child_of(&tree, node, side);
      tops[child] = tree.heights[node - tree.n] < args->cut ? tops[node] : child;
    }
  }
  for (i64 row = 0; row < tree.n; row++) {
    if (numbers[tops[row]] == 0 && tree.sizes[tops[row]] >= args->least_size)
      numbers[tops[row]] = ++used;
    labels[row] = numbers[tops[row]];
  }
  return ACCEL_OK;
}

// Gives each node that is large enough its cluster, in `marks`, and returns how many there are.
static i64 find_clusters(const accel_hierarchy_condense_args *args, const dendrogram *tree) {
  i64 *parents = memset(accel_array_data(args->parents), 0, (size_t)tree->n * sizeof(i64));
  i64 *sizes = memset(accel_array_data(args->sizes), 0, (size_t)tree->n * sizeof(i64));
  real *births = memset(accel_array_data(args->births), 0, (size_t)tree->n * sizeof(real));
  i64 *queue = tree->spare, queued = 1, clusters = 1;
  queue[0] = tree->root, tree->marks[tree->root] = 1, sizes[0] = tree->n;
  for (i64 next = 0; next < queued; next++) {
    i64 node = queue[next], pair[] = {child_of(tree, node, 0), child_of(tree, node, 1)};
    bool splits = accel_min(tree->sizes[pair[0]], tree->sizes[pair[1]]) >= args->least_size;
    for (int side = 0; side < 2; side++) {
      if (tree->sizes[pair[side]] < args->least_size) continue;
      if (splits) {
        parents[clusters] = tree->marks[node];
        births[clusters] = lambda_of(tree->heights[node - tree->n]);
        sizes[clusters++] = tree->sizes[pair[side]];
      }
      tree->marks[pair[side]] = splits ? clusters : tree->marks[node];
      queue[queued++] = pair[side];
    }
  }
  return clusters;
}

CPU_OP(hierarchy_condense) {
  ACCEL_SCOPED_ARRAY(storage);
  dendrogram tree;
  ACCEL_TRY(read_tree(args->children, args->heights, args->n, &storage, &tree));
  *args->clusters = find_clusters(args, &tree);
  i64 *exits = tree.spare; // the lowest node in a cluster at or above each node
  exits[tree.root] = tree.root;
  for (i64 node = tree.root; node >= tree.n; node--) {
    for (int side = 0; side < 2; side++) {
      i64 child = child_of(&tree, node, side);
      exits[child] = tree.marks[child] ? child : exits[node];
    }
  }
  for (i64 row = 0; row < tree.n; row++) {
    ((i64 *)accel_array_data(args->homes))[row] = tree.marks[exits[row]];
    ((real *)accel_array_data(args->lambdas))[row] = lambda_of(tree.heights[exits[row] - tree.n]);
  }
  return ACCEL_OK;
}
