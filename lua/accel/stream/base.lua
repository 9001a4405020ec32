--- A stream is a description of rows that lie elsewhere: which parts hold them, and which columns
--- are wanted. It holds nothing open, and each change gives a new one.
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local frame = require "accel.frame"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local text = require "accel.util.text"

local base = {}

--- Frames have `names` and `types`, and arrays `dtype` and `row_shape`.
---@class accel.RowLayout
---@field names string[]?
---@field types table<string, accel.Dtype|"text">?
---@field dtype accel.Dtype?
---@field row_shape integer[]? the axes after the first

---@class accel.PartRequest
---@field names string[]?
---@field types table<string, accel.Dtype|"text">? what the stream will make of them
---@field first integer
---@field count integer? nil for all, where the length is unknown
---@field rows integer the best length for a piece
---@field lead integer the same for the first piece
---@field widen boolean?

--- Each piece is a list of columns, or of the one array. The caller closes their values.
---@class accel.PartReader
---@field next fun(self: accel.PartReader): accel.Column[]?

--- A file, or an array in memory. One with a length can be read from any row.
---@class accel.Part: accel.RowLayout
---@field name string
---@field file accel.WatchedFile?
---@field length integer?
---@field estimate integer? of an unknown length
---@field is_counted boolean? whether a pass has made the estimate exact
---@field typed table<string, boolean>? the columns whose type was asked for
---@field unknown table<string, boolean>? the columns whose cells have shown no type
---@field open fun(self: any, request: accel.PartRequest): accel.PartReader

---@alias accel.PartSpan { part: accel.Part, first: integer, count: integer? }

---@alias accel.Dictionary { labels: string[], code_of: table<string, integer> }

---@class accel.RowStream: accel.RowLayout
---@field rows integer in each chunk but the last
---@field has_given_rows boolean
---@field spans accel.PartSpan[]
---@field picks integer[]? the wanted columns of a matrix
---@field dictionaries table<string, accel.Dictionary> shared by the streams made from this one
---@field is_own boolean? whether its rows are this rank's alone

base.methods = {}
base.metatable = { __name = "accel.stream", __index = base.methods }

--- Large enough to hide the cost of a step, and small enough for the cache and for any card.
local CHUNK_BYTES <const> = 8 << 20

---@param layout accel.RowLayout
---@return integer
function base.row_bytes(layout)
  local bytes = layout.dtype and dtypes.size[layout.dtype] or 0
  for _, length in ipairs(layout.row_shape or {}) do
    bytes = bytes * length
  end
  for _, name in ipairs(layout.names or {}) do
    bytes = bytes + (dtypes.size[layout.types[name]] or dtypes.size.i32)
  end
  return bytes
end

---@param layout accel.RowLayout
---@return integer
local function usual_rows(layout) return math.max(CHUNK_BYTES // math.max(base.row_bytes(layout), 1), 1) end

---@param layout accel.RowLayout
---@param parts accel.Part[]
---@param rows integer?
---@return accel.RowStream
function base.new(layout, parts, rows)
  local self = options.merge(layout, { spans = {} })
  self.rows, self.has_given_rows = rows or usual_rows(layout), rows ~= nil
  for i, part in ipairs(parts) do
    self.spans[i] = { part = part, first = 1, count = part.length }
  end
  return base.with_new_codes(self)
end

--- The same rows, but with no labels known yet, so that a pass finds only those of its own rows.
---@param self accel.RowStream
---@return accel.RowStream
function base.with_new_codes(self)
  local dictionaries = {}
  for name, column_type in pairs(self.types or {}) do
    if column_type == "text" then dictionaries[name] = { labels = {}, code_of = {} } end
  end
  return base.derive(self, { dictionaries = dictionaries })
end

---@param self accel.RowStream
---@param changes table
---@return accel.RowStream
function base.derive(self, changes) return setmetatable(options.merge(self, changes), base.metatable) end

---@param self accel.RowStream
---@param rows any
---@return accel.RowStream
function base.with_rows(self, rows)
  return base.derive(self, { rows = options.check("rows", is.integer(1), rows), has_given_rows = true })
end

--- With as many rows at a time as suit the named columns that it now has, unless they were given.
---@param self accel.RowStream
---@return accel.RowStream
function base.refitted(self)
  return self.has_given_rows and self or base.derive(self, { rows = usual_rows(self) })
end

base.column_list = is.list_of(is.any_of(is.string, is.integer(1)))

--- The names of these columns, which are given by name or by position.
---@param names string[]
---@param columns (string|integer)[]
---@param owner string
---@return string[]
function base.find_names(names, columns, owner)
  local found, by_name, seen = {}, {}, {}
  for _, name in ipairs(names) do
    by_name[name] = name
  end
  for i, key in ipairs(columns) do
    local name = by_name[key] or names[key]
    if not name then
      local hint = type(key) == "string" and text.suggestion(key, names) or ""
      failure.raise("%s has no column %s%s", owner, text.show(key), hint)
    end
    if seen[name] then failure.raise("columns has %s twice", text.show(name)) end
    found[i], seen[name] = name, true
  end
  return found
end

---@param self accel.RowStream
---@param columns (string|integer)[]
---@return accel.RowStream
local function pick_from_matrix(self, columns)
  if #self.row_shape ~= 1 then
    failure.raise("columns picks from a matrix, not from %d axes", #self.row_shape + 1)
  end
  local picks, width = {}, self.row_shape[1]
  for i, column in ipairs(columns) do
    if type(column) == "string" then
      local hint = "give their positions, or name them with the option names"
      failure.raise("an array has no column %s; %s", text.show(column), hint)
    elseif column > width then
      failure.raise("there is no column %d among %d", column, width)
    end
    picks[i] = self.picks and self.picks[column] or column
  end
  return base.derive(self, { picks = picks, row_shape = { #picks } })
end

---@param self accel.RowStream
---@param columns any
---@return accel.RowStream
function base.select(self, columns)
  if type(columns) == "string" then columns = { columns } end
  columns = options.check("columns", base.column_list, columns)
  if #columns == 0 then failure.raise "columns is empty" end
  if not self.names then return pick_from_matrix(self, columns) end
  local names, types = base.find_names(self.names, columns, "the stream"), {}
  for _, name in ipairs(names) do
    types[name] = self.types[name]
  end
  return base.derive(self, { names = names, types = types })
end

--- The count of rows, if it is known without another pass.
---@param self accel.RowStream
---@return integer?
function base.length(self)
  for _, span in ipairs(self.spans) do
    if not span.count and not span.part.is_counted then return nil end
  end
  return base.estimate_length(self)
end

---@param self accel.RowStream
---@return integer
function base.estimate_length(self)
  local total = 0
  for _, span in ipairs(self.spans) do
    total = total + (span.count or span.part.estimate)
  end
  return total
end

--- The array or frame of these vectors, which are in the order of the names.
---@param self accel.RowStream
---@param fields accel.Array[]
---@return any
function base.chunk_of(self, fields)
  if not self.names then return fields[1] end
  local at = 0
  return frame.assemble(self.names, function(name)
    local dictionary = self.dictionaries[name]
    at = at + 1
    return { values = fields[at], labels = dictionary and dictionary.labels }
  end)
end

--- A chunk of no rows, which shows the width, the types and the names.
---@param self accel.RowStream
---@return any
function base.empty(self)
  local fields = {}
  for i, name in ipairs(self.names or {}) do
    fields[i] = native.empty({ 0 }, self.dictionaries[name] and "i32" or self.types[name], "cpu")
  end
  if self.dtype then fields[1] = native.empty({ 0, table.unpack(self.row_shape) }, self.dtype, "cpu") end
  return base.chunk_of(self, fields)
end

---@param self accel.RowStream
---@return string
function base.metatable.__tostring(self)
  local length, cells = base.length(self), {}
  for i, name in ipairs(self.names or {}) do
    cells[i] = ("%s %s"):format(text.show(name), self.types[name])
  end
  if #cells > 8 then cells = { text.count(#cells, "column") } end
  if self.dtype then
    cells[1] = (#self.row_shape > 0 and text.shape(self.row_shape) .. " " or "") .. self.dtype
  end
  return ("stream of %s%s (%s) from %s, %d at a time"):format(
    length and "" or "about ",
    text.count(length or base.estimate_length(self), "row"),
    table.concat(cells, ", "),
    #self.spans == 1 and self.spans[1].part.name or text.count(#self.spans, "file"),
    self.rows
  )
end

return base
