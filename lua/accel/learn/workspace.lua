--- A workspace of algebra.lua that knows its device, its type and the samples' weights, and reads like
--- a formula: `local on <close> = workspace.new(...)`, then `on:divide(on:subtract(a, b), b)`.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local elementwise = require "accel.array.elementwise"
local labels = require "accel.learn.labels"
local matmul = require "accel.array.matmul"
local native = require "accel.native"
local order = require "accel.array.order"
local reduce = require "accel.array.reduce"
local scope = require "accel.array.scope"
local selection = require "accel.array.select"
local view = require "accel.array.view"

local ops = native.ops

local workspace = {}

---@class accel.Workspace: accel.Algebra
---@field device string
---@field dtype accel.Dtype the floating type to work in
---@field weights accel.Array? of the samples
---@field warnings string[]
---@field [string] fun(on: accel.Workspace, a: accel.Operand, b: accel.Operand?): accel.Array
local Workspace = setmetatable({}, { __index = algebra.methods })

local metatable = { __index = Workspace, __close = algebra.close }

---@param device string
---@param dtype accel.Dtype
---@return accel.Workspace
function workspace.new(device, dtype)
  return setmetatable(
    { device = device, dtype = dtype, held = scope.new(), warnings = {} },
    metatable
  )
end

--- One for the body of a loop, with the same weights and warnings.
---@return accel.Workspace
function Workspace:nested()
  local inner = workspace.new(self.device, self.dtype)
  inner.weights, inner.warnings = self.weights, self.warnings
  return inner
end

--- Takes anything, and holds it if it is an array.
---@generic T
---@param value T
---@return T
function Workspace:keep(value)
  if native.is_array(value) then self.held:keep(value) end
  return value
end

--- Noted, not logged, since work that falls back runs twice.
---@param format string
---@param ... any
function Workspace:warn(format, ...)
  local message = format:format(...)
  if self.warnings[#self.warnings] ~= message then table.insert(self.warnings, message) end
end

local ELEMENTWISE <const> = [[add subtract multiply divide floor_divide remainder minimum maximum
  eq ne lt le gt bitwise_and bitwise_or right_shift logical_not isnan abs sign square sqrt exp log
  sin cos]]

for name in ELEMENTWISE:gmatch "%S+" do
  Workspace[name] = function(on, a, b) return on:keep(elementwise.binary(name, a, b)) end
end

--- An array or a Lua list, contiguous on the device, in the floating type unless another is named.
---@param values accel.Array|number[]
---@param dtype accel.Dtype?
---@return accel.Array
function Workspace:ready(values, dtype)
  dtype = dtype or self.dtype
  return self:keep(array.ready(self:keep(array.from(values, "values", dtype)), dtype, self.device))
end

---@param shape integer[]
---@param value accel.Scalar
---@param dtype accel.Dtype?
---@return accel.Array
function Workspace:full(shape, value, dtype)
  return self:keep(array.full(shape, value, dtype or self.dtype, self.device))
end

--- `count` integers from `first`, or from 1.
---@param count integer
---@param first integer?
---@return accel.Array
function Workspace:count_up(count, first)
  return self:keep(array.count_up(count, first or 1, 1, self.device))
end

---@param a accel.Array
---@param ... integer|integer[]
---@return any
function Workspace:slice(a, ...) return self:keep(view.slice(a, ...)) end

--- By indices, of which 0 gives zeros, or by a mask.
---@param a accel.Array
---@param picks accel.Array
---@param axis integer? the rows by default
---@return accel.Array
function Workspace:take(a, picks, axis)
  if axis or picks.dtype == "bool" then return self:keep(selection.take(a, picks, axis or 1)) end
  return self:keep(array.take(a, picks))
end

--- From each row of a matrix, the element in the column that `columns` names for that row.
---@param a accel.Array
---@param columns accel.Array a vector, or a matrix with several for each row
---@return accel.Array
function Workspace:pick(a, columns)
  local lines = self:reshape(a, { #a, a.shape[2], 1 })
  local indices = self:reshape(columns, { #a, columns.shape[2] or 1, 1 })
  return self:reshape(self:keep(ops.gather(lines, indices)), columns.shape)
end

--- A vector of `length` with each of `values` at its place, and 0 elsewhere.
---@param values accel.Array
---@param places accel.Array
---@param length integer
---@return accel.Array
function Workspace:scatter(values, places, length)
  local target = self:full({ length }, 0, values.dtype)
  selection.put(target, places, values, 1)
  return target
end

--- End to end along `axis`, or the first.
---@param parts accel.Array[] of one type
---@param axis integer?
---@return accel.Array
function Workspace:join(parts, axis)
  axis = axis or 1
  local shape, filled = parts[1].shape, 0
  for i = 2, #parts do
    shape[axis] = shape[axis] + parts[i].shape[axis]
  end
  local whole = self:keep(native.empty(shape, parts[1].dtype, self.device))
  for _, part in ipairs(parts) do
    array.assign(self:keep(view.stretch(whole, axis, filled + 1, part.shape[axis])), part)
    filled = filled + part.shape[axis]
  end
  return whole
end

--- Running totals along the last axis.
---@param a accel.Array
---@return accel.Array
function Workspace:cumsum(a) return self:keep(reduce.running("sum", a, a.ndim)) end

--- The values in order along the last axis, and where they came from.
---@param a accel.Array
---@param descending boolean?
---@return accel.Array, accel.Array
function Workspace:sort(a, descending)
  local values, sources =
    order.rank(a, a.ndim, { values = true, indices = true, descending = descending })
  return self:keep(values), self:keep(sources)
end

---@param a accel.Array
---@param b accel.Array
---@return accel.Array
function Workspace:matmul(a, b) return self:keep(matmul.product(a, b, self.dtype, self.device)) end

--- As `labels.encode`.
---@param group accel.Labels[]
---@param advice string|false
---@return any classes, accel.Array codes, accel.Array second_codes
function Workspace:encode(group, advice)
  local classes, first, second = labels.encode(group, self.device, advice)
  return self:keep(classes), self:keep(first), self:keep(second)
end

--- As `labels.totals`.
---@param codes accel.Array
---@param count integer
---@param weights accel.Array?
---@return accel.Array
function Workspace:totals(codes, count, weights)
  return self:keep(labels.totals(codes, count, weights))
end

--- The rows of a vector or a matrix, each times its sample's weight.
---@param a accel.Array
---@return accel.Array
function Workspace:weighted(a)
  local weights = self.weights
  return weights and self:multiply(a, a.ndim == 2 and self:column(weights) or weights) or a
end

--- The mean of a vector, by the samples' weights.
---@param values accel.Array
---@return number
function Workspace:mean(values)
  local total = reduce.whole("sum", self:weighted(values))
  return total / (self.weights and reduce.whole("sum", self.weights) or #values)
end

--- The same for each column of a matrix.
---@param values accel.Array
---@return accel.Array
function Workspace:column_means(values)
  local mass = self.weights and reduce.whole("sum", self.weights) or #values
  return self:divide(self:along("sum", self:weighted(values), 1), mass)
end

return workspace
