// All the trees of a batch grow together, a level at a time. Only the sizes of the next level are
// read back.
#include "core/transfer.h"
#include "gpu/forest/fit.h"
#include "gpu/forest/shape.h"

// `rows` and `counts` alternate from level to level, and `large_choices` from look to look.
typedef struct {
  accel_gpu *gpu;
  const accel_forest_grow_args *args;
  forest_rules rules;
  i64 room, depth;
  accel_array rows[2], counts[2], large_choices[2];
  accel_array enlisted, surveyed, small_choices, owners, weights;
} growth;

static void release_growth(growth *state) {
  for (int i = 0; i < 2; i++) {
    accel_array_release(&state->rows[i]);
    accel_array_release(&state->counts[i]);
    accel_array_release(&state->large_choices[i]);
  }
  accel_array_release(&state->enlisted);
  accel_array_release(&state->surveyed);
  accel_array_release(&state->small_choices);
  accel_array_release(&state->owners);
  accel_array_release(&state->weights);
}

static accel_status allocate(growth *state) {
  accel_device *device = &state->gpu->device;
  i64 trees = state->args->trees, n = state->args->n, large = trees * (n / (SMALL_NODE + 1) + 1);
  state->room = trees * (n / accel_max(state->rules.min_split, 2) + 1);
  for (int i = 0; i < 2; i++) {
    ACCEL_TRY(accel_vector_new(device, ACCEL_I32, trees * n, &state->rows[i]));
    ACCEL_TRY(accel_vector_new(device, ACCEL_I32, LEVEL_COUNTS, &state->counts[i]));
    ACCEL_TRY(accel_vector_new(device, ACCEL_I32,
                               large * (i ? 1 : state->rules.max_features) * CHOICE_WORDS,
                               &state->large_choices[i]));
  }
  ACCEL_TRY(accel_vector_new(device, ACCEL_I64, state->room * NODE_WORDS, &state->enlisted));
  ACCEL_TRY(accel_vector_new(device, ACCEL_I64, state->room * NODE_WORDS, &state->surveyed));
  ACCEL_TRY(accel_vector_new(device, ACCEL_I32, trees * n * CHOICE_WORDS, &state->small_choices));
  ACCEL_TRY(accel_vector_new(device, ACCEL_I32, trees * n, &state->owners));
  return accel_vector_new(device, ACCEL_I64, trees * n, &state->weights);
}

#define LAUNCH(name, grid, ...)                                                                    \
  GPU_LAUNCH(state->gpu, fit_kernel(name, state->args->y->dtype), grid, __VA_ARGS__)
#define NOW(pair) ARRAY_ARG(&state->pair[state->depth % 2])
#define NEXT(pair) ARRAY_ARG(&state->pair[1 - state->depth % 2])
#define DATA_ARGS                                                                                  \
  ARRAY_ARG(state->args->ranks), ARRAY_ARG(state->args->y), ARRAY_ARG(state->args->masses),        \
      NOW(rows)
#define PART_ARGS(choices)                                                                         \
  ARRAY_ARG(state->args->ranks), NOW(rows), ARRAY_ARG(&state->surveyed), NOW(counts),              \
      ARRAY_ARG(choices), NEXT(rows), ARRAY_ARG(state->args->order),                               \
      ARRAY_ARG(state->args->slots), ARRAY_ARG(state->args->gains), ARRAY_ARG(&state->enlisted),   \
      NEXT(counts), INTEGER_ARG(state->room), STRUCT_ARG(state->rules),                            \
      ACCUM_ARG(state->args->min_gain), INTEGER_ARG(state->depth)

static accel_status plant(growth *state) {
  const accel_forest_grow_args *args = state->args;
  ACCEL_TRY(gpu_zero(state->gpu, args->order));
  ACCEL_TRY(gpu_zero(state->gpu, args->slots));
  ACCEL_TRY(gpu_zero(state->gpu, args->gains));
  ACCEL_TRY(gpu_zero(state->gpu, &state->counts[0]));
  return LAUNCH("forest_plant", grid_of(args->trees, 1, 1), ARRAY_ARG(args->masses),
                ARRAY_ARG(args->keys), NOW(rows), ARRAY_ARG(args->order), ARRAY_ARG(args->slots),
                ARRAY_ARG(&state->enlisted), NOW(counts), INTEGER_ARG(state->room),
                STRUCT_ARG(state->rules));
}

// Both surveys come first, since parting writes the next level over `enlisted`.
static accel_status survey(growth *state, i64 large, i64 small) {
  ACCEL_TRY(LAUNCH("forest_survey_large", grid_of(large, 1, 1), DATA_ARGS,
                   ARRAY_ARG(&state->enlisted), ARRAY_ARG(&state->surveyed), NOW(counts),
                   INTEGER_ARG(state->room), STRUCT_ARG(state->rules)));
  return LAUNCH("forest_survey_small", grid_over(small), DATA_ARGS, ARRAY_ARG(&state->enlisted),
                ARRAY_ARG(&state->surveyed), NOW(counts), ARRAY_ARG(&state->owners),
                ARRAY_ARG(&state->weights), STRUCT_ARG(state->rules));
}

static accel_status split_large(growth *state, i64 nodes) {
  i64 given = 0;
  int pass = 0;
  for (; pass == 0 || (pass <= CLOSER_LOOKS && may_look_closer(state->args->n, pass - 1)); pass++) {
    i64 each = pass == 0 ? state->rules.max_features : 1;
    ACCEL_TRY(LAUNCH("forest_search_large", grid_of(nodes * each, 1, 1), DATA_ARGS,
                     ARRAY_ARG(&state->surveyed), NOW(counts),
                     ARRAY_ARG(&state->large_choices[1 - pass % 2]),
                     ARRAY_ARG(&state->large_choices[pass % 2]), INTEGER_ARG(state->room),
                     STRUCT_ARG(state->rules), ACCUM_ARG(state->args->min_weight),
                     INTEGER_ARG(given), INTEGER_ARG(pass - 1)));
    given = each;
  }
  return LAUNCH("forest_part_large", grid_of(nodes, 1, 1),
                PART_ARGS(&state->large_choices[1 - pass % 2]), INTEGER_ARG(given));
}

static accel_status split_small(growth *state, i64 nodes) {
  ACCEL_TRY(LAUNCH("forest_search_small", grid_over(nodes * SMALL_NODE), DATA_ARGS,
                   ARRAY_ARG(&state->surveyed), NOW(counts), ARRAY_ARG(&state->owners),
                   ARRAY_ARG(&state->weights), ARRAY_ARG(&state->small_choices),
                   STRUCT_ARG(state->rules), ACCUM_ARG(state->args->min_weight)));
  return LAUNCH("forest_part_small", grid_over(nodes), PART_ARGS(&state->small_choices));
}

GPU_OP(forest_grow) {
  if (!fits_a_forest(args->n, args->d, args->targets, args->classes) ||
      args->trees > INT32_MAX / args->n)
    return accel_fail(ACCEL_UNSUPPORTED, "too many rows, columns or classes for a forest");
  __attribute__((cleanup(release_growth))) growth state = {gpu, args, FOREST_RULES(args)};
  ACCEL_TRY(allocate(&state));
  ACCEL_TRY(plant(&state));
  i32 counts[LEVEL_COUNTS] = {(i32)args->trees, (i32)args->trees}; // at most, for the roots
  for (; counts[LARGE_NODES] > 0 || counts[SMALL_NODES] > 0; state.depth++) {
    const accel_array *next_counts = &state.counts[1 - state.depth % 2];
    ACCEL_TRY(gpu_zero(gpu, next_counts));
    ACCEL_TRY(survey(&state, counts[LARGE_NODES], counts[SMALL_NODES]));
    ACCEL_TRY(split_large(&state, counts[LARGE_NODES]));
    ACCEL_TRY(split_small(&state, counts[SMALL_NODES]));
    ACCEL_TRY(accel_array_read(next_counts, 0, LEVEL_COUNTS, counts));
  }
  return ACCEL_OK;
}
