--- The constructors of evenly spaced values, and of identity matrices.
local array = require "accel.array"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local view = require "accel.array.view"

local ranges = {}

local placed = { dtype = { is.dtype }, device = { is.device, default = "cpu" } }
local finite, count = is.number(), is.integer(0)

--- first + i * step for each i from 0.
---@param length integer
---@param first number
---@param step number
---@param device string
---@param dtype accel.Dtype? by default the device's widest floats
---@return accel.Array
local function steps_from(length, first, step, device, dtype)
  local counts <close> = array.count_up(length, 0, 1, device)
  local values = array.copy(counts, dtype or array.widest_real(counts.device))
  elementwise.binary("multiply", values, step, values)
  return elementwise.binary("add", values, first, values)
end

--- The first `length` values of those that reach `stop` in so many `steps`, worked out in `dtype`.
---@param start number
---@param stop number
---@param length integer
---@param steps integer
---@param dtype accel.Dtype
---@param device string
---@return accel.Array
function ranges.spread(start, stop, length, steps, dtype, device)
  local step <close> = array.full({ 1 }, stop + 0.0 - start, dtype, "cpu")
  if math.abs(step[1]) == math.huge then
    failure.raise("the ends are too far apart for %s", dtype)
  end
  local values = steps_from(length, start, step[1] / steps, device, dtype)
  if length > steps then
    local last <close> = view.stretch(values, 1, length, 1)
    array.assign(last, stop)
  end
  return values
end

--- How many steps it takes to reach or pass `stop`. A span of integers can need all 64 bits.
---@param start number
---@param stop number
---@param step number
---@return integer
local function length_of(start, stop, step)
  if (step > 0 and stop <= start) or (step < 0 and stop >= start) then return 0 end
  local length = math.ceil((stop + 0.0 - start) / step)
  if length >= 2 ^ 56 then failure.raise "the range has more elements than can be addressed" end
  local span = stop - start
  if math.type(span + step) == "integer" and (span > 0) == (step > 0) then
    return span // step + (span % step ~= 0 and 1 or 0)
  end
  return length
end

--- From `start`, or 0, up to but not including `stop`: i64 if all are integers, else f64.
---@param ... number|accel.ArrayOptions stop; or start, stop and perhaps step. Then any options.
---@return accel.Array
function ranges.arange(...)
  local numbers = table.pack(...)
  local given = type(numbers[numbers.n]) == "table" and table.remove(numbers, numbers.n)
    or numbers[4]
  local wanted, start, stop, step =
    options.read(placed, given), numbers[1], numbers[2], numbers[3] or 1
  if stop == nil then
    start, stop = 0, start
  end
  for name, value in pairs { start = start or false, stop = stop or false, step = step } do
    options.check(name, finite, value)
  end
  if step == 0 then failure.raise "step must not be 0" end
  local length, whole = length_of(start, stop, step), math.type(start + stop + step) == "integer"
  local values <close> = (whole and array.count_up or steps_from)(
    length,
    start,
    step,
    wanted.device
  )
  return array.ready(values, wanted.dtype or whole and "i64" or "f64")
end

local spaced = options.merge(placed, { endpoint = { is.boolean, default = true } })

---@param start any
---@param stop any
---@param num any
---@param wanted table
---@return accel.Array
local function spread(start, stop, num, wanted)
  start, stop =
    options.check("start", finite, start) + 0.0, options.check("stop", finite, stop) + 0.0
  num = num == nil and 50 or options.check("num", count, num)
  local steps = math.max(wanted.endpoint and num - 1 or num, 1)
  return ranges.spread(start, stop, num, steps, array.widest_real(wanted.device), wanted.device)
end

--- `num` values from `start` to `stop`.
---@param start number
---@param stop number
---@param num integer?
---@param given { endpoint: boolean?, dtype: accel.Dtype?, device: string? }?
---@return accel.Array
function ranges.linspace(start, stop, num, given)
  local wanted = options.read(spaced, given)
  local values <close> = spread(start, stop, num, wanted)
  if wanted.dtype and wanted.dtype:find "^[iu]" then elementwise.unary("floor", values, values) end
  return array.ready(values, wanted.dtype or "f64")
end

local powers = options.merge(spaced, { base = { is.number { above = 0 }, default = 10 } })

--- `num` values from base^start to base^stop.
---@param start number
---@param stop number
---@param num integer?
---@param given { base: number?, endpoint: boolean?, dtype: accel.Dtype?, device: string? }?
---@return accel.Array
function ranges.logspace(start, stop, num, given)
  local wanted = options.read(powers, given)
  local values <close> = spread(start, stop, num, wanted)
  return array.ready(
    elementwise.binary("power", wanted.base, values, values),
    wanted.dtype or "f64"
  )
end

local eye_options =
  options.merge(placed, { columns = { count }, k = { is.integer(), default = 0 } })

---@param n integer
---@param given { columns: integer?, k: integer?, dtype: accel.Dtype?, device: string? }?
---@return accel.Array
function ranges.eye(n, given)
  local wanted, rows = options.read(eye_options, given), options.check("n", count, n)
  local matrix =
    native.empty({ rows, wanted.columns or rows }, wanted.dtype or "f64", wanted.device)
  local diagonal <close> = view.diagonal(matrix, wanted.k)
  array.assign(matrix, 0)
  array.assign(diagonal, 1)
  return matrix
end

return ranges
