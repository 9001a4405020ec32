--- Matrix products, by NumPy's rules for vectors and stacks.
local arguments = require "accel.linalg.arguments"
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local placement = require "accel.install.placement"
local stacks = require "accel.linalg.stacks"
local text = require "accel.util.text"
local view = require "accel.array.view"

local matmul = {}

--- A contiguous stack times one matrix is one tall product, which BLAS does far faster.
---@param a accel.Array
---@param b accel.Array
---@return accel.Array flat of shape "batch m n"
local function multiply_flat(a, b)
  if #a < 2 then return native.ops.matmul(a, b) end
  local offset, _, contiguous = native.layout(a)
  local batch, m, inner = table.unpack(a.shape)
  if not contiguous or select(2, native.layout(b))[1] ~= 0 then return native.ops.matmul(a, b) end
  local tall <close> = native.view(a, offset, { 1, batch * m, inner }, { 0, inner, 1 })
  local only <close> = view.slice(b, { 1, 1 })
  local product <close> = native.ops.matmul(tall, only)
  return view.reshape(product, { batch, m, b.shape[3] })
end

--- The product of two matrices or stacks whose shapes agree, worked out on `device` and left there.
---@param a accel.Array
---@param b accel.Array
---@param dtype accel.Dtype
---@param device string
---@return accel.Array
function matmul.product(a, b, dtype, device)
  local leading = assert(stacks.common(a.shape, b.shape))
  local left <close> = stacks.ready(a, dtype, device)
  local right <close> = stacks.ready(b, dtype, device)
  local flat_left <close> = stacks.flatten(left, leading)
  local flat_right <close> = stacks.flatten(right, leading)
  return stacks.unflatten(multiply_flat(flat_left, flat_right), leading)
end

local matmul_options = { device = { is.device } }

--- A vector is a row on the left and a column on the right, and that axis leaves the result.
---@param name string for the log
---@param a accel.Array
---@param b accel.Array
---@param given { device: string? }?
---@return accel.Array|number|boolean|accel.Complex
function matmul.run(name, a, b, given)
  local row <close> = a.ndim == 1 and view.insert_axis(a, 1)
  local column <close> = b.ndim == 1 and view.insert_axis(b, 2)
  local left, right = row or a, column or b
  local m, inner = stacks.sides(left)
  local depth, n = stacks.sides(right)
  local shape = inner == depth and stacks.common(left.shape, right.shape)
  if not shape then
    failure.raise("cannot multiply shapes %s and %s", text.shape(a.shape), text.shape(b.shape))
  end
  ---@cast shape integer[]
  if not row then table.insert(shape, m) end
  if not column then table.insert(shape, n) end
  local dtype, size = dtypes.common(a.dtype, b.dtype), 1.0
  for _, length in ipairs(shape) do
    size = size * length
  end
  return placement.run({
    name = name,
    shape = a.shape,
    dtype = dtype,
    work = (dtypes.part[dtype] and 8 or 2) * inner * size,
    bytes = (size + a.size + b.size) * dtypes.size[dtype],
    device = options.read(matmul_options, given).device,
    home = arguments.home(a, b),
  }, function(device, send_home)
    local product <close> = matmul.product(left, right, dtype, device)
    if #shape == 0 then return view.slice(product, 1, 1) end
    local shaped <close> = (row or column) and view.reshape(product, shape)
    return send_home(shaped or product)
  end)
end

---@param a accel.Array
---@param other accel.ArrayLike
---@param given { device: string? }?
---@return accel.Array|number|boolean|accel.Complex
function matmul.method(a, other, given)
  local left, right = arguments.read(a, "a", other, "other")
  local _ <close> = left
  local _ <close> = right
  return matmul.run("array:matmul", left, right, given)
end

return matmul
