--- Points on curves in the plane, and on sheets in space.
local draws = require "accel.learn.datasets.draws"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local options = require "accel.util.options"

---@type table<string, accel.Dataset>
local datasets = {}

---@param on accel.Workspace
---@param ... accel.Array a vector for each coordinate
---@return accel.Array
local function side_by_side(on, ...)
  local columns = { ... }
  for i, vector in ipairs(columns) do
    columns[i] = on:column(vector)
  end
  return on:join(columns, 2)
end

--- Points of the unit circle, `step` radians apart.
---@param on accel.Workspace
---@param count integer
---@param step number
---@return accel.Array
local function arc(on, count, step)
  local angles = on:multiply(on:ready(on:count_up(count, 0)), step)
  return side_by_side(on, on:cos(angles), on:sin(angles))
end

--- Two curves, which are classes 1 and 2.
---@param curve fun(on: accel.Workspace, class: integer, count: integer, wanted: table): accel.Array
---@param schema accel.Schema
---@return accel.Dataset
local function two_curves(curve, schema)
  return {
    width = 2,
    options = options.merge(schema, {
      n_samples = { is.any_of(draws.count(1), is.list_of(draws.count(0))), default = 100 },
      shuffle = draws.shuffle,
      noise = { draws.noise[1] },
    }),
    run = function(on, draw, wanted)
      local total = wanted.n_samples
      local sizes = type(total) == "table" and total or { total // 2, total - total // 2 }
      if #sizes ~= 2 or sizes[1] + sizes[2] == 0 then
        failure.raise "n_samples must be a total, or the sizes of two classes that are not both 0"
      end
      local X = on:join { curve(on, 1, sizes[1], wanted), curve(on, 2, sizes[2], wanted) }
      local y = on:where(on:gt(on:count_up(#X), sizes[1]), 2, 1)
      X = draw:noisy(X, wanted.noise or 0)
      if not wanted.shuffle then return X, y end
      local rows = draw:permutation(#X)
      return on:take(X, rows), on:take(y, rows)
    end,
  }
end

datasets.make_moons = two_curves(function(on, class, count)
  local half_circle = arc(on, count, math.pi / math.max(count - 1, 1))
  return class == 1 and half_circle or on:subtract(on:ready { 1, 0.5 }, half_circle)
end, {})

local ratio = is.such_that(
  "a number >= 0 and < 1",
  function(value) return type(value) == "number" and value >= 0 and value < 1 end
)

datasets.make_circles = two_curves(function(on, class, count, wanted)
  local circle = arc(on, count, 2 * math.pi / math.max(count, 1))
  return class == 1 and circle or on:multiply(circle, wanted.factor)
end, { factor = { ratio, default = 0.8 } })

datasets.make_swiss_roll = {
  width = 3,
  options = { noise = draws.noise, hole = { is.boolean, default = false } },
  run = function(on, draw, wanted)
    local shape = { wanted.n_samples }
    local along, across = draw:uniform(shape, 0, 3), draw:uniform(shape, 0, 3)
    if wanted.hole then
      -- The sheet is three by three squares, numbered from 0, and the middle one is missing.
      local squares = draw:integers(shape, 0, 7)
      squares = on:add(squares, on:gt(squares, 3))
      along = on:add(on:ready(on:floor_divide(squares, 3)), on:divide(along, 3))
      across = on:add(on:ready(on:remainder(squares, 3)), on:divide(across, 3))
    end
    local t, height = on:multiply(on:add(along, 1.5), math.pi), on:multiply(across, 7)
    local X = side_by_side(on, on:multiply(t, on:cos(t)), height, on:multiply(t, on:sin(t)))
    return draw:noisy(X, wanted.noise), t
  end,
}

datasets.make_s_curve = {
  width = 3,
  options = { noise = draws.noise },
  run = function(on, draw, wanted)
    local t = draw:uniform({ wanted.n_samples }, -1.5 * math.pi, 1.5 * math.pi)
    local depth = on:multiply(on:sign(t), on:subtract(on:cos(t), 1))
    local X = side_by_side(on, on:sin(t), draw:uniform(t.shape, 0, 2), depth)
    return draw:noisy(X, wanted.noise), t
  end,
}

return datasets
