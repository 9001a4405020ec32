#define FOR_MINKOWSKI false
#include "gpu/neighbors/sweep.clh"

KERNEL void neighbors_merge_splits(ARRAY(real, distances), ARRAY(i64, indices),
                                   ARRAY(real, spare_distances), ARRAY(i64, spare_indices),
                                   search_plan plan, i64 splits) {
  SEEK(distances), SEEK(indices), SEEK(spare_distances), SEEK(spare_indices);
  search_results results = {distances, spare_distances, indices, spare_indices, 0, 0};
  FOR_EACH(query, plan.m) {
    neighbor_heap heap = heap_of_split(results, plan, 0, query);
    for (i64 split = 1; split < splits; split++) {
      neighbor_heap other = heap_of_split(results, plan, split, query);
      for (i64 i = 0; i < other.size; i++) heap_offer(heap, other.distances[i], other.indices[i]);
    }
    heap_finish(heap);
  }
}

// The sweep filled each list in whatever order its groups ran.
KERNEL void neighbors_sort_lists(ARRAY(real, distances), ARRAY(i64, indices),
                                 ARRAY(const i32, counts), ARRAY(const i64, ends), i64 m,
                                 i64 total) {
  SEEK(distances), SEEK(indices), SEEK(counts), SEEK(ends);
  FOR_EACH(query, m) {
    neighbor_heap list = heap_of_query(distances, indices, ends, total, query);
    i64 filled = smaller(counts[query], list.size);
    heap_clear(heap_at(list.distances, list.indices, filled, list.size - filled));
    heap_build(list);
    heap_finish(list);
  }
}
