--- accel.linalg.norm: which norm NumPy's `ord` and `axis` mean.
local array = require "accel.array"
local calls = require "accel.linalg.calls"
local dtypes = require "accel.array.dtypes"
local factors = require "accel.linalg.factors"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local lengths = require "accel.linalg.lengths"
local native = require "accel.native"
local none = require "accel.util.none"
local options = require "accel.util.options"
local read_axis = require("accel.array.axes").read
local stacks = require "accel.linalg.stacks"
local text = require "accel.util.text"
local view = require "accel.array.view"

local INFINITY <const> = math.huge

local norm_options = calls.schema {
  ord = {
    is.any_of(is.number { infinite = true }, is.one_of { "fro", "nuc" }, is.none),
    default = none,
  },
  axis = { is.any_of(is.integer(), is.list_of(is.integer()), is.none), default = none },
  keepdims = { is.boolean },
}

--- Each matrix norm but "fro" is a vector norm, of singular values or of row or column sums.
local matrix_norms = {
  nuc = { of = "values", p = 1 },
  [2] = { of = "values", p = INFINITY },
  [-2] = { of = "values", p = -INFINITY },
  [1] = { of = "columns", p = INFINITY },
  [-1] = { of = "columns", p = -INFINITY },
  [INFINITY] = { of = "rows", p = INFINITY },
  [-INFINITY] = { of = "rows", p = -INFINITY },
}

--- The axes that are reduced, counted from 1.
---@param x accel.Array
---@param wanted table
---@return integer[]
local function read_axes(x, wanted)
  local axes = type(wanted.axis) == "number" and { wanted.axis } or wanted.axis
  if axes == none then
    if wanted.ord ~= none and x.ndim > 2 then
      failure.raise("with ord, x of shape %s needs an axis or two", text.shape(x.shape))
    end
    return table.move({ 1, 2, 3, 4, 5, 6, 7, 8 }, 1, x.ndim, 1, {})
  end
  for i, axis in ipairs(axes) do
    axes[i] = read_axis(axis, x.ndim)
  end
  if #axes == 0 or #axes > 2 or axes[1] == axes[2] then
    failure.raise "axis must be one axis, or two different ones"
  end
  return axes
end

---@param ord any
---@param axes integer[]
local function check_order(ord, axes)
  if #axes == 1 and type(ord) == "string" then
    failure.raise("ord %s is for matrices, not vectors", text.show(ord))
  elseif #axes == 2 and ord ~= none and ord ~= "fro" and not matrix_norms[ord] then
    local expected = '"fro", "nuc", 1, 2 or math.huge, or minus one of those'
    failure.raise("ord must be %s for matrices, got %s", expected, text.show(ord))
  end
end

--- The reduced axes last, and the shape of the result.
---@param x accel.Array
---@param axes integer[]
---@param keepdims boolean?
---@return accel.Array, integer[]
local function arrange(x, axes, keepdims)
  local reduced, order, shape = {}, {}, {}
  for _, axis in ipairs(axes) do
    reduced[axis] = true
  end
  for axis, length in ipairs(x.shape) do
    if not reduced[axis] then table.insert(order, axis) end
    if keepdims or not reduced[axis] then table.insert(shape, reduced[axis] and 1 or length) end
  end
  return view.permute(x, table.move(axes, 1, #axes, #order + 1, order)), shape
end

--- The norms of the last `axes` axes, in an array of any shape.
---@param x accel.Array not empty
---@param axes integer
---@param ord any
---@return accel.Array
local function measure(x, axes, ord)
  if axes > 1 and (ord == none or ord == "fro") then
    local shape, length = x.shape, 1
    for _ = 1, axes do
      length = length * table.remove(shape)
    end
    -- The order of the elements does not matter, so a transposed view is read as it lies.
    local _, strides = native.layout(x)
    local stored <close> = strides[#strides - 1] == 1 and stacks.transpose(x)
    local rows <close> = array.reshape(stored or x, { x.size // length, length })
    return lengths.norms(rows, 2)
  end
  local lone <close> = x.ndim == axes and view.insert_axis(x, 1)
  if axes == 1 then return lengths.norms(lone or x, ord == none and 2 or ord) end
  local norm = matrix_norms[ord]
  if norm.of == "values" then
    local values <close> = factors.singular_values(x)
    local rows <close> = view.insert_axis(values, 1)
    return lengths.norms(rows, norm.p)
  end
  local transposed <close> = norm.of == "columns" and stacks.transpose(lone or x)
  local sums <close> = lengths.norms(transposed or lone or x, 1)
  return lengths.norms(sums, norm.p)
end

---@class accel.NormOptions
---@field ord (number|"fro"|"nuc")?
---@field axis (integer|integer[])?
---@field keepdims boolean?
---@field device string?

---@param values accel.ArrayLike
---@param given accel.NormOptions?
---@return number|accel.Array
return function(values, given)
  local x <close> = array.from(values, "x")
  local wanted = options.read(norm_options, given)
  local axes, ord = read_axes(x, wanted), wanted.ord
  check_order(ord, axes)
  local arranged <close>, shape = arrange(x, axes, wanted.keepdims)
  local norm = #axes == 2 and matrix_norms[ord]
  local cost = norm and norm.of == "values" and 4 or 0
  local call = { name = "norm", a = arranged, cost = cost, device = wanted.device }
  return calls.run(call, function(ready)
    if ready.size == 0 then
      local dtype = dtypes.part[ready.dtype] or ready.dtype
      local zeros = #shape > 0 and array.full(shape, 0, dtype, ready.device)
      if (zeros and zeros.size == 0) or not (math.type(ord) and ord < 0) then
        return zeros or 0.0
      end
      failure.raise("a negative ord has no value for x of shape %s", text.shape(x.shape))
    end
    local norms <close> = measure(ready, #axes, ord)
    return #shape > 0 and array.reshape(norms, shape) or view.slice(norms, 1)
  end)
end
