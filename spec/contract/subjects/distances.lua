return {
  KMeans = {
    { n_clusters = 4, random_state = 0 },
    { n_clusters = 3, init = "random", n_init = 2, random_state = 1 },
  },
  NearestNeighbors = {
    { n_neighbors = 3, radius = 1.5 },
    { n_neighbors = 2, radius = 0.05, metric = "cosine" },
  },
}
