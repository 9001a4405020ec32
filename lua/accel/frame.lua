--- A frame is a list of named columns of one length. A column is a vector, or text.
local array = require "accel.array"
local failure = require "accel.util.failure"
local format = require "accel.array.format"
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
---@field package columns table<string, accel.Column>
---@field package rows integer
---@operator len: integer
local Frame = {}

local metatable = { __name = "accel.frame", __index = {} }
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
local function read_column(values, name)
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
  local columns, rows = {}, nil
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
    rows = length
  end
  return setmetatable({ names = names, columns = columns, rows = rows or 0 }, metatable)
end

---@param name string
---@param names string[]
local function raise_no_column(name, names)
  failure.raise("no column is named %s%s", text.show(name), text.suggestion(name, names))
end

local frame_options = { names = { name_list } }

--- Columns come in the order of `names`, or else sorted by name.
---@param columns table<string, accel.ArrayLike|string[]>
---@param given { names: string[]? }?
---@return accel.Frame
function frame.new(columns, given)
  if not is.plain_table(columns) then
    failure.raise("columns must be a table of named columns, got %s", text.show(columns))
  end
  for name in pairs(columns) do
    options.check("a column's name", is.string, name)
  end
  local names = options.read(frame_options, given).names or text.sorted_keys(columns)
  return frame.assemble(names, function(name)
    if columns[name] == nil then raise_no_column(name, text.sorted_keys(columns)) end
    return read_column(columns[name], name)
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

--- A vector that shares the frame's elements, or for text a new list of strings.
---@param name string
---@return accel.Array|string[]
function Frame:col(name)
  local column = frame.column(self, name)
  if not column.labels then return view.alias(column.values) end
  local strings = array.totable(column.values)
  for i, code in ipairs(strings) do
    strings[i] = column.labels[code]
  end
  return strings
end

---@param names string[]
---@return accel.Frame
function Frame:select(names)
  return frame.assemble(
    options.check("names", name_list, names),
    function(name) return frame.column(self, name) end
  )
end

--- The named columns, or all, side by side: f32 if they all are, and otherwise f64.
---@param self accel.Frame
---@param names string[]?
---@param device string? by default, where the columns are
---@return accel.Array
function frame.join(self, names, device)
  local chosen = names == nil and self.names or options.check("names", name_list, names)
  local vectors, dtype = {}, #chosen > 0 and "f32" or "f64"
  for i, name in ipairs(chosen) do
    local column = frame.column(self, name)
    if column.labels then failure.raise("column %s holds text, not numbers", text.show(name)) end
    vectors[i] = column.values
    if column.values.dtype ~= "f32" then dtype = "f64" end
    if column.values.device ~= "cpu" then device = device or column.values.device end
  end
  local matrix = native.empty({ self.rows, #chosen }, dtype, device or "cpu")
  for i, vector in ipairs(vectors) do
    local target <close> = view.slice(matrix, {}, i)
    array.assign(target, vector)
  end
  return matrix
end

---@param names string[]?
---@return accel.Array
function Frame:matrix(names) return frame.join(self, names) end

--- The heading and the shown cells of one column, padded to one width.
---@param self accel.Frame
---@param name string
---@param indices (integer|false)[]
---@return string[]
local function column_cells(self, name, indices)
  local column, values = self.columns[name], {}
  for i, index in ipairs(indices) do
    local value = index and column.values[index]
    values[i] = not index and "..." or column.labels and column.labels[value] or value
  end
  local cells, widths = { name, table.unpack(format.values(values)) }, {}
  for i, cell in ipairs(cells) do
    cells[i] = cell:gsub("%c", " ")
    widths[i] = utf8.len(cell) or #cell
  end
  local width = math.max(table.unpack(widths))
  for i, cell in ipairs(cells) do
    cells[i] = (" "):rep(width - widths[i]) .. cell
  end
  return cells
end

---@param self accel.Frame
---@return string
function metatable.__tostring(self)
  local indices, lines = format.shown_indices(self.rows, self.rows > 20 and 3 or nil), {}
  for _, name in ipairs(self.names) do
    for i, cell in ipairs(column_cells(self, name, indices)) do
      lines[i] = lines[i] and lines[i] .. "  " .. cell or cell
    end
  end
  table.insert(lines, 1, ("frame %dx%d"):format(self.rows, #self.names))
  return table.concat(lines, "\n")
end

---@param self accel.Frame
---@return integer
function metatable.__len(self) return self.rows end

metatable.__array = Frame.matrix

failure.publish_methods("frame", Frame, metatable.__index, frame.is)

return frame
