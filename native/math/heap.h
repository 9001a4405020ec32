// A heap of neighbours with the worst on top: the farthest, and of those the highest index.
#pragma once

#include "math/portable.h"

// Marks a place that no neighbour has taken. It ranks after every real index.
#define NO_NEIGHBOR I64_MAX

typedef struct {
  GLOBAL real *distances;
  GLOBAL i64 *indices;
  i64 size;
} neighbor_heap;

FUNCTION neighbor_heap heap_at(GLOBAL real *distances, GLOBAL i64 *indices, i64 first, i64 size) {
  neighbor_heap heap = {distances + first, indices + first, size};
  return heap;
}

// The part of a list of `total` neighbours that running totals give to a query. Totals that make no
// sense give a shorter part, never one outside the list.
FUNCTION neighbor_heap heap_of_query(GLOBAL real *distances, GLOBAL i64 *indices,
                                     GLOBAL const i64 *ends, i64 total, i64 query) {
  i64 first = query > 0 ? ends[query - 1] : 0, end = ends[query];
  bool inside = first >= 0 && first <= end && end <= total;
  return heap_at(distances, indices, inside ? first : 0, inside ? end - first : 0);
}

FUNCTION bool ranks_before(real distance, i64 index, real other_distance, i64 other_index) {
  return distance < other_distance || (distance == other_distance && index < other_index);
}

FUNCTION void heap_clear(neighbor_heap heap) {
  for (i64 i = 0; i < heap.size; i++) {
    heap.distances[i] = (real)INFINITY;
    heap.indices[i] = NO_NEIGHBOR;
  }
}

// Puts a neighbour at `place`, or as far below it as it belongs.
FUNCTION void heap_sink(neighbor_heap heap, i64 place, real distance, i64 index) {
  for (i64 child = 2 * place + 1; child < heap.size; child = 2 * place + 1) {
    if (child + 1 < heap.size && ranks_before(heap.distances[child], heap.indices[child],
                                              heap.distances[child + 1], heap.indices[child + 1]))
      child++;
    if (!ranks_before(distance, index, heap.distances[child], heap.indices[child])) break;
    heap.distances[place] = heap.distances[child];
    heap.indices[place] = heap.indices[child];
    place = child;
  }
  heap.distances[place] = distance;
  heap.indices[place] = index;
}

FUNCTION void heap_offer(neighbor_heap heap, real distance, i64 index) {
  if (ranks_before(distance, index, heap.distances[0], heap.indices[0]))
    heap_sink(heap, 0, distance, index);
}

// Makes a heap of neighbours in any order.
FUNCTION void heap_build(neighbor_heap heap) {
  for (i64 place = heap.size / 2 - 1; place >= 0; place--)
    heap_sink(heap, place, heap.distances[place], heap.indices[place]);
}

// Turns the heap into a result: nearest first, with indices from 1 and 0 for no neighbour.
FUNCTION void heap_finish(neighbor_heap heap) {
  while (heap.size > 0) {
    real worst_distance = heap.distances[0];
    i64 worst_index = heap.indices[0], last = --heap.size;
    heap_sink(heap, 0, heap.distances[last], heap.indices[last]);
    heap.distances[last] = worst_distance;
    heap.indices[last] = worst_index == NO_NEIGHBOR ? 0 : worst_index + 1;
  }
}
