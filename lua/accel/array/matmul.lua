--- Matrix products.
local array = require "accel.array"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local placement = require "accel.install.placement"
local text = require "accel.util.text"

local matmul = {}

--- The product of two matrices of one floating type, worked out on `device` and left there.
---@param a accel.Array
---@param b accel.Array
---@param dtype accel.Dtype
---@param device string
---@return accel.Array
function matmul.product(a, b, dtype, device)
  local left <close> = array.ready(a, dtype, device)
  local right <close> = array.ready(b, dtype, device)
  return native.ops.matmul(left, right)
end

local matmul_options = { device = { is.device } }

---@param a accel.Array
---@param other accel.ArrayLike
---@param given { device: string? }?
---@return accel.Array
function matmul.method(a, other, given)
  local b <close> = array.from(other, "other", array.real_type(a.dtype))
  if a.ndim ~= 2 or b.ndim ~= 2 or a.shape[2] ~= #b then
    failure.raise("cannot multiply shapes %s and %s", text.shape(a.shape), text.shape(b.shape))
  end
  if not (array.is_real(a.dtype) and array.is_real(b.dtype)) then
    failure.raise("needs f32 or f64 matrices, got %s and %s", a.dtype, b.dtype)
  end
  local dtype = a.dtype == b.dtype and a.dtype or "f64"
  local home = a.device ~= "cpu" and a.device or b.device
  return placement.run({
    name = "array:matmul",
    shape = a.shape,
    dtype = dtype,
    work = 2.0 * a.size * b.shape[2],
    device = options.read(matmul_options, given).device,
    home = home,
  }, function(device, send_home)
    local product <close> = matmul.product(a, b, dtype, device)
    return send_home(product)
  end)
end

return matmul
