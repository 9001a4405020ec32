--- The public methods of an array. Loading this file attaches them.
local array = require "accel.array"
local failure = require "accel.util.failure"
local format = require "accel.array.format"
local is = require "accel.util.constraints"
local matmul = require "accel.array.matmul"
local native = require "accel.native"
local options = require "accel.util.options"
local text = require "accel.util.text"
local view = require "accel.array.view"

---@alias accel.Dtype "f32"|"f64"|"i32"|"i64"|"u8"|"bool"|"c64"|"c128"
---@alias accel.ArrayLike accel.Array|accel.Frame|table

---@class accel.Array
---@field shape integer[]
---@field dtype accel.Dtype
---@field device string
---@field ndim integer
---@field size integer
---@field [integer] any
---@operator len: integer
local Array = {}

Array.slice = view.slice
Array.t = view.transpose
Array.totable = array.totable
Array.matmul = matmul.method

---@return accel.Array
function Array:copy() return array.copy(self) end

--- Always a copy.
---@param dtype accel.Dtype
---@return accel.Array
function Array:astype(dtype) return array.copy(self, options.check("dtype", is.dtype, dtype)) end

--- A view if the array is there already, and otherwise a copy.
---@param device string
---@return accel.Array
function Array:to(device) return array.to(self, options.check("device", is.device, device)) end

---@param values number|boolean|accel.ArrayLike
---@return accel.Array self
function Array:assign(values)
  array.assign(self, values)
  return self
end

local new_shape = is.any_of(is.integer(-1), is.list_of(is.integer(-1)))

--- One length may be -1, for whatever makes the size fit.
---@param shape integer|integer[]
---@return accel.Array
function Array:reshape(shape)
  local lengths = options.check("shape", new_shape, shape)
  if type(lengths) == "number" then lengths = { lengths } end
  local asked, known, open_axis = text.shape(lengths), 1.0, nil
  for axis, length in ipairs(lengths) do
    if length == -1 and open_axis then failure.raise "shape may hold only one -1" end
    if length == -1 then
      open_axis = axis
    else
      known = known * length
    end
  end
  if open_axis and known > 0 then lengths[open_axis] = math.floor(self.size / known) end
  if known * (lengths[open_axis] or 1) ~= self.size or lengths[open_axis] == -1 then
    failure.raise("shape %s does not fit the array's %s", asked, text.count(self.size, "element"))
  end
  return array.reshape(self, lengths)
end

local index_list = is.list_of(is.integer())

--- Copies rows. Negative indices count from the end.
---@param rows integer[]|accel.Array
---@return accel.Array
function Array:take(rows)
  local is_array = native.is_array(rows)
  if is_array and (rows.ndim ~= 1 or array.is_real(rows.dtype) or rows.dtype == "bool") then
    failure.raise(
      "rows must be a vector of integers, got %s %s",
      text.shape(rows.shape),
      rows.dtype
    )
  end
  local given <close> =
    array.from(is_array and rows or options.check("rows", index_list, rows), "rows", "i64")
  local indices <close> = array.ready(given, "i64", self.device)
  local bad = native.ops.first_bad_index(indices, #self)
  if bad > 0 then
    failure.raise("rows[%d] is %d, but the array has %s", bad, rows[bad], text.count(#self, "row"))
  end
  return array.take(self, indices)
end

failure.publish_methods("array", Array, native.array_methods, native.is_array)

local metatable = native.array_metatable
metatable.__tostring = format.array
metatable.__lt = failure.public(
  "array",
  function()
    failure.raise "< and <= would reduce a whole array to one boolean; compare its elements"
  end
)
metatable.__le = metatable.__lt
