return {
  HDBSCAN = {
    { min_cluster_size = 4, store_centers = "both" },
    -- Wide rows are compared in pairs, and this many already give every thread several chunks.
    prepare = function(X) return #X > 1500 and X:slice { 1, 1500 } or X end,
  },
}
