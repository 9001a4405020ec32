// Finds least links in a k-d tree, passing over nodes that lie wholly in the row's own component.
#include "cpu/tree/walk.h"
#include "cpu/spanning/state.h"

enum { CHUNK_LEAVES = 8, MIXED = 0 };

// Of the rows in a slot or under a node.
typedef struct {
  i64 component; // or MIXED
  real least_core;
} summary;

typedef struct {
  kd_tree tree;
  spanning_state state;
  summary *slots, *nodes;
  const u8 *is_open;
  _Atomic real *ceilings; // NULL unless the search is lazy
} link_search;

typedef struct {
  probe at;
  const link_search *job;
  summary own;
  row_link least;
} seeker;

static void summarise_leaves(const void *data, accel_chunk chunk) {
  const link_search *job = data;
  for (i64 slot = chunk.begin; slot < chunk.end; slot++) {
    i64 row = accel_clamp(job->tree.order[slot], 1, job->tree.n) - 1;
    job->slots[slot] = (summary){job->state.components[row], job->state.cores[row]};
  }
}

static summary combined(const summary *parts, i64 count) {
  summary whole = parts[0];
  for (i64 i = 1; i < count; i++) {
    if (parts[i].component != whole.component) whole.component = MIXED;
    if (parts[i].least_core < whole.least_core) whole.least_core = parts[i].least_core;
  }
  return whole;
}

static void summarise_nodes(const link_search *job) {
  const summary *below = job->slots;
  i64 count = job->tree.n, fan = TREE_LEAF;
  for (int level = 0; level < job->tree.levels; level++, fan = TREE_FAN) {
    summary *nodes = job->nodes + job->tree.first_group[level] * TREE_FAN;
    for (i64 first = 0; first < count; first += fan)
      nodes[first / fan] = combined(below + first, accel_min(fan, count - first));
    below = nodes, count = accel_divide_up(count, fan);
  }
}

static inline bool may_hold_less(probe *at, tree_node node) {
  const seeker *from = (seeker *)at;
  i64 place = node_place(at->tree, node), first = at->tree->firsts[place];
  summary under = from->job->nodes[place];
  if (under.component == from->own.component ||
      !could_precede(from->own.least_core, under.least_core, first, from->least))
    return false;
  if (from->least.to == 0 || first < from->least.to) return true;
  real distance = least_distance_if_tied(at, node);
  return mutual_reach(0, 0, distance, from->job->state.alpha) < from->least.weight;
}

static inline void keep_least(probe *at, i64 slot) {
  seeker *from = (seeker *)at;
  summary other = from->job->slots[slot];
  i64 to = at->tree->order[slot];
  if (other.component == from->own.component ||
      !could_precede(from->own.least_core, other.least_core, to, from->least))
    return;
  real alpha = from->job->state.alpha;
  real weight =
      mutual_reach(from->own.least_core, other.least_core, distance_to_slot(at, slot), alpha);
  if (!link_precedes(link_of(weight, to), from->least)) return;
  from->least = link_of(weight, to);
  probe_reach(at, reach_for(weight, alpha));
}

static void lower(_Atomic real *ceiling, real weight) {
  for (real seen = *ceiling; weight < seen;)
    if (atomic_compare_exchange_weak(ceiling, &seen, weight)) return;
}

static void search_from(const link_search *job, i64 slot, i64 row, real *scratch) {
  spanning_state state = job->state;
  _Atomic real *shared = job->ceilings ? &job->ceilings[state.components[row] - 1] : NULL;
  real ceiling = shared ? *shared : (real)INFINITY;
  if (shared && state.floors[row] > ceiling) return;
  copy_slot(&job->tree, slot, scratch);
  seeker from = {{&job->tree, scratch, scratch + job->tree.d}, job, job->slots[slot], {ceiling, 0}};
  probe_reach(&from.at, reach_for(ceiling, state.alpha));
  walk_tree(&from.at, (tree_visitor){may_hold_less, keep_least});
  if (from.least.to == 0 && shared) {
    state.floors[row] = ceiling;
    return;
  }
  settle_row(state, row, from.least);
  if (shared) lower(shared, from.least.weight);
}

static void search_chunk(const void *data, accel_chunk chunk) {
  const link_search *job = data;
  for (i64 slot = chunk.begin; slot < chunk.end; slot++) {
    i64 row = accel_clamp(job->tree.order[slot], 1, job->tree.n) - 1;
    if (job->is_open[row]) search_from(job, slot, row, chunk.scratch);
  }
}

CPU_OP(spanning_walk) {
  ACCEL_TRY(TREE_CHECK_SIZES(args));
  ACCEL_TRY(check_rows("components", args->components, args->n));
  ACCEL_TRY(check_rows("open", args->open, args->n));
  if (args->m == 0) return ACCEL_OK;
  link_search job = {TREE_OF(args), STATE_OF(args, args->alpha)};
  i64 n = args->n, summaries = n + args->groups * TREE_FAN;
  ACCEL_SCOPED_ARRAY(storage);
  ACCEL_SCOPED_ARRAY(ceilings);
  ACCEL_TRY(
      accel_vector_new(accel_cpu(), ACCEL_U8, summaries * (i64)sizeof(summary) + n, &storage));
  if (args->lazy) ACCEL_TRY(find_ceilings(job.state, &ceilings));
  job.ceilings = args->lazy ? accel_array_data(&ceilings) : NULL;
  job.slots = accel_array_data(&storage);
  job.nodes = job.slots + n;
  u8 *is_open = memset(job.slots + summaries, 0, (size_t)n);
  for (i64 i = 0; i < args->m; i++) is_open[((const i64 *)accel_array_data(args->open))[i] - 1] = 1;
  job.is_open = is_open;
  ACCEL_TRY(accel_parallel_for(n, STREAM_CHUNK, 0, summarise_leaves, &job));
  summarise_nodes(&job);
  return accel_parallel_for(n, (i64)CHUNK_LEAVES * TREE_LEAF, 2 * args->d * (i64)sizeof(real),
                            search_chunk, &job);
}
