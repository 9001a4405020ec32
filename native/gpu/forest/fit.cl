// Every kernel of a fit, as one program. Those here prepare its data.
#include "gpu/forest/finish.clh"
#include "gpu/forest/part.clh"

KERNEL void forest_rank(ARRAY(i32, ranks), ARRAY(const real, sorted), ARRAY(const i64, sources),
                        ARRAY(const i64, rises), i64 n, i64 d, i64 columns, i64 first) {
  SEEK(ranks), SEEK(sorted), SEEK(sources), SEEK(rises);
  FOR_EACH(at, columns * n) {
    i64 column = at / n;
    ranks[(sources[at] - 1) * d + first - 1 + column] =
        rank_at(sorted + column * n, rises + column * (n - 1), at % n);
  }
}

KERNEL void forest_draw(ARRAY(i32, counts), ARRAY(const i64, keys), ARRAY(const i64, ends),
                        i64 trees, i64 n, i64 draws) {
  SEEK(counts), SEEK(keys), SEEK(ends);
  FOR_EACH(at, trees * draws) {
    i64 tree = at / draws;
    atomic_add(counts + tree * n + drawn_row(keys[tree], at % draws, ends, n), 1);
  }
}
