--- Distributions whose maths is native: how they call it, on numbers and on arrays.
local array = require "accel.array"
local axes = require "accel.array.axes"
local class = require "accel.dist.univariate.class"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local native = require "accel.native"
local operands = require "accel.array.operands"
local options = require "accel.util.options"
local reduce = require "accel.array.reduce"
local scope = require "accel.array.scope"
local short_cuts = require "accel.dist.univariate.short_cuts"
local view = require "accel.array.view"

local ops, answer, questions = native.ops, native.law_answer, native.law_questions

local laws = {}

---@class accel.Law: accel.Distribution
---@field operands accel.Values[] up to four, as native/math/univariate takes them
---@field batch accel.Array[] those of them that are arrays
---@field batch_shape integer[]? to which they broadcast
---@field batch_type accel.Dtype? of the results, where no data settles it
---@field table accel.Array? Categorical's
---@field law userdata? where all are numbers

local NO_ARRAYS = {}

--- A new distribution, on which the caller may keep more.
---@param metatable accel.DistributionClass
---@param values accel.Values[] which have been checked
---@param table accel.Array?
---@return accel.Law
function laws.new(metatable, values, table)
  local batch, shape, dtype
  for i = 1, #values do
    local value = values[i]
    if type(value) ~= "number" then
      batch, shape = batch or {}, axes.broadcast(shape or {}, value.shape)
      batch[#batch + 1], dtype = value, dtype ~= "f64" and value.dtype or "f64"
    end
  end
  local d = {
    operands = values,
    batch = batch or NO_ARRAYS,
    batch_shape = shape,
    batch_type = dtype,
    table = table,
  }
  if batch then
    operands.home(batch) -- which refuses two cards
  else
    local on_host <close> = table and array.ready(table, "f64", "cpu")
    d.law = native.law(metatable.code, values[1], values[2], values[3], values[4], on_host)
  end
  return setmetatable(d, metatable)
end

--- The arguments that say which distribution, with arrays on `device`.
---@param d accel.Law
---@param device string
---@param held accel.Scope
---@return any[]
local function arguments_on(d, device, held)
  local list, widest = { getmetatable(d).name }, array.widest_real(device)
  for i, value in ipairs(d.operands) do
    local is_here = type(value) == "number" or value.device == device
    list[i + 1] = is_here and value
      or held:keep(
        array.ready(value --[[@as accel.Array]], value.dtype == "f64" and widest or nil, device)
      )
  end
  list[6] = d.table and held:keep(array.ready(d.table, widest, device))
  return list
end

---@param d accel.Law
---@param target accel.Array
---@param what string
---@param x accel.Values?
---@param seed integer?
---@param stream integer?
---@return accel.Array target
local function fill(d, target, what, x, seed, stream)
  if d.law and not d.table then -- only numbers, so nothing is moved
    local first, second, third, fourth = table.unpack(d.operands, 1, 4)
    local name = getmetatable(d).name
    ops.univariate(target, what, x, name, first, second, third, fourth, nil, seed or 0, stream or 0)
    return target
  end
  local held <close> = scope.new()
  local which = arguments_on(d, target.device, held)
  which[7], which[8] = seed or 0, stream or 0
  ops.univariate(target, what, x, table.unpack(which, 1, 8))
  return target
end

--- A new array of answers.
---@param d accel.Law
---@param what string
---@param x accel.Values?
---@param shape integer[]
---@param dtype accel.Dtype
---@param device string
---@return accel.Array
local function answers(d, what, x, shape, dtype, device)
  local target <close> = native.empty(shape, dtype, device)
  return view.alias(fill(d, target, what, x))
end

local shared = {}

---@param d accel.Law
---@return accel.Array[]
function shared.arrays(d) return d.batch end

---@param d accel.Law
---@param what string
---@param x any
---@return accel.Values
function shared.evaluate(d, what, x)
  if type(x) ~= "number" then
    local shape = d.batch_shape and axes.broadcast(x.shape, d.batch_shape) or x.shape
    return answers(d, what, x, shape, array.real_type(x.dtype), x.device)
  end
  if d.law then return answer(d.law, questions[what], x) end
  return answers(d, what, x, d.batch_shape, d.batch_type, operands.home(d.batch))
end

---@param d accel.Law
---@param what string
---@param device string?
---@return accel.Values
function shared.statistic(d, what, device)
  if d.law then return answer(d.law, questions[what]) end
  return answers(d, what, nil, d.batch_shape, d.batch_type, device or operands.home(d.batch))
end

---@param d accel.Law
---@param x accel.Array
---@return number
function shared.total(d, x)
  local held <close> = scope.new()
  local spread = held:keep(view.broadcast(x, axes.broadcast(x.shape, d.batch_shape or {})))
  return ops.univariate_total(spread, table.unpack(arguments_on(d, x.device, held), 1, 6))
end

--- Whether a count might pass 2^63, for which it needs a huge mean or spread.
---@param d accel.Law
---@return boolean
local function may_overflow(d)
  if not d.law then return getmetatable(d).is_unbounded end
  local mean, var = answer(d.law, questions.mean), answer(d.law, questions.var)
  return math.abs(mean) + 1e6 * math.sqrt(var) > 2 ^ 62
end

---@param d accel.Law
---@param target accel.Array
---@param rng accel.Generator
function shared.draw(d, target, rng)
  fill(d, target, "rand", nil, generator.next_stream(rng))
  if target.dtype ~= "i64" or target.size == 0 then return end
  if not (getmetatable(d).is_unbounded and may_overflow(d)) then return end
  local highest, lowest = reduce.whole("max", target), reduce.whole("min", target)
  if highest == math.maxinteger or lowest == math.mininteger then
    failure.raise(short_cuts.HUGE_COUNT)
  end
end

---@param d accel.Law
---@param rng accel.Generator
---@return number
function shared.draw_one(d, rng)
  local x = native.law_draw(d.law --[[@as userdata]], generator.next_stream(rng))
  if not class.is_discrete(d) then return x end
  if not math.tointeger(x) then failure.raise(short_cuts.HUGE_COUNT) end
  return math.floor(x)
end

local unbounded = { Geometric = true, NegativeBinomial = true, Poisson = true, Skellam = true }

--- The class of a native family.
---@param name string
---@param is_discrete boolean
---@param params fun(d: any): any[]
---@param methods table<string, function>
---@return accel.DistributionClass
function laws.define(name, is_discrete, params, methods)
  local code = native.law_families[name]
  local metatable = class.define(options.merge(shared, {
    name = name,
    params = params,
    methods = methods,
    is_discrete = function() return is_discrete end,
    cost = code < native.law_families.Gamma and 100 or 1000,
  }))
  metatable.code, metatable.is_unbounded = code, unbounded[name] == true
  short_cuts.add(metatable, is_discrete)
  return metatable
end

return laws
