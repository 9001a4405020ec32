--- The public elementwise functions.
local array = require "accel.array"
local axes = require "accel.array.axes"
local calls = require "accel.array.api.calls"
local dtypes = require "accel.array.dtypes"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local none = require "accel.util.none"
local operands = require "accel.array.operands"
local options = require "accel.util.options"
local reduce = require "accel.array.reduce"
local scope = require "accel.array.scope"
local view = require "accel.array.view"

local unary, binary = elementwise.unary, elementwise.binary

---@type table<string, accel.ArrayFunction>
local api = {}

--- A function of operands that takes `out`. Given only scalars, it gives one.
---@param definition table its argument names, and any other options
---@param run fun(wanted: table, ...: any): accel.Array
---@return accel.ArrayFunction
local function mapping(definition, run)
  definition.options = options.merge({ out = calls.out }, definition.options or {})
  definition.read, definition.broadcasts = definition.read or operands.read, true
  function definition.run(wanted, a, b, c)
    local result = run(wanted, a, b, c)
    if wanted.out ~= nil or native.is_array(a) or native.is_array(b) or native.is_array(c) then
      return result
    end
    return array.item(result)
  end
  return definition
end

--- Names, each with the function that it stands for if that differs.
---@param names string
---@return fun(): string?, string?
local function each(names)
  local next_pair = names:gmatch "([%w_]+)=?([%w_]*)"
  return function()
    local name, meant = next_pair()
    return name, meant ~= "" and meant or name
  end
end

for name, meant in
  each [[
  negative abs sign square reciprocal sqrt cbrt exp exp2 expm1 log log2 log10 log1p erf erfc
  floor ceil trunc rint sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh
  asin=arcsin acos=arccos atan=arctan asinh=arcsinh acosh=arccosh atanh=arctanh
  conj isnan isinf isfinite invert logical_not]]
do
  api[name] = mapping({ "a" }, function(wanted, a) return unary(meant, a, wanted.out) end)
end

for name, meant in
  each [[
  add subtract multiply divide floor_divide remainder mod=remainder power minimum maximum fmin fmax
  copysign hypot logaddexp arctan2 atan2=arctan2 eq ne lt le gt ge bitwise_and bitwise_or bitwise_xor
  left_shift right_shift logical_and logical_or logical_xor]]
do
  api[name] = mapping(
    { "a", "b" },
    function(wanted, a, b) return binary(meant, a, b, wanted.out) end
  )
end

for name, factor in pairs { deg2rad = math.pi / 180, rad2deg = 180 / math.pi } do
  api[name] = mapping(
    { "a" },
    function(wanted, a) return binary("multiply", a, factor, wanted.out) end
  )
end

--- The mask has no say in the type of the choices.
---@param values any[]
local function read_choices(values)
  local choices = { values[2], values[3] }
  operands.read(choices, { "a", "b" })
  values[2], values[3] = nil, nil
  operands.read(values, { "condition" })
  table.move(choices, 1, 2, 2, values)
end

api.where = mapping(
  { "condition", "a", "b", read = read_choices },
  function(wanted, condition, a, b) return elementwise.where(condition, a, b, wanted.out) end
)

--- Either bound may be missing, and is then accel.none.
---@param values any[]
---@param names string[]
local function read_bounds(values, names)
  local has_low, has_high =
    values[2] ~= nil and values[2] ~= none, values[3] ~= nil and values[3] ~= none
  if not (has_low or has_high) then failure.raise "needs low, high or both" end
  values[2], values[3] = has_low and values[2], has_high and values[3]
  operands.read(values, names)
  if not has_low then values[2] = none end
  if not has_high then values[3] = none end
end

api.clip = mapping(
  { "a", "low", "high", read = read_bounds },
  function(wanted, a, low, high)
    return elementwise.clip(a, low ~= none and low or nil, high ~= none and high or nil, wanted.out)
  end
)

local places = { decimals = { is.integer(-308, 308), default = 0 } }

--- Halves go to the even neighbour.
api.round = mapping({ "a", options = places }, function(wanted, a)
  local dtype, decimals = operands.common_type { a }, wanted.decimals
  local is_whole = dtypes.floating(dtype) ~= dtype
  if decimals == 0 or (is_whole and decimals > 0) then return unary("rint", a, wanted.out) end
  local held <close> = scope.new()
  local scale = 10.0 ^ math.abs(decimals)
  local scaled = held:keep(binary(decimals > 0 and "multiply" or "divide", a, scale))
  binary(decimals > 0 and "divide" or "multiply", unary("rint", scaled, scaled), scale, scaled)
  if is_whole then return array.copy(scaled, dtype) end
  -- Where scaling overflows, a number has no decimals to lose, or else is lost whole.
  local lost = decimals > 0 and a
    or held:keep(elementwise.where(held:keep(unary("isfinite", a)), 0, a))
  return elementwise.where(held:keep(unary("isfinite", scaled)), scaled, lost, wanted.out)
end)

api.angle = mapping({ "a" }, function(wanted, a)
  if type(a) == "table" then return binary("arctan2", a[2], a[1], wanted.out) end
  if not dtypes.part[operands.common_type { a }] then return binary("arctan2", 0, a, wanted.out) end
  local re <close> = view.part(a, 1)
  local im <close> = view.part(a, 2)
  return binary("arctan2", im, re, wanted.out)
end)

api.complex = mapping({ "re", "im" }, function(_, re, im)
  local dtype = operands.common_type { re, im }
  if dtypes.part[dtype] then failure.raise "re and im must be real" end
  local shape = axes.broadcast(
    native.is_array(re) and re.shape or { 1 },
    native.is_array(im) and im.shape or { 1 }
  )
  local z = native.empty(shape, dtypes.complex(dtype), operands.home { re, im })
  for which, values in ipairs { re, im } do
    local part <close> = view.part(z, which)
    array.assign(part, values)
  end
  return z
end)

local fillers =
  { nan = { is.number(), default = 0 }, posinf = { is.number() }, neginf = { is.number() } }

api.nan_to_num = mapping({ "a", options = fillers }, function(wanted, a)
  local held <close> = scope.new()
  local dtype = operands.common_type { a }
  if dtypes.kind[dtype] ~= "real" then return unary("floor", a, wanted.out) end
  local largest = dtype == "f32" and 3.4028234663852886e38 or 1.7976931348623157e308
  local result = elementwise.where(held:keep(unary("isnan", a)), wanted.nan, a)
  elementwise.where(held:keep(binary("eq", a, math.huge)), wanted.posinf or largest, result, result)
  return elementwise.where(
    held:keep(binary("eq", a, -math.huge)),
    wanted.neginf or -largest,
    result,
    result
  )
end)

--- Where a equals b, or with `equal_nan` both are NaN.
---@param a accel.Operand
---@param b accel.Operand
---@param equal_nan boolean
---@return accel.Array
local function equal(a, b, equal_nan)
  local same = binary("eq", a, b)
  if not equal_nan then return same end
  local held <close> = scope.new()
  local both =
    held:keep(binary("bitwise_and", held:keep(unary("isnan", a)), held:keep(unary("isnan", b))))
  return binary("bitwise_or", same, both, same)
end

local nan_equality = { equal_nan = { is.boolean, default = false } }
local tolerances = options.merge(nan_equality, {
  rtol = { is.number { at_least = 0 }, default = 1e-5 },
  atol = { is.number { at_least = 0 }, default = 1e-8 },
})

--- Whether |a - b| <= atol + rtol * |b|.
---@param wanted table
---@param a accel.Operand
---@param b accel.Operand
---@return accel.Array
local function close(wanted, a, b)
  local held <close> = scope.new()
  local zero = held:keep(
    array.full({ 1 }, 0, dtypes.floating(operands.common_type { a, b }), operands.home { a, b })
  )
  local floating = held:keep(binary("add", b, zero))
  local gap = held:keep(unary("abs", held:keep(binary("subtract", a, floating))))
  local allowed = held:keep(unary("abs", floating))
  binary("add", binary("multiply", allowed, wanted.rtol, allowed), wanted.atol, allowed)
  local near = binary("le", gap, allowed)
  binary("bitwise_and", near, held:keep(unary("isfinite", floating)), near)
  return binary("bitwise_or", near, held:keep(equal(a, b, wanted.equal_nan)), near)
end

api.isclose = mapping({ "a", "b", options = tolerances }, close)

api.allclose = { "a", "b", options = tolerances, read = operands.read }
function api.allclose.run(wanted, a, b)
  local near <close> = close(wanted, a, b)
  return reduce.whole("all", near)
end

api.array_equal = { "a", "b", options = nan_equality, read = operands.read }
function api.array_equal.run(wanted, a, b)
  if not axes.same(native.is_array(a) and a.shape or {}, native.is_array(b) and b.shape or {}) then
    return false
  end
  local same <close> = equal(a, b, wanted.equal_nan)
  return reduce.whole("all", same)
end

return calls.publish(api)
