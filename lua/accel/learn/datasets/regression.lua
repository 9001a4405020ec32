--- Samples with numbers to predict.
local draws = require "accel.learn.datasets.draws"
local is = require "accel.util.constraints"
local native = require "accel.native"
local view = require "accel.array.view"

---@type table<string, accel.Dataset>
local datasets = {}

--- Random orthonormal columns. Their signs are fixed, since each solver chooses its own.
---@param on accel.Workspace
---@param draw accel.Draws
---@param rows integer
---@param columns integer
---@return accel.Array
local function orthonormal(on, draw, rows, columns)
  local q, r = native.ops.qr(draw:normal { 1, rows, columns }, columns, columns)
  local pivots = on:keep(view.diagonal(on:slice(on:keep(r), 1), 0))
  return on:multiply(on:slice(on:keep(q), 1), on:sign(pivots))
end

--- Its singular values are a bell of width `effective_rank`, mixed with a long tail.
---@param on accel.Workspace
---@param draw accel.Draws
---@param wanted table
---@return accel.Array
local function low_rank(on, draw, wanted)
  local rank, tail = math.min(wanted.n_samples, wanted.n_features), wanted.tail_strength
  local places = on:divide(on:ready(on:count_up(rank, 0)), wanted.effective_rank)
  local values = on:add(
    on:multiply(on:exp(on:multiply(on:square(places), -1)), 1 - tail),
    on:multiply(on:exp(on:multiply(places, -0.1)), tail)
  )
  local left = on:multiply(orthonormal(on, draw, wanted.n_samples, rank), values)
  return on:matmul(left, on:t(orthonormal(on, draw, wanted.n_features, rank)))
end

datasets.make_regression = {
  options = {
    n_features = { draws.count(1), default = 100 },
    n_informative = { draws.count(0), default = 10 },
    n_targets = { draws.count(1), default = 1 },
    bias = { is.number(), default = 0 },
    effective_rank = { draws.count(1) },
    tail_strength = { draws.share, default = 0.5 },
    noise = draws.noise,
    shuffle = draws.shuffle,
    coef = { is.boolean, default = false },
  },
  run = function(on, draw, wanted)
    local width, targets = wanted.n_features, wanted.n_targets
    local X = wanted.effective_rank and low_rank(on, draw, wanted)
      or draw:normal { wanted.n_samples, width }
    -- The rows are in no order as drawn, so shuffling only has to hide which columns count.
    local columns = wanted.shuffle and draw:permutation(width) or on:count_up(width)
    local counts = on:column(on:le(columns, wanted.n_informative))
    local coef = on:where(counts, draw:uniform({ width, targets }, 0, 100), 0)
    local y = draw:noisy(on:add(on:matmul(X, coef), wanted.bias), wanted.noise)
    if targets == 1 then
      y, coef = on:slice(y, {}, 1), on:slice(coef, {}, 1)
    end
    if wanted.coef then return X, y, coef end
    return X, y
  end,
}

datasets.make_friedman1 = {
  options = { n_features = { draws.count(5), default = 10 }, noise = draws.noise },
  run = function(on, draw, wanted)
    local X, x = draw:uniform({ wanted.n_samples, wanted.n_features }, 0, 1), {}
    for j = 1, 5 do
      x[j] = on:slice(X, {}, j)
    end
    local wave = on:multiply(on:sin(on:multiply(on:multiply(x[1], x[2]), math.pi)), 10)
    local bowl = on:multiply(on:square(on:subtract(x[3], 0.5)), 20)
    local slope = on:add(on:multiply(x[4], 10), on:multiply(x[5], 5))
    return X, draw:noisy(on:add(on:add(wave, bowl), slope), wanted.noise)
  end,
}

return datasets
