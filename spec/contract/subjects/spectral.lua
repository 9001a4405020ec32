-- The largest sets of points are cut short, since the work grows with their square.
local function at_most(rows)
  return function(X) return #X > rows and X:slice { 1, rows } or X end
end

return {
  SpectralClustering = {
    { n_clusters = 3, gamma = 0.01, n_init = 1, random_state = 0 },
    prepare = at_most(300),
  },
  SpectralEmbedding = {
    { n_neighbors = 5, random_state = 0 },
    prepare = function(X) return at_most(600)(X) % 4 end, -- folded together, so that they connect
  },
  -- A long step, or many, would magnify the rounding by which devices differ.
  UMAP = {
    { n_neighbors = 4, n_epochs = 3, learning_rate = 0.001, init = "pca", random_state = 0 },
    prepare = at_most(600),
  },
}
