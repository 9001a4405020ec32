return {
  SpectralClustering = require "accel.learn.spectral.clustering",
  SpectralEmbedding = require "accel.learn.spectral.embedding",
}
