-- Few steps, since the descent magnifies rounding.
return { TSNE = { { perplexity = 3, max_iter = 3, random_state = 0 } } }
