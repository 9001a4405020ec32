--- A frame is a list of named columns of one length. A column is a vector, or text.
local array = require "accel.array"
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local text = require "accel.util.text"
local view = require "accel.array.view"

local frame = {}

---@class accel.Column
---@field values accel.Array for text, i32 positions in `labels`
---@field labels string[]?

---@class accel.Frame
---@field names string[]
---@field types table<string, accel.Dtype|"text">
---@field device string where its columns are; if they are apart, the first that is not the CPU
---@field package columns table<string, accel.Column>
---@field package order string[]
---@field package rows integer
---@operator len: integer

local metatable = { __name = "accel.frame" }
frame.metatable, frame.methods = metatable, {}

--- `names` is a copy each time, so that changing the list cannot change the frame.
---@param self accel.Frame
---@param key any
---@return any
function metatable.__index(self, key)
  if key ~= "names" then return frame.methods[key] end
  return table.move(self.order, 1, #self.order, 1, {})
end

---@param self accel.Frame
---@return integer
function metatable.__len(self) return self.rows end

local name_list = is.list_of(is.string)

---@param value any
---@return boolean
function frame.is(value) return getmetatable(value) == metatable end

---@param strings table
---@param name string
---@return accel.Column
local function text_column(strings, name)
  local codes, labels, code_of = {}, {}, {}
  for i = 1, #strings do
    local label = strings[i]
    if type(label) ~= "string" then
      failure.raise("%s[%d] is not a string, as the first is", name, i)
    end
    if not code_of[label] then
      labels[#labels + 1] = label
      code_of[label] = #labels
    end
    codes[i] = code_of[label]
  end
  return { values = array.from(codes, name, "i32"), labels = labels }
end

---@param values any
---@return boolean
local function is_integer_list(values)
  if type(values) ~= "table" then return false end
  for i = 1, math.max(#values, 1) do
    if math.type(values[i]) ~= "integer" then return false end
  end
  return true
end

---@param values any
---@param name string
---@return accel.Column
function frame.read_column(values, name)
  if frame.is(values) then failure.raise("column %s is a frame; use its col", text.show(name)) end
  if type(values) == "table" and type(values[1]) == "string" then
    return text_column(values, name)
  end
  local vector = array.from(values, name, is_integer_list(values) and "i64" or nil)
  if vector.ndim ~= 1 then
    failure.raise(
      "column %s must be a vector, got shape %s",
      text.show(name),
      text.shape(vector.shape)
    )
  end
  return { values = vector }
end

---@param names string[]
---@param column_named fun(name: string): accel.Column
---@return accel.Frame
function frame.assemble(names, column_named)
  local columns, types, device, rows = {}, {}, "cpu", nil
  for _, name in ipairs(names) do
    if columns[name] then failure.raise("two columns are named %s", text.show(name)) end
    columns[name] = column_named(name)
    local length = #columns[name].values
    if length ~= (rows or length) then
      failure.raise(
        "column %s has %s, but %s has %d",
        text.show(name),
        text.count(length, "row"),
        text.show(names[1]),
        rows
      )
    end
    local values = columns[name].values
    rows, types[name] = length, columns[name].labels and "text" or values.dtype
    if device == "cpu" then device = values.device end
  end
  local made =
    { order = names, types = types, device = device, columns = columns, rows = rows or 0 }
  return setmetatable(made, metatable)
end

---@param column accel.Column
---@param device string?
---@return accel.Column
function frame.move_column(column, device)
  return device and { values = array.to(column.values, device), labels = column.labels } or column
end

---@param name string
---@param names string[]
local function raise_no_column(name, names)
  failure.raise("no column is named %s%s", text.show(name), text.suggestion(name, names))
end

local frame_options = { names = { name_list }, device = { is.device } }

--- Columns come in the order of `names`, or else sorted by name.
---@param columns table<string, accel.ArrayLike|string[]>
---@param given { names: string[]?, device: string? }?
---@return accel.Frame
function frame.new(columns, given)
  if not is.plain_table(columns) then
    failure.raise("columns must be a table of named columns, got %s", text.show(columns))
  end
  for name in pairs(columns) do
    options.check("a column's name", is.string, name)
  end
  local wanted = options.read(frame_options, given)
  return frame.assemble(wanted.names or text.sorted_keys(columns), function(name)
    if columns[name] == nil then raise_no_column(name, text.sorted_keys(columns)) end
    return frame.move_column(frame.read_column(columns[name], name), wanted.device)
  end)
end

---@param self accel.Frame
---@param name any
---@return accel.Column
function frame.column(self, name)
  local column = self.columns[options.check("name", is.string, name)]
  if not column then raise_no_column(name, self.names) end
  return column
end

local one_or_more = is.any_of(is.string, name_list)

--- A name or a list of them, as a list of names that the frame has.
---@param self accel.Frame
---@param names any
---@return string[]
function frame.known_names(self, names)
  local list = options.check("names", one_or_more, names)
  list = type(list) == "string" and { list } or list
  for _, name in ipairs(list) do
    frame.column(self, name)
  end
  return list
end

--- A new frame of the same names, with each column changed.
---@param self accel.Frame
---@param change fun(column: accel.Column, name: string): accel.Column
---@return accel.Frame
function frame.map(self, change)
  local names = self.names
  return frame.assemble(names, function(name) return change(frame.column(self, name), name) end)
end

--- The named columns, or all, side by side: f32 if they all are, and otherwise f64; or the
--- complex type of that precision, if any is complex.
---@param self accel.Frame
---@param names string[]?
---@param device string? by default, where the columns are
---@param wanted_type accel.Dtype?
---@return accel.Array
function frame.join(self, names, device, wanted_type)
  local chosen = names == nil and self.names or options.check("names", name_list, names)
  local vectors, dtype = {}, #chosen > 0 and "f32" or "f64"
  for i, name in ipairs(chosen) do
    local column = frame.column(self, name)
    if column.labels then failure.raise("column %s holds text, not numbers", text.show(name)) end
    vectors[i] = column.values
    dtype = dtypes.common(dtype, dtypes.floating(column.values.dtype))
    if column.values.device ~= "cpu" then device = device or column.values.device end
  end
  local matrix = native.empty({ self.rows, #chosen }, wanted_type or dtype, device or "cpu")
  for i, vector in ipairs(vectors) do
    local target <close> = view.slice(matrix, {}, i)
    array.assign(target, vector)
  end
  return matrix
end

return frame
