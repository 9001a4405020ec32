--- What a OneHotEncoder learns of each column: its categories, the rare ones, and the one to drop.
local array = require "accel.array"
local categories = require "accel.learn.preprocessing.categories"
local failure = require "accel.util.failure"
local native = require "accel.native"
local none = require "accel.util.none"
local residence = require "accel.learn.residence"
local text = require "accel.util.text"
local workspace = require "accel.learn.workspace"

local one_hot_fit = {}

--- Column `j` of X, which must be finite or NaN.
---@param on accel.Workspace
---@param X accel.Table
---@param j integer
---@param known accel.Classes? its categories
---@param source string? where those come from
---@return accel.Column
function one_hot_fit.column(on, X, j, known, source)
  local is_text = known and type(known) == "table" and type(known[1]) == "string"
  local column = categories.column(on, X, j, is_text, source)
  column.values = on:ready(column.values, column.values.dtype)
  local row = array.is_real(column.values.dtype)
    and native.ops.value_range(column.values) > 0
    and categories.first_marked(column, on:eq(on:abs(column.values), math.huge))
  if row then failure.raise("X has infinity at row %d, %s", row, X:column_name(j)) end
  return column
end

--- Numbers become a vector on the host, in the column's type if that is floating.
---@param list any[]
---@param column_type accel.Dtype
---@return accel.Classes
local function as_stored(list, column_type)
  if type(list[1]) ~= "number" then return table.move(list, 1, #list, 1, {}) end
  local dtype = array.is_real(column_type) and column_type or "i64"
  for _, category in ipairs(list) do
    if dtype == "i64" and not math.tointeger(category) then dtype = "f64" end
  end
  return array.from(list, "categories", dtype)
end

--- Of categories that are equally common, the earlier is the first to count as rare.
---@param parameters table
---@param counts integer[]
---@param rows integer
---@return table<integer, true> by place
local function find_rare(parameters, counts, rows)
  local least, most = parameters.min_frequency, parameters.max_categories
  least = least == none and 0 or least < 1 and least * rows or least
  local is_rare, rising, common = {}, {}, 0
  for place, count in ipairs(counts) do
    is_rare[place], rising[place] = count < least or nil, place
    common = common + (count < least and 0 or 1)
  end
  if most == none or most > common then return is_rare end
  table.sort(
    rising,
    function(a, b) return counts[a] < counts[b] or counts[a] == counts[b] and a < b end
  )
  for rank = 1, #rising - (most - 1) do
    is_rare[rising[rank]] = true
  end
  return is_rare
end

---@param drop any the parameter
---@param j integer
---@param stored accel.Classes
---@param is_rare table<integer, true>
---@param name string of the column
---@return integer|accel.None
local function find_dropped(drop, j, stored, is_rare, name)
  if type(drop) == "table" then
    local is_narrow = stored.dtype == "f32" and type(drop[j]) == "number"
    local wanted = is_narrow and ("f"):unpack(("f"):pack(drop[j])) or drop[j]
    local place = categories.places(categories.list(stored))[categories.key(wanted)]
    if not place or is_rare[place] then
      local what = place and "an infrequent category" or "not a category"
      failure.raise("drop[%d] is %s, which is %s of %s", j, text.show(drop[j]), what, name)
    end
    return place
  end
  local groups, first = next(is_rare) and 1 or 0, nil
  for place = 1, #stored do
    if not is_rare[place] then
      groups, first = groups + 1, first or place
    end
  end
  return (drop == "first" or groups == 2) and (first or 1) or none
end

---@param parameters table
---@param X accel.Table
---@param j integer
---@param groups_rare boolean
---@return accel.Classes all, accel.Classes|accel.None rare, integer|accel.None dropped
local function fit_column(parameters, X, j, groups_rare)
  local on <close> = workspace.new(X.device, X.dtype)
  local given = parameters.categories ~= "auto" and parameters.categories[j] or nil
  local column = one_hot_fit.column(on, X, j, given, "categories")
  local dtype, name = column.values.dtype, X:column_name(j)
  local stored, is_rare, rare = as_stored(given or categories.find(on, column), dtype), {}, {}
  if given and parameters.handle_unknown == "error" then
    local row, shown =
      categories.first_marked(column, on:eq(categories.codes(on, column, stored), 0))
    if row then
      failure.raise("%s has %s at row %d, which is not in categories", name, shown, row)
    end
  end
  if groups_rare then
    local codes = categories.codes(on, column, stored)
    is_rare = find_rare(parameters, array.totable(on:totals(codes, #stored)), #X)
    for place, category in ipairs(categories.list(stored)) do
      if is_rare[place] then rare[#rare + 1] = category end
    end
  end
  return stored,
    #rare > 0 and as_stored(rare, dtype) or none,
    parameters.drop ~= none and find_dropped(parameters.drop, j, stored, is_rare, name) or none
end

---@param parameters table
---@param X accel.Table
---@param context accel.FitContext
---@return table
function one_hot_fit.run(parameters, X, context)
  for _, name in ipairs { "categories", "drop" } do
    local list = parameters[name]
    if list ~= none and type(list) == "table" and #list ~= X.shape[2] then
      local count = text.count(X.shape[2], "column")
      failure.raise("%s has length %d, but X has %s", name, #list, count)
    end
  end
  local function sent(stored)
    if stored == none or type(stored) == "table" then return stored end
    local at_home = context.send_home(stored)
    residence.remember(at_home, stored)
    return at_home
  end
  local groups_rare = parameters.min_frequency ~= none or parameters.max_categories ~= none
  local all, rare, dropped = {}, {}, {}
  for j = 1, X.shape[2] do
    all[j], rare[j], dropped[j] = fit_column(parameters, X, j, groups_rare)
    all[j], rare[j] = sent(all[j]), sent(rare[j])
  end
  return {
    categories_ = all,
    infrequent_categories_ = groups_rare and rare or nil,
    drop_idx_ = parameters.drop ~= none and dropped or nil,
  }
end

return one_hot_fit
