// Sizes that the k-means kernels and their launch code agree on.
#pragma once

#define CLUSTERS_PER_GROUP 16 // whose totals fit in local memory, one set per thread
#define SEEDS_PER_GROUP 8     // whose distances fit in a thread's registers

// kmeans_update's report: these two, then each group's share of the shift.
enum { REPORT_EMPTY, REPORT_CHANGED, REPORT_SHIFTS };
