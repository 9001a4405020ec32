--- choice and permutation: drawing from the rows of an array, the items of a list, or 1..n.
local array = require "accel.array"
local constructors = require "accel.array.constructors"
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local frame = require "accel.frame"
local is = require "accel.util.constraints"
local native = require "accel.native"
local operands = require "accel.array.operands"
local options = require "accel.util.options"
local sampling = require "accel.random.sampling"
local selection = require "accel.array.select"
local text = require "accel.util.text"
local view = require "accel.array.view"

local picks = {}

---@class accel.Population
---@field size integer
---@field device string
---@field pick fun(indices: accel.Array): any

---@param a any
---@param device string?
---@return accel.Population
local function read_population(a, device)
  if type(a) == "number" then
    return {
      size = options.check("a", is.integer(0), a),
      device = device or "cpu",
      pick = view.alias,
    }
  elseif frame.is(a) then
    failure.raise "a is a frame; draw from #frame, and give the indices to frame:take"
  elseif type(a) == "table" and type(a[1]) == "string" then
    local function pick(indices)
      if indices.ndim > 1 then failure.raise "shape must be one length, since a holds text" end
      local items = array.totable(indices)
      for i, index in ipairs(items) do
        items[i] = a[index]
      end
      return items
    end
    return { size = #a, device = device or "cpu", pick = pick }
  end
  local rows = is.plain_table(a) and operands.from_table(a, "a") or array.from(a, "a")
  local function pick(indices)
    local beside <close> = array.to(indices, rows.device)
    return selection.take(rows, beside, 1)
  end
  return { size = #rows, device = device or rows.device, pick = pick }
end

---@param p any
---@param population accel.Population
---@return accel.Array
local function read_weights(p, population)
  local given <close> = array.from(p, "p")
  if given.ndim ~= 1 or #given ~= population.size or dtypes.part[given.dtype] then
    failure.raise(
      "p must be a real vector of %d, got %s %s",
      population.size,
      text.shape(given.shape),
      given.dtype
    )
  end
  return array.ready(given, array.widest_real(population.device), population.device)
end

local placed = { device = { is.device } }
local choice_options =
  options.merge(placed, { replace = { is.boolean, default = true }, p = { is.array_like } })

--- Without a shape, gives one item.
---@param rng accel.Generator
---@param a integer|accel.ArrayLike|string[]
---@param shape integer|integer[]|nil
---@param given { replace: boolean?, p: accel.ArrayLike?, device: string? }?
---@return any
function picks.choice(rng, a, shape, given)
  local wanted = options.read(choice_options, given)
  local population = read_population(a, wanted.device)
  local lengths = constructors.read_shape(shape == nil and 1 or shape)
  local spread <close> = view.broadcast(native.empty({ 1 }, "i64", "cpu"), lengths) -- checks the size
  local count = spread.size
  if count > population.size and (population.size == 0 or not wanted.replace) then
    failure.raise(
      "cannot draw %d from %d%s",
      count,
      population.size,
      wanted.replace and "" or " without replacement"
    )
  end
  local p <close> = wanted.p and read_weights(wanted.p, population)
  local indices <close> = p and sampling.weighted(rng, p, count, wanted.replace)
    or sampling.even(rng, population.size, count, wanted.replace, population.device)
  local shaped <close> = view.reshape(indices, lengths)
  local picked = population.pick(shaped)
  if shape == nil then return picked[1] end
  return picked
end

---@param rng accel.Generator
---@param a integer|accel.ArrayLike|string[]
---@param given { device: string? }?
---@return accel.Array|string[]
function picks.permutation(rng, a, given)
  local population = read_population(a, options.read(placed, given).device)
  local indices <close> =
    sampling.even(rng, population.size, population.size, false, population.device)
  return population.pick(indices)
end

return picks
