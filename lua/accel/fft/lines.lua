--- Transforms along one axis of an array of the right type, worked out where it lies.
local axes = require "accel.array.axes"
local dtypes = require "accel.array.dtypes"
local native = require "accel.native"
local view = require "accel.array.view"

local ops = native.ops

local lines = {}

---@alias accel.Divisor "one"|"root"|"n"

--- Undoes axes.around for an operation's result, which it closes.
---@param y accel.Array
---@param x accel.Array
---@param axis integer
---@return accel.Array
function lines.restore(y, x, axis)
  local _ <close> = y
  local shape, length = x.shape, y.shape[2]
  shape[axis] = length
  if y.ndim == 3 then return view.reshape(y, shape) end
  local flat <close> = native.view(y, 0, { y.size // 2 }, { 1 }, dtypes.complex(y.dtype))
  return view.reshape(flat, shape)
end

--- As axes.around, with a fourth axis for the two parts of a complex `x`.
---@param x accel.Array
---@param axis integer
---@return accel.Array
local function parts_around(x, axis)
  local merged <close> = axes.around(x, axis)
  local outer, length, inner = table.unpack(merged.shape)
  local strides = { 2 * length * inner, 2 * inner, 2, 1 }
  local offset = 2 * native.layout(merged)
  return native.view(merged, offset, { outer, length, inner, 2 }, strides, dtypes.part[x.dtype])
end

--- The first `bins` of the spectrum of a real `x`.
---@param x accel.Array
---@param axis integer
---@param n integer
---@param divisor accel.Divisor
---@param bins integer?
---@return accel.Array
function lines.rfft(x, axis, n, divisor, bins)
  local merged <close> = axes.around(x, axis)
  return lines.restore(ops.rfft(merged, n, bins or n // 2 + 1, divisor), x, axis)
end

--- A real `x` takes the real transform, which is half the work.
---@param x accel.Array
---@param axis integer
---@param n integer
---@param divisor accel.Divisor
---@return accel.Array
function lines.fft(x, axis, n, divisor)
  if not dtypes.part[x.dtype] then return lines.rfft(x, axis, n, divisor, n) end
  local parts <close> = parts_around(x, axis)
  return lines.restore(ops.fft(parts, n, false, divisor), x, axis)
end

---@param x accel.Array
---@param axis integer
---@param n integer
---@param divisor accel.Divisor
---@return accel.Array
function lines.ifft(x, axis, n, divisor)
  local parts <close> = parts_around(x, axis)
  return lines.restore(ops.fft(parts, n, true, divisor), x, axis)
end

---@param x accel.Array
---@param axis integer
---@param n integer
---@param divisor accel.Divisor
---@return accel.Array
function lines.irfft(x, axis, n, divisor)
  local parts <close> = parts_around(x, axis)
  return lines.restore(ops.irfft(parts, n, divisor), x, axis)
end

return lines
