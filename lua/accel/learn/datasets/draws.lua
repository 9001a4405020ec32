--- What the generators share: their common options, placement, and random arrays. Whatever decides
--- a label or an order is drawn as an integer, so that no device's rounding can change it.
local array = require "accel.array"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local placement = require "accel.install.placement"
local sampling = require "accel.random.sampling"
local workspace = require "accel.learn.workspace"

local ops = native.ops

local draws = {}

--- `run` returns arrays of the workspace, the samples first.
---@class accel.Dataset
---@field options accel.Schema
---@field width integer? of X, unless it is the option n_features
---@field run fun(on: accel.Workspace, draw: accel.Draws, wanted: table): ...

--- A count that sums and products of a few cannot overflow.
---@param least integer
---@return accel.Constraint
function draws.count(least) return is.integer(least, 1 << 30) end

draws.share = is.such_that(
  "a number from 0 to 1",
  function(value) return type(value) == "number" and value >= 0 and value <= 1 end
)
draws.noise = { is.number { at_least = 0 }, default = 0 }
draws.shuffle = { is.boolean, default = true }

---@class accel.Draws
---@field package on accel.Workspace
---@field package rng accel.Generator
local Draws = {}

local metatable = { __index = Draws }

---@param op function
---@param shape integer[]
---@param dtype accel.Dtype
---@param first number
---@param second number
---@return accel.Array
function Draws:fill(op, shape, dtype, first, second)
  local target = self.on:keep(native.empty(shape, dtype, self.on.device))
  return generator.fill(self.rng, op, target, first, second)
end

---@param shape integer[]
---@param low number
---@param high number
---@return accel.Array
function Draws:uniform(shape, low, high)
  return self:fill(ops.random_uniform, shape, self.on.dtype, low, high)
end

---@param shape integer[]
---@param scale number?
---@return accel.Array
function Draws:normal(shape, scale)
  return self:fill(ops.random_normal, shape, self.on.dtype, 0, scale or 1)
end

--- Both ends are included.
---@param shape integer[]
---@param low integer
---@param high integer
---@return accel.Array
function Draws:integers(shape, low, high)
  return self:fill(ops.random_integers, shape, "i64", low, high)
end

--- `count` different numbers from 1 to n, or all of them, in a random order.
---@param n integer
---@param count integer?
---@return accel.Array
function Draws:permutation(n, count)
  return self.on:keep(sampling.even(self.rng, n, count or n, false, self.on.device))
end

--- `a` with normal noise. It takes its turn of the generator even at scale 0, so that the amount of
--- noise changes no later draw.
---@param a accel.Array
---@param scale number
---@return accel.Array
function Draws:noisy(a, scale)
  if scale > 0 then return self.on:add(a, self:normal(a.shape, scale)) end
  generator.next_stream(self.rng)
  return a
end

local common = {
  n_samples = { draws.count(1), default = 100 },
  random_state = { generator.random_state },
  dtype = { is.real_dtype, default = "f64" },
  device = { is.device, default = "cpu" },
}

--- The internal function that a definition describes.
---@param name string
---@param definition accel.Dataset
---@return fun(given: table?): ...
function draws.form(name, definition)
  local schema = options.merge(common, definition.options)
  return function(given)
    local wanted = options.read(schema, given)
    local seed, rows = generator.seed_of(wanted.random_state), wanted.n_samples
    if type(rows) == "table" then rows = (rows[1] or 0) + (rows[2] or 0) end
    return placement.run({
      name = name,
      shape = { rows, definition.width or wanted.n_features },
      dtype = wanted.dtype,
      work = 0,
      device = wanted.device,
      home = wanted.device,
    }, function(device)
      local on <close> = workspace.new(device, wanted.dtype)
      local draw = setmetatable({ on = on, rng = generator.new(seed) }, metatable)
      local results = { definition.run(on, draw, wanted) }
      for i, result in ipairs(results) do
        results[i] = array.ready(result)
        if array.is_real(result.dtype) and ops.value_range(results[i]) > 0 then
          failure.raise("the options give values too large for %s", wanted.dtype)
        end
      end
      return table.unpack(results)
    end)
  end
end

return draws
