// Compares a chunk of wide rows with all the others, a tile at a time. Estimates rule pairs out.
// Rows that are done leave the panels, and pairs that are already in one set are passed over.
#pragma once

#include "core/interrupt.h"
#include "cpu/density/boxes.h"
#include "cpu/distance/tile.h"

enum { BLOCK_BYTES = 12 << 10, CHUNK_BYTES = 192 << 10, MOST_BLOCK_ROWS = 128, MOST_PANELS = 16 };

typedef struct {
  panel_column limits[MOST_PANELS];
  const density_job *job;
  i64 d, active, packed_active, block_rows;
  row_visit visits[MOST_PANELS * PANEL_ROWS];
  i32 roots[MOST_PANELS * PANEL_ROWS], panel_roots[MOST_PANELS], common_root; // or MIXED
  int goal;
  i64 others[MOST_BLOCK_ROWS];
  i32 other_roots[MOST_BLOCK_ROWS];
  real lengths[MOST_BLOCK_ROWS];
  panel_column *columns;
  real *origin, *gathered, *packed;
} tile_sweep;

static inline i64 block_rows_for(i64 d) {
  i64 rows = accel_clamp(BLOCK_BYTES / (d * (i64)sizeof(real)), PANEL_ROWS, MOST_BLOCK_ROWS);
  return accel_round_up(rows, TILE_ROWS);
}

static inline i64 panels_for(i64 d) {
  return accel_clamp(CHUNK_BYTES / (d * (i64)sizeof(panel_column)), 4, MOST_PANELS);
}

static inline void gather_row(const tile_sweep *at, i64 place, i64 row) {
  memcpy(at->gathered + place * at->d, at->job->data + row * at->d, (size_t)at->d * sizeof(real));
}

// Ends the visits that are done, and packs the others into as few panels as hold them.
static inline void pack_visits(tile_sweep *at) {
  const density_job *job = at->job;
  bool by_estimates = job->plan.fold == FOLD_SQUARES;
  i64 kept = 0;
  for (i64 i = 0; i < at->packed_active; i++) {
    if (at->visits[i].is_done)
      end_visit(job, at->goal, &at->visits[i]);
    else
      at->visits[kept++] = at->visits[i];
  }
  at->active = at->packed_active = kept;
  real error = estimate_error(at->d), limit = job->never * (1 + error) + estimate_slack(at->d);
  for (i64 first = 0; first < kept; first += PANEL_ROWS) {
    i64 panel = first / PANEL_ROWS, rows = accel_min(PANEL_ROWS, kept - first);
    for (i64 i = 0; i < rows; i++) gather_row(at, i, at->visits[first + i].row);
    panel_column lengths = pack_panel(at->gathered, rows, at->d, by_estimates ? at->origin : NULL,
                                      at->columns + panel * at->d);
    for (i64 i = 0; i < PANEL_ROWS; i++) {
      real own = by_estimates ? limit - column_values(&lengths)[i] * (1 - error) : job->never;
      column_values(&at->limits[panel])[i] = i < rows ? own : -(real)INFINITY;
    }
  }
}

static inline void refresh_roots(tile_sweep *at) {
  for (i64 i = 0; i < at->packed_active; i++) {
    i32 root = at->roots[i] = at->visits[i].label = root_of(at->job->labels, at->visits[i].label);
    i32 *of_panel = &at->panel_roots[i / PANEL_ROWS];
    *of_panel = i % PANEL_ROWS == 0 || *of_panel == root ? root : MIXED;
    at->common_root = i == 0 || at->common_root == root ? root : MIXED;
  }
}

// Lists the next rows that could matter, going down from `*next` and round, and returns how many.
static inline i64 list_others(tile_sweep *at, i64 *next, i64 *left) {
  const density_job *job = at->job;
  i64 count = 0;
  for (; *left > 0 && count < at->block_rows; --*left) {
    i64 row = *next = (*next == 0 ? job->plan.tree.n : *next) - 1;
    if (at->goal != FIND_CORES && job->marks[row] == 0) continue;
    i32 root = at->goal == FIND_JOINS ? root_of(job->labels, job->marks[row]) : 0;
    if (root == at->common_root) continue;
    at->other_roots[count] = root;
    gather_row(at, count, row);
    at->others[count++] = row;
  }
  return count;
}

ALWAYS_INLINE unsigned lanes_in_reach(panel_column bounds, const panel_column *limits) {
  unsigned beyond = 0;
  UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
    beyond |= vbits((vint)(bounds.part[v] > limits->part[v])) << v * LANES;
  }
  return beyond ^ ((1U << PANEL_ROWS) - 1);
}

// From the differences, in vectors, and in the defining steps only if that leaves a doubt.
static inline bool are_neighbors(const density_job *job, const real *a, const real *b) {
  i64 d = job->plan.tree.d, f = 0;
  if (job->plan.fold != FOLD_SQUARES) return is_within(job, a, b, 1);
  vreal squares = {0};
  for (; f + LANES <= d; f += LANES) {
    vreal difference = vload(a + f) - vload(b + f);
    squares += difference * difference;
  }
  real total = 0;
  for (int lane = 0; lane < LANES; lane++) total += squares[lane];
  for (; f < d; f++) total += (a[f] - b[f]) * (a[f] - b[f]);
  return total <= job->surely || (total <= job->never && is_within(job, a, b, 1));
}

static __attribute__((noinline)) void examine(tile_sweep *at, i64 panel, const panel_column *bounds,
                                              i64 place) {
  const density_job *job = at->job;
  i64 other = at->others[place];
  unsigned lanes = lanes_in_reach(*bounds, &at->limits[panel]);
  for (int v = 0; at->goal == FIND_JOINS && v < PANEL_VECTORS; v++) {
    vint roots = vload_marks(at->roots + panel * PANEL_ROWS + v * LANES);
    lanes &= ~(vbits((vint)(roots == at->other_roots[place])) << v * LANES);
  }
  for (; lanes != 0; lanes &= lanes - 1) {
    i64 i = panel * PANEL_ROWS + __builtin_ctz(lanes);
    row_visit *visit = &at->visits[i];
    if (i >= at->packed_active || visit->is_done) continue;
    if (at->goal == FIND_JOINS && other >= visit->row) continue;
    if (!wants_row(job, at->goal, visit, other)) continue;
    if (!are_neighbors(job, job->data + visit->row * at->d, job->data + other * at->d)) continue;
    meet_row(job, at->goal, visit, other);
    if (!visit->is_done) continue;
    column_values(&at->limits[panel])[i % PANEL_ROWS] = -(real)INFINITY;
    at->active--;
  }
}

static inline void sweep_by_estimates(tile_sweep *at, i64 panel, i64 count) {
  i64 d = at->d;
  for (i64 first = 0; first < count; first += TILE_ROWS) {
    i64 rows = accel_min(TILE_ROWS, count - first), joined = 0;
    while (joined < rows && at->other_roots[first + joined] == at->panel_roots[panel]) joined++;
    if (joined == rows) continue;
    tile sums =
        tile_estimates(at->columns + panel * d, at->packed + first * d, at->lengths + first, d);
    if (__builtin_expect(!lanes_in_reach(tile_least(&sums), &at->limits[panel]), true)) continue;
    tile kept = sums; // a copy, so that `sums` itself never leaves the registers
    for (i64 r = 0; r < rows; r++) examine(at, panel, &kept.row[r], first + r);
  }
}

ALWAYS_INLINE void sweep_by_folds(tile_sweep *at, int fold, i64 panel, i64 count) {
  for (i64 place = 0; place < count; place++) {
    if (at->other_roots[place] == at->panel_roots[panel]) continue;
    panel_column totals =
        fold_panel(fold, at->columns + panel * at->d, at->gathered + place * at->d, at->d);
    if (__builtin_expect(!lanes_in_reach(totals, &at->limits[panel]), true)) continue;
    panel_column kept = totals;
    examine(at, panel, &kept, place);
  }
}

static inline void sweep_block(tile_sweep *at, i64 count) {
  i64 fold = at->job->plan.fold;
  if (fold == FOLD_SQUARES)
    pack_rows(at->gathered, count, at->d, at->origin, at->packed, at->lengths);
  for (i64 panel = 0; panel * PANEL_ROWS < at->packed_active; panel++) {
    if (fold == FOLD_SQUARES) sweep_by_estimates(at, panel, count);
    if (fold == FOLD_ABSOLUTE) sweep_by_folds(at, FOLD_ABSOLUTE, panel, count);
    if (fold == FOLD_LARGEST) sweep_by_folds(at, FOLD_LARGEST, panel, count);
  }
}

static void sweep_chunk(const void *data, accel_chunk chunk) {
  const density_job *job = data;
  i64 d = job->plan.tree.d, first = job->plan.first + chunk.begin, rows = chunk.end - chunk.begin;
  tile_sweep at = {.job = job,
                   .goal = (int)job->plan.goal,
                   .d = d,
                   .packed_active = rows,
                   .block_rows = block_rows_for(d),
                   .common_root = MIXED,
                   .columns = chunk.scratch};
  at.origin = (real *)(at.columns + panels_for(d) * d);
  at.gathered = at.origin + d;
  at.packed = at.gathered + at.block_rows * d;
  for (int panel = 0; panel < MOST_PANELS; panel++) at.panel_roots[panel] = MIXED;
  for (i64 i = 0; i < rows; i++) at.visits[i] = begin_visit(job, at.goal, first + i);
  find_origin(job->data + first * d, rows, d, at.origin);
  pack_visits(&at);
  i64 next = first + rows, left = at.goal == FIND_JOINS ? next : job->plan.tree.n;
  while (left > 0 && at.active > 0 && !accel_interrupted()) {
    if (accel_divide_up(at.active, PANEL_ROWS) < accel_divide_up(at.packed_active, PANEL_ROWS))
      pack_visits(&at);
    if (at.goal == FIND_JOINS) refresh_roots(&at);
    sweep_block(&at, list_others(&at, &next, &left));
  }
  for (i64 i = 0; i < at.packed_active; i++) end_visit(job, at.goal, &at.visits[i]);
}

static inline accel_status sweep_tiles(const density_job *job) {
  i64 d = job->plan.tree.d, panels = panels_for(d);
  i64 bytes = (panels * PANEL_ROWS + 2 * block_rows_for(d) + 1) * d * (i64)sizeof(real);
  return accel_parallel_for(job->plan.end - job->plan.first, panels * PANEL_ROWS, bytes,
                            sweep_chunk, job);
}
