--- Declares the fields of an object, and checks them: what a file holds is trusted only after this.
local array = require "accel.array"
local dtypes = require "accel.array.dtypes"
local elements = require "accel.io.elements"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local text = require "accel.util.text"
local view = require "accel.array.view"

local state = {}

--- A number, or a name. All axes of one name have one length, and if an integer field has that
--- name, it is that length.
---@alias accel.Size integer|string

--- The list part is the shape.
---@class accel.ArrayField
---@field [integer] accel.Size
---@field dtype accel.Dtype? by default the object's own floating type
---@field range [accel.Size, accel.Size]? the least and the most that an element may be
---@field any_value boolean? NaN and infinity are allowed
---@field may_lack_first boolean? its first axis may be absent
---@field may_lack_last boolean?
---@field may_be_empty boolean?
---@field resident boolean? methods need it on their device
---@field optional boolean?

--- An array, or `{constraint}` for any other value, whose length `sizes` may give a name to.
---@alias accel.Field accel.ArrayField|{ [1]: accel.Constraint, optional: boolean?, sizes: string? }

---@alias accel.State table<string, accel.Field>

---@param field accel.Field
---@return boolean
local function is_array_field(field) return type(field[1]) ~= "table" end

---@param value any
---@return string
function state.kind_of(value)
  if not native.is_array(value) then return text.show(value) end
  return ("a %s %s array"):format(text.shape(value.shape), value.dtype)
end

--- Gives a length to each name that has none yet.
---@param name string
---@param field accel.ArrayField
---@param value any
---@param dtype accel.Dtype?
---@param sizes table<string, integer>
local function check_shape(name, field, value, dtype, sizes)
  local shape, expected = native.is_array(value) and value.shape or {}, {}
  if field.may_lack_first and #shape == #field - 1 then table.insert(shape, 1, 1) end
  if field.may_lack_last and #shape == #field - 1 then table.insert(shape, 1) end
  local fits = #shape == #field and value.dtype == dtype
  for axis, size in ipairs(field) do
    if type(size) == "string" then sizes[size] = sizes[size] or shape[axis] end
    expected[axis] = sizes[size] or size
    fits = fits and shape[axis] == expected[axis]
  end
  if not fits then
    local wanted, found = table.concat(expected, " x "), state.kind_of(value)
    failure.raise("%s must be an array of %s, shaped %s, got %s", name, dtype, wanted, found)
  end
  if value.size == 0 and not field.may_be_empty then failure.raise("%s is empty", name) end
end

--- On the host, so that a device which can no longer launch still gives up its data.
---@param name string
---@param a accel.Array
---@param least number
---@param most number
local function check_values(name, a, least, most)
  if dtypes.part[a.dtype] then
    check_values(name, view.part(a, 1), least, most)
    a = view.part(a, 2)
  end
  elements.each_piece(a, function(piece)
    local reals <close> = array.ready(piece, array.real_type(a.dtype), "cpu")
    local first_bad, lowest, highest = native.ops.value_range(reals)
    if first_bad > 0 then failure.raise("%s has NaN or infinity", name) end
    if lowest < least or highest > most then
      local stray = text.show(lowest < least and lowest or highest)
      failure.raise("%s has %s, outside %s to %s", name, stray, text.show(least), text.show(most))
    end
  end)
end

--- A new table of the values in their usual form, or an error.
---@param declared accel.State
---@param values any
---@param dtype accel.Dtype? for arrays that name none
---@return table<string, any>
function state.check(declared, values, dtype)
  if not is.plain_table(values) then
    failure.raise("expected a table of fields, got %s", text.show(values))
  end
  for name in pairs(values) do
    if not declared[name] then failure.raise("%s is not one of its fields", text.show(name)) end
  end
  local checked, sizes, arrays = {}, {}, {}
  for _, name in ipairs(text.sorted_keys(declared)) do
    local field, value = declared[name], values[name]
    if value ~= nil or not field.optional then
      if is_array_field(field) then
        checked[name], arrays[#arrays + 1] = value, name
      else
        checked[name] = options.check(name, field[1] --[[@as accel.Constraint]], value)
        sizes[name] = math.type(checked[name]) == "integer" and checked[name] or nil
        if field.sizes then sizes[field.sizes] = #checked[name] end
      end
    end
  end
  for _, name in ipairs(arrays) do
    local field = declared[name] --[[@as accel.ArrayField]]
    check_shape(name, field, values[name], field.dtype or dtype, sizes)
  end
  for _, name in ipairs(arrays) do
    local range = declared[name].range or { -math.huge, math.huge } ---@type any[]
    local is_floating = dtypes.floating(values[name].dtype) == values[name].dtype
    if declared[name].range or (is_floating and not declared[name].any_value) then
      check_values(name, values[name], sizes[range[1]] or range[1], sizes[range[2]] or range[2])
    end
  end
  return checked
end

return state
