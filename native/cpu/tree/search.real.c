// The three searches, as what each does with the nodes and rows that a walk brings it.
#include "core/interrupt.h"
#include "cpu/tree/walk.h"
#include "math/heap.h"

enum { CHUNK_QUERIES = 256 };

typedef struct search search;

typedef struct {
  probe at;
  i64 self, count; // self: the row to leave out, or -1
  neighbor_heap list;
} seeker;

struct search {
  kd_tree tree;
  const real *x, *queries;
  i64 m;
  bool skip_self;
  const void *args;
  void (*answer)(const search *job, seeker *state, i64 query);
};

static void search_chunk(const void *data, accel_chunk chunk) {
  const search *job = data;
  // In the tree's own order, each query finds in the cache what the one before it needed.
  bool own_rows = job->queries == job->x && job->m == job->tree.n;
  for (i64 i = chunk.begin; i < chunk.end; i++) {
    i64 query = own_rows ? accel_clamp(job->tree.order[i], 1, job->m) - 1 : i;
    seeker state = {.at = {&job->tree, job->queries + query * job->tree.d, chunk.scratch},
                    .self = job->skip_self ? query : -1};
    job->answer(job, &state, query);
    if (i % 16 == 15 && accel_interrupted()) return;
  }
}

static accel_status run_search(const search *job) {
  return accel_parallel_for(job->m, CHUNK_QUERIES, job->tree.d * (i64)sizeof(real), search_chunk,
                            job);
}

#define SEARCH_OF(args, answer)                                                                    \
  (search) {                                                                                       \
    TREE_OF(args), accel_array_data((args)->x), accel_array_data((args)->queries), (args)->m,      \
        (args)->skip_self, (args), answer                                                          \
  }

static inline bool may_hold_nearer(probe *at, tree_node node) {
  const seeker *state = (seeker *)at;
  return at->tree->firsts[node_place(at->tree, node)] <= state->list.indices[0] ||
         least_distance_if_tied(at, node) < at->reach;
}

static inline void keep_nearest(probe *at, i64 slot) {
  seeker *state = (seeker *)at;
  i64 row = at->tree->order[slot] - 1;
  if (row == state->self) return;
  heap_offer(state->list, distance_to_slot(at, slot), row);
  probe_reach(at, state->list.distances[0]);
}

static void find_nearest(const search *job, seeker *state, i64 query) {
  const accel_tree_nearest_neighbors_args *args = job->args;
  state->list = heap_at(accel_array_data(args->distances), accel_array_data(args->indices),
                        query * args->k, args->k);
  heap_clear(state->list);
  probe_reach(&state->at, (real)INFINITY);
  walk_tree(&state->at, (tree_visitor){may_hold_nearer, keep_nearest});
  heap_finish(state->list);
}

CPU_OP(tree_nearest_neighbors) {
  ACCEL_TRY(TREE_CHECK_SIZES(args));
  return run_search(&SEARCH_OF(args, find_nearest));
}

static inline bool count_whole_or_enter(probe *at, tree_node node) {
  if (!wholly_within(at, node)) return true;
  ((seeker *)at)->count += tree_rows_under(at->tree->n, node.level, node.index);
  return false;
}

static inline void count_within(probe *at, i64 slot) {
  ((seeker *)at)->count += distance_to_slot(at, slot) <= at->reach;
}

static void find_count(const search *job, seeker *state, i64 query) {
  const accel_tree_radius_count_args *args = job->args;
  probe_reach(&state->at, (real)args->radius);
  walk_tree(&state->at, (tree_visitor){count_whole_or_enter, count_within});
  if (job->skip_self && query < args->n)
    state->count -= exact_distance(job->tree.metric, args->p, state->at.query,
                                   job->x + query * args->d, args->d) <= state->at.reach;
  ((i64 *)accel_array_data(args->counts))[query] = state->count;
}

CPU_OP(tree_radius_count) {
  ACCEL_TRY(TREE_CHECK_SIZES(args));
  return run_search(&SEARCH_OF(args, find_count));
}

static inline bool always_enter(probe *at, tree_node node) {
  (void)at, (void)node;
  return true;
}

static inline void list_within(probe *at, i64 slot) {
  seeker *state = (seeker *)at;
  i64 row = at->tree->order[slot] - 1;
  real distance = distance_to_slot(at, slot);
  if (row == state->self || !(distance <= at->reach) || state->count == state->list.size) return;
  state->list.distances[state->count] = distance;
  state->list.indices[state->count++] = row;
}

static void find_list(const search *job, seeker *state, i64 query) {
  const accel_tree_radius_neighbors_args *args = job->args;
  state->list = heap_of_query(accel_array_data(args->distances), accel_array_data(args->indices),
                              accel_array_data(args->ends), args->total, query);
  heap_clear(state->list);
  probe_reach(&state->at, (real)args->radius);
  walk_tree(&state->at, (tree_visitor){always_enter, list_within});
  heap_build(state->list);
  heap_finish(state->list);
}

CPU_OP(tree_radius_neighbors) {
  ACCEL_TRY(TREE_CHECK_SIZES(args));
  return run_search(&SEARCH_OF(args, find_list));
}
