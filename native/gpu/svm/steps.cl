// Sequential minimal optimisation, as in cpu/svm/steps.h, with a group for each working set. A
// member belongs to one thread, which alone touches its state in global memory.
#include "math/svm_dual.h"

#define TEAMS 16 // a choice is made within teams of threads, and then among the teams
// NOLINTNEXTLINE(bugprone-macro-parentheses): `k` is declared
#define FOR_OWN(k, size) for (int k = thread_id(); (k) < (size); (k) += GROUP_SIZE)

// The highest value, the first place that has it, and the lowest of some other value.
typedef struct {
  real value, lowest;
  int place;
} choice;

typedef struct {
  choice threads[GROUP_SIZE], teams[TEAMS];
  member pair[2];
  int moved[GROUP_SIZE];
} shared_state;

typedef struct {
  GLOBAL const real *gram;
  GLOBAL real *rise, *fall, *diagonal, *lower, *upper;
  GLOBAL accum *duals;
  int size;
} working_set;

FUNCTION choice better(choice a, real value, real lowest, int place) {
  if (value > a.value || (value == a.value && place < a.place)) a.value = value, a.place = place;
  a.lowest = fmin(a.lowest, lowest);
  return a;
}

FUNCTION choice best_among(LOCAL const choice *choices, int stride) {
  choice best = {choices->value, choices->lowest, choices->place};
  for (int k = stride; k < TEAMS * stride; k += stride)
    best = better(best, choices[k].value, choices[k].lowest, choices[k].place);
  return best;
}

FUNCTION void publish(LOCAL choice *to, choice own) {
  to->value = own.value, to->lowest = own.lowest, to->place = own.place;
}

// Every thread must call it, and each gets the result.
FUNCTION choice group_choice(choice own, LOCAL shared_state *state) {
  publish(state->threads + thread_id(), own);
  group_barrier();
  if (thread_id() < TEAMS)
    publish(state->teams + thread_id(), best_among(state->threads + thread_id(), TEAMS));
  group_barrier();
  return best_among(state->teams, 1);
}

// Applies the last step, and gives this thread's candidate for the next taker.
FUNCTION choice update_slopes(working_set set, int taker, int giver, real amount) {
  choice own = {-INFINITY, INFINITY, 0};
  FOR_OWN(k, set.size) {
    real difference = set.gram[(i64)taker * set.size + k] - set.gram[(i64)giver * set.size + k];
    real rise = set.rise[k] - difference * amount, fall = set.fall[k] - difference * amount;
    set.rise[k] = rise, set.fall[k] = fall;
    own = better(own, rise, fall, k);
  }
  return own;
}

FUNCTION choice best_giver(working_set set, choice taker) {
  GLOBAL const real *row = set.gram + (i64)taker.place * set.size;
  choice own = {-1, 0, 0};
  FOR_OWN(k, set.size) {
    real gap = taker.value - set.fall[k];
    real curvature = row[taker.place] + set.diagonal[k] - 2 * row[k];
    if (gap > 0) own = better(own, gap * gap / fmax(curvature, (real)LEAST_CURVATURE), 0, k);
  }
  return own;
}

FUNCTION void share_member(working_set set, int k, LOCAL member *to) {
  if (k % GROUP_SIZE != thread_id()) return;
  to->dual = set.duals[k], to->lower = set.lower[k], to->upper = set.upper[k];
  to->rise = set.rise[k], to->fall = set.fall[k];
}

FUNCTION member shared_member(LOCAL const member *from) {
  member copy = {from->dual, from->lower, from->upper, from->rise, from->fall};
  return copy;
}

FUNCTION void store_member(working_set set, int k, member moved) {
  if (k % GROUP_SIZE != thread_id()) return;
  set.duals[k] = moved.dual, set.rise[k] = moved.rise, set.fall[k] = moved.fall;
}

// Returns the steps taken. Every thread reaches the same verdicts, from the same shared values.
FUNCTION i64 descend(working_set set, real epsilon, real goal, i64 most_steps,
                     LOCAL shared_state *state) {
  i64 steps = 0;
  choice candidate = update_slopes(set, 0, 0, 0);
  for (bool goes_on = most_steps > 0; goes_on;) {
    choice steepest = group_choice(candidate, state);
    int i = steepest.place, j = group_choice(best_giver(set, steepest), state).place;
    share_member(set, i, state->pair);
    share_member(set, j, state->pair + 1);
    group_barrier();
    member taker = shared_member(state->pair), giver = shared_member(state->pair + 1);
    GLOBAL const real *row = set.gram + (i64)i * set.size;
    real curvature = row[i] + set.gram[(i64)j * set.size + j] - 2 * row[j];
    accum amount = 0;
    if (steepest.value - steepest.lowest > goal)
      amount = take_step(&taker, &giver, curvature, epsilon);
    if (amount != 0) {
      store_member(set, i, taker);
      store_member(set, j, giver);
      candidate = update_slopes(set, i, j, (real)amount);
      steps++;
    }
    goes_on = amount != 0 && steps < most_steps;
  }
  return steps;
}

FUNCTION void load_member(working_set set, int k, accum dual, dual_slopes own, accum pivot,
                          real lower, real upper) {
  set.rise[k] = (real)(own.rise - pivot), set.fall[k] = (real)(own.fall - pivot);
  set.lower[k] = lower, set.upper[k] = upper;
  set.diagonal[k] = set.gram[(i64)k * set.size + k], set.duals[k] = dual;
}

// Lists the rows whose duals have moved, and by how much, in `moved` and `changes`.
KERNEL void svm_steps(ARRAY(accum, duals), ARRAY(const accum, residuals), ARRAY(const real, bounds),
                      ARRAY(const accum, plan), ARRAY(const i64, members), ARRAY(const i64, picks),
                      ARRAY(const real, grams), ARRAY(real, slopes), ARRAY(accum, stepped),
                      ARRAY(i64, moved), ARRAY(accum, changes), ARRAY(i64, counts),
                      ARRAY(i64, steps), i64 length, i64 size, accum epsilon) {
  SEEK(duals), SEEK(residuals), SEEK(bounds), SEEK(plan), SEEK(members), SEEK(picks), SEEK(grams);
  SEEK(slopes), SEEK(stepped), SEEK(moved), SEEK(changes), SEEK(counts), SEEK(steps);
  LOCAL_STORAGE shared_state state;
  i64 problem = group_x(), first = problem * size, before = problem * length - 1;
  GLOBAL real *own = slopes + 5 * first;
  working_set set = {
      grams + first * size, own,      own + size, own + 2 * size, own + 3 * size, own + 4 * size,
      stepped + first,      (int)size};
  plan += problem * PLAN_COLUMNS;
  FOR_OWN(k, size) {
    dual_slopes stuck = {-INFINITY, INFINITY};
    i64 at = before + members[first + k];
    if (picks[first + k] == 0)
      load_member(set, k, 0, stuck, 0, 0, 0);
    else
      load_member(set, k, duals[at], slopes_of(duals[at], residuals[at], bounds + 2 * at, epsilon),
                  plan[PLAN_PIVOT], bounds[2 * at], bounds[2 * at + 1]);
  }
  i64 taken = descend(set, (real)epsilon, (real)plan[PLAN_GOAL], (i64)plan[PLAN_STEPS], &state);
  int count = 0;
  FOR_OWN(k, size) {
    if (picks[first + k] != 0 && set.duals[k] != duals[before + members[first + k]]) count++;
  }
  state.moved[thread_id()] = count;
  group_barrier();
  count = 0;
  for (int earlier = 0; earlier < thread_id(); earlier++) count += state.moved[earlier];
  FOR_OWN(k, size) {
    i64 at = before + members[first + k];
    if (picks[first + k] == 0 || set.duals[k] == duals[at]) continue;
    moved[first + count] = picks[first + k];
    changes[first + count++] = set.duals[k] - duals[at];
    duals[at] = set.duals[k];
  }
  if (thread_id() == GROUP_SIZE - 1) counts[problem] = count, steps[problem] = taken;
}
