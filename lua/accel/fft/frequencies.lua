--- The frequency of each bin, and the shifts that put the frequency 0 in the middle.
local array = require "accel.array"
local axes = require "accel.array.axes"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local none = require "accel.util.none"
local options = require "accel.util.options"
local view = require "accel.array.view"

local frequencies = {}

---@alias accel.FrequencyOptions { d: number?, dtype: accel.Dtype?, device: string? }

local frequency_options = {
  d = { is.number(), default = 1 },
  dtype = { is.real_dtype, default = "f64" },
  device = { is.device, default = "cpu" },
}

---@param n any
---@param given any
---@param is_real boolean
---@return accel.Array
local function bin_frequencies(n, given, is_real)
  n = options.check("n", is.integer(1), n)
  local wanted = options.read(frequency_options, given)
  if wanted.d == 0 then failure.raise "d must not be 0" end
  local bins <close> = array.count_up(is_real and n // 2 + 1 or n, 0, 1, wanted.device)
  if not is_real then
    local negative <close> = view.stretch(bins, 1, n - n // 2 + 1, n // 2)
    elementwise.binary("subtract", negative, n, negative)
  end
  local wide <close> = array.copy(bins, array.widest_real(wanted.device))
  elementwise.binary("multiply", wide, 1 / (1.0 * n * wanted.d), wide)
  return array.ready(wide, wanted.dtype)
end

---@param n integer
---@param given accel.FrequencyOptions?
---@return accel.Array
function frequencies.fftfreq(n, given) return bin_frequencies(n, given, false) end

---@param n integer
---@param given accel.FrequencyOptions?
---@return accel.Array
function frequencies.rfftfreq(n, given) return bin_frequencies(n, given, true) end

--- Copies with each axis from `axis` on rolled forward by its shift, which cuts it in two.
---@param target accel.Array
---@param source accel.Array
---@param shifts integer[]
---@param axis integer
local function copy_rolled(target, source, shifts, axis)
  local length, shift = source.shape[axis], shifts[axis]
  if not length then
    native.ops.copy(target, source)
    return
  end
  for _, move in ipairs { { 0, shift, length - shift }, { length - shift, 0, shift } } do
    local from, to, count = table.unpack(move)
    if count > 0 then
      local into <close> = view.stretch(target, axis, to + 1, count)
      local out_of <close> = view.stretch(source, axis, from + 1, count)
      copy_rolled(into, out_of, shifts, axis + 1)
    end
  end
end

local shift_options = { axes = { is.any_of(axes.one_or_more, is.none), default = none } }

---@param values any
---@param given any
---@param direction 1|-1
---@return accel.Array
local function shift(values, given, direction)
  local x <close> = array.from(values, "x")
  local chosen, shape, shifts = options.read(shift_options, given).axes, x.shape, {}
  for axis, length in ipairs(shape) do
    shifts[axis] = chosen == none and length // 2 or 0
  end
  for _, named in ipairs(chosen == none and {} or math.type(chosen) and { chosen } or chosen) do
    local axis = axes.read(named, x.ndim)
    shifts[axis] = shifts[axis] + shape[axis] // 2
  end
  for axis, length in ipairs(shape) do
    shifts[axis] = direction * shifts[axis] % math.max(length, 1)
  end
  local result = native.empty(shape, x.dtype, x.device)
  copy_rolled(result, x, shifts, 1)
  return result
end

---@param x accel.ArrayLike
---@param given { axes: (integer|integer[])? }?
---@return accel.Array
function frequencies.fftshift(x, given) return shift(x, given, 1) end

---@param x accel.ArrayLike
---@param given { axes: (integer|integer[])? }?
---@return accel.Array
function frequencies.ifftshift(x, given) return shift(x, given, -1) end

return frequencies
