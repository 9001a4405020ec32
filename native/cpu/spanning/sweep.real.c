// Finds least links with the brute-force sweep. Rows are grouped by component, so that those of a
// large one are compared only with the rows on either side of it.
#include "cpu/neighbors/sweep.h"
#include "cpu/spanning/state.h"

// A component is large from this share of the rows, if enough of it is open to fill the panels.
enum { LARGE_SHARE = 128, LEAST_LARGE_QUERIES = 4 * PANEL_ROWS };

// Part of the grouped queries against part of the grouped rows. Both lists count from 1.
typedef struct {
  spanning_state state;
  const i64 *queries, *rows;
} pass;

static row_link known_link(const pass *at, i64 row) {
  return link_of(at->state.weights[row], at->state.links[row]);
}

static real start_linking(const search *job, i64 query, i64 *row) {
  const pass *at = job->args;
  *row = at->queries[query] - 1;
  return reach_for(at->state.weights[*row], at->state.alpha);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the sweep fixes the signature
static real keep_least(const search *job, i64 query, i64 *row, real distance, i64 other) {
  (void)query;
  const pass *at = job->args;
  spanning_state state = at->state;
  i64 to = at->rows[other];
  real weight = mutual_reach(state.cores[*row], state.cores[to - 1], distance, state.alpha);
  if (leaves_component(state, *row, to) && link_precedes(link_of(weight, to), known_link(at, *row)))
    state.weights[*row] = weight, state.links[*row] = to;
  return reach_for(state.weights[*row], state.alpha);
}

static void finish_linking(const search *job, i64 query, i64 row) {
  (void)query;
  ((const pass *)job->args)->state.floors[row] = (real)INFINITY;
}

// Rows in order of component, with their values, and where each component's begin.
typedef struct {
  i64 *rows, *starts;
  real *values;
} grouping;

// `listed` may be NULL, for all the rows.
static accel_status group_rows(const accel_spanning_sweep_args *args, const i64 *listed, i64 count,
                               accel_array *storage, grouping *made) {
  i64 n = args->n, row_bytes = args->d * (i64)sizeof(real);
  ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_U8,
                             (count + n + 2) * (i64)sizeof(i64) + count * row_bytes, storage));
  i64 *rows = accel_array_data(storage), *starts = rows + count;
  *made = (grouping){rows, starts, (real *)(starts + n + 2)};
  const i64 *components = accel_array_data(args->components);
  memset(starts, 0, (size_t)(n + 2) * sizeof *starts);
  for (i64 i = 0; i < count; i++) starts[components[listed ? listed[i] - 1 : i] + 1]++;
  for (i64 i = 1; i < n + 2; i++) starts[i] += starts[i - 1];
  for (i64 i = 0; i < count; i++) {
    i64 row = listed ? listed[i] - 1 : i, place = starts[components[row]]++;
    rows[place] = row + 1;
    memcpy(made->values + place * args->d, (const real *)accel_array_data(args->x) + row * args->d,
           (size_t)row_bytes);
  }
  return ACCEL_OK;
}

typedef struct {
  const accel_spanning_sweep_args *args;
  grouping queries, rows;
} grouped;

static accel_status sweep_ranges(const grouped *all, i64 first_query, i64 end_query, i64 first_row,
                                 i64 end_row) {
  const accel_spanning_sweep_args *args = all->args;
  pass at = {STATE_OF(args, args->alpha), all->queries.rows + first_query,
             all->rows.rows + first_row};
  return run_search(&(search){.x = all->rows.values + first_row * args->d,
                              .queries = all->queries.values + first_query * args->d,
                              .n = end_row - first_row,
                              .d = args->d,
                              .m = end_query - first_query,
                              .metric = (int)args->metric,
                              .p = args->p,
                              .args = &at,
                              .start = start_linking,
                              .visit = keep_least,
                              .finish = finish_linking});
}

CPU_OP(spanning_sweep) {
  i64 n = args->n, swept = 0;
  ACCEL_TRY(check_rows("components", args->components, n));
  ACCEL_TRY(check_rows("open", args->open, n));
  if (args->m == 0) return ACCEL_OK;
  grouped all = {args};
  ACCEL_SCOPED_ARRAY(query_storage);
  ACCEL_SCOPED_ARRAY(row_storage);
  ACCEL_TRY(group_rows(args, accel_array_data(args->open), args->m, &query_storage, &all.queries));
  ACCEL_TRY(group_rows(args, NULL, n, &row_storage, &all.rows));
  for (i64 component = 0; component < n; component++) {
    const i64 *queries = all.queries.starts + component, *rows = all.rows.starts + component;
    if ((rows[1] - rows[0]) * LARGE_SHARE < n || queries[1] - queries[0] < LEAST_LARGE_QUERIES)
      continue;
    ACCEL_TRY(sweep_ranges(&all, swept, queries[0], 0, n));
    ACCEL_TRY(sweep_ranges(&all, queries[0], queries[1], 0, rows[0]));
    ACCEL_TRY(sweep_ranges(&all, queries[0], queries[1], rows[1], n));
    swept = queries[1];
  }
  return sweep_ranges(&all, swept, args->m, 0, n);
}
