--- The different values of a column. As a list they are plain Lua values on the host, of which NaN
--- and "" are the missing one; whatever has a value for each row stays on the column's device.
local array = require "accel.array"
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local labels = require "accel.learn.labels"
local native = require "accel.native"
local reduce = require "accel.array.reduce"
local residence = require "accel.learn.residence"
local text = require "accel.util.text"
local view = require "accel.array.view"

local categories = {}

local MISSING <const> = {}

--- A category as a key of a table, which NaN cannot be. Booleans are 0 and 1.
---@param category any
---@return any
function categories.key(category)
  if type(category) == "boolean" then return category and 1 or 0 end
  return category ~= category and MISSING or category
end

--- The place of each category, by its key.
---@param list any[]
---@return table<any, integer>
function categories.places(list)
  local places = {}
  for place, category in ipairs(list) do
    places[categories.key(category)] = place
  end
  return places
end

--- A fitted vector or list, as a list.
---@param stored accel.Classes
---@return any[]
function categories.list(stored)
  if type(stored) == "table" then return stored end
  return array.totable(residence.on(stored --[[@as accel.Array]], "cpu"))
end

--- Column `j` of X. One of nothing but NaN stands for missing text, as it does in a CSV file.
---@param on accel.Workspace
---@param X accel.Table
---@param j integer
---@param is_text boolean? what it must hold, if that is known
---@param source string? what says so
---@return accel.Column
function categories.column(on, X, j, is_text, source)
  local column = X:column(j)
  local values = on:keep(column.values)
  if dtypes.part[values.dtype] then
    failure.raise("%s must be real, got %s", X:column_name(j), values.dtype)
  end
  if is_text == nil or is_text == (column.labels ~= nil) then return column end
  if is_text and reduce.whole("all", on:isnan(values)) then
    return { values = on:full({ #X }, 1, "i32"), labels = { "" } }
  end
  local found, wanted = is_text and "numbers" or "text", is_text and "text" or "numbers"
  failure.raise("%s holds %s, but %s has %s", X:column_name(j), found, source or "the fit", wanted)
  return column
end

--- How often each text occurs, leaving out those that do not.
---@param on accel.Workspace
---@param column accel.Column
---@return table<string, integer>
function categories.count_texts(on, column)
  local counts, texts = {}, column.labels or {}
  for code, count in ipairs(array.totable(on:totals(column.values, #texts))) do
    if count > 0 then counts[texts[code]] = (counts[texts[code]] or 0) + count end
  end
  return counts
end

--- The keys in the order of their bytes, with "" last.
---@param counts table<string, integer>
---@return string[]
function categories.sorted_texts(counts)
  local texts = {}
  for label in pairs(counts) do
    if label ~= "" then texts[#texts + 1] = label end
  end
  if #texts > 1 then
    local unsorted <close> = labels.read(texts, "X")
    texts = labels.encode({ unsorted }, "cpu", false) --[[@as table]]
  end
  if counts[""] then texts[#texts + 1] = "" end
  return texts
end

--- Those that occur, sorted, with the missing one last.
---@param on accel.Workspace
---@param column accel.Column without infinity
---@return any[]
function categories.find(on, column)
  if column.labels then return categories.sorted_texts(categories.count_texts(on, column)) end
  local values, list = column.values, {}
  local has_gaps = array.is_real(values.dtype) and reduce.whole("any", on:isnan(values))
  local present = has_gaps and on:take(values, on:eq(values, values)) or values
  if #present > 0 then
    local given <close> = labels.read(present, "X")
    list = labels.list((on:encode({ given }, false)))
  end
  if has_gaps then list[#list + 1] = 0 / 0 end
  return list
end

--- For each row of a text column, the entry of `by_label` for its text, or else 0.
---@param on accel.Workspace
---@param column accel.Column
---@param by_label table<any, integer>
---@return accel.Array
function categories.look_up(on, column, by_label)
  local by_code = {}
  for code, label in ipairs(column.labels) do
    by_code[code] = by_label[label] or 0
  end
  return on:take(on:ready(by_code, "i64"), on:ready(column.values, "i64"))
end

--- Each row's place among some categories of the column's kind, or 0.
---@param on accel.Workspace
---@param column accel.Column
---@param stored accel.Classes
---@return accel.Array
function categories.codes(on, column, stored)
  local places = categories.places(categories.list(stored))
  if column.labels then return categories.look_up(on, column, places) end
  local known_type = native.is_array(stored) and stored.dtype or "u8"
  local dtype = known_type == "f32" and "f32" or dtypes.common(known_type, column.values.dtype)
  local values, sorted, sources = on:ready(column.values, dtype), {}, {}
  for key in pairs(places) do
    if key ~= MISSING then sorted[#sorted + 1] = key end
  end
  table.sort(sorted)
  for rank, key in ipairs(sorted) do
    sources[rank] = places[key]
  end
  local otherwise = places[MISSING] and on:where(on:isnan(values), places[MISSING], 0) or 0
  if #sorted == 0 then
    return otherwise --[[@as accel.Array]]
  end
  local known = on:ready(sorted, dtype)
  local ranks = on:minimum(on:keep(native.ops.search_sorted(known, values, false)), #sorted)
  local is_known = on:eq(on:take(known, ranks), values)
  return on:where(is_known, on:take(on:ready(sources, "i64"), ranks), otherwise)
end

--- The first row that a mask marks, and the column's value there as a message shows it.
---@param column accel.Column
---@param mask accel.Array
---@return integer? row, string? shown
function categories.first_marked(column, mask)
  if not reduce.whole("any", mask) then return nil end
  local row = reduce.whole("argmax", mask)
  local value = view.slice(column.values, row)
  return row, text.show(column.labels and column.labels[value] or value)
end

return categories
