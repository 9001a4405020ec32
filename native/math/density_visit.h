// What each of DBSCAN's passes does with the rows within eps of one row, however they are found.
//
// An item's mark sums up the core rows under it, as they were when the round began: 0 if there are
// none, their label if they all have the same, and otherwise MIXED.
#pragma once

#include "math/density_plan.h"
#include "math/density_sets.h"

enum { MIXED = -1 };

typedef struct {
  density_plan plan;
  GLOBAL const real *data, *weights;
  GLOBAL i32 *labels, *marks;
  real surely, never;
  accum limit, scale, p, least, enough;
} density_job;

typedef struct {
  i64 row;
  accum weight;
  i32 mark;  // the row's own
  i32 label; // its root when last looked at, or the best cluster for a border row so far
  bool is_done;
} row_visit;

// Whole exponents multiply, so that a distance of exactly eps between integers comes out so.
FUNCTION accum exact_power(accum base, accum p) {
  if (p > 64 || p != floor(p)) return pow(base, p);
  accum power = 1;
  for (int bits = (int)p; bits > 0; bits >>= 1) {
    if (bits & 1) power *= base;
    base *= base;
  }
  return power;
}

// The test that defines a neighbour, in the same steps on every device. Elements lie `step` apart.
FUNCTION bool is_within(const density_job *job, GLOBAL const real *a, GLOBAL const real *b,
                        i64 step) {
  i64 metric = job->plan.metric;
  accum total = 0;
  for (i64 f = 0; f < job->plan.tree.d; f++) {
    accum size = fabs((accum)a[f * step] - (accum)b[f * step]);
    // Stored, so that no compiler fuses the product with the sum and rounds it differently.
    volatile accum term = metric == METRIC_MINKOWSKI ? exact_power(size / job->scale, job->p)
                          : metric <= METRIC_HALF_SQEUCLIDEAN ? size * size
                                                              : size;
    total = metric == METRIC_CHEBYSHEV ? fmax(total, size) : total + term;
  }
  if (metric != METRIC_MINKOWSKI) return total <= job->limit;
  return total <= exact_power(job->limit / job->scale, job->p);
}

FUNCTION GLOBAL i32 *marks_at(const density_job *job, i64 level) {
  return job->marks + panels_below(&job->plan.tree, level) * FAN;
}

// The level below must be marked already. Spare lanes are marked too, with 0.
FUNCTION void mark_item(const density_job *job, i64 level, i64 item) {
  i32 mark = 0;
  bool exists = item < items_at(job->plan.marked, level);
  if (exists && level == 0) {
    mark = read_parent(job->labels + item);
    mark = mark <= 0 ? 0 : job->plan.goal == FIND_JOINS ? root_of(job->labels, mark) : mark;
  }
  for (int lane = 0; exists && level > 0 && lane < FAN; lane++) {
    i32 below = marks_at(job, level - 1)[item * FAN + lane];
    mark = below == 0 || below == mark ? mark : mark == 0 ? below : MIXED;
  }
  marks_at(job, level)[item] = mark;
}

FUNCTION bool takes_part(const density_job *job, int goal, i64 row) {
  return goal == FIND_CORES || (job->marks[row] != 0) == (goal == FIND_JOINS);
}

FUNCTION row_visit begin_visit(const density_job *job, int goal, i64 row) {
  i32 mark = goal == FIND_CORES ? 0 : job->marks[row];
  row_visit visit = {row, 0, mark, mark, !takes_part(job, goal, row)};
  return visit;
}

// Whether rows with this mark could change anything.
FUNCTION bool is_wanted(const density_job *job, int goal, row_visit *visit, i32 mark) {
  if (goal == FIND_CORES || mark == MIXED) return true;
  if (mark == 0 || mark == visit->mark || mark == visit->label) return false;
  if (goal == FIND_BORDERS) return visit->label == 0 || mark < visit->label;
  i32 root = root_of(job->labels, mark);
  if (root != visit->label) visit->label = root_of(job->labels, visit->label);
  return root != visit->label;
}

FUNCTION bool wants_row(const density_job *job, int goal, row_visit *visit, i64 other) {
  return goal == FIND_CORES || is_wanted(job, goal, visit, job->marks[other]);
}

FUNCTION void add_weight(const density_job *job, row_visit *visit, accum weight) {
  visit->weight += weight;
  visit->is_done = visit->weight >= job->enough;
}

// For a row that is wanted, and within eps.
FUNCTION void meet_row(const density_job *job, int goal, row_visit *visit, i64 other) {
  if (goal == FIND_CORES) {
    add_weight(job, visit, job->weights ? job->weights[other] : 1);
  } else if (goal == FIND_JOINS) {
    visit->label = unite(job->labels, visit->label, job->marks[other]);
    visit->is_done = job->plan.round == ROUND_NEARBY;
  } else {
    visit->label = job->marks[other];
    visit->is_done = visit->label == 1;
  }
}

FUNCTION void end_visit(const density_job *job, int goal, const row_visit *visit) {
  if (goal == FIND_CORES)
    job->labels[visit->row] = visit->weight >= job->least ? (i32)visit->row + 1 : 0;
  if (goal == FIND_BORDERS && visit->mark == 0) job->labels[visit->row] = -visit->label;
}
