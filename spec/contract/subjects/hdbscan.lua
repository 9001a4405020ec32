return {
  HDBSCAN = { { min_cluster_size = 4, store_centers = "both" } },
}
