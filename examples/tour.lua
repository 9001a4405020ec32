-- A short tour. Run it with `scripts/run -v examples/tour.lua`, and add `--device cuda` or
-- `--device opencl` to move the same work to a GPU.
local accel = require("accel").install()
local learn = accel.learn

local X, truth = learn.datasets.make_blobs {
  n_samples = 50000,
  n_features = 4,
  centers = 5,
  random_state = 7,
  dtype = "f32",
}
print("50,000 points round 5 centres:")
print(X)

local model = learn.KMeans { n_clusters = 5, random_state = 0 }:fit(X)
print(("\nKMeans found these centres in %d rounds:"):format(model.n_iter_))
print(model.cluster_centers_)

local queries = X:slice { 1, 3 }
print("\nThe clusters of the first three points:")
print(model:predict(queries))

local distances, indices = learn.NearestNeighbors { n_neighbors = 4 }:fit(X):kneighbors(queries)
print("\nTheir nearest neighbours, each itself first, and how far away those are:")
print(indices)
print(distances)

local neighbour = indices[1][2]
print(
  ("\nPoint 1 came from blob %d, and its neighbour %d from blob %d."):format(
    truth[1],
    neighbour,
    truth[neighbour]
  )
)
