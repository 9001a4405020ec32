return {
  TSNE = {
    { perplexity = 3, max_iter = 3, random_state = 0 }, -- the descent magnifies rounding
    -- Enough rows for the tree and for several chunks, without a long search for neighbours.
    prepare = function(X) return #X > 2100 and X:slice { 1, 2100 } or X end,
  },
}
