--- A column of 0 and 1 for each category of each column.
local array = require "accel.array"
local categories = require "accel.learn.preprocessing.categories"
local elementwise = require "accel.array.elementwise"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local feature_names = require "accel.learn.feature_names"
local fitted = require "accel.learn.fitted"
local frame = require "accel.frame"
local is = require "accel.util.constraints"
local log = require "accel.install.log"
local native = require "accel.native"
local none = require "accel.util.none"
local one_hot_fit = require "accel.learn.preprocessing.one_hot_fit"
local tabular = require "accel.learn.tabular"
local text = require "accel.util.text"
local view = require "accel.array.view"
local workspace = require "accel.learn.workspace"

local RARE <const> = "infrequent_sklearn"

--- The output columns of one input column. A slot counts from 1 within them, and 0 is none.
---@class accel.OneHotBlock
---@field first integer
---@field slots integer[] of each category
---@field rare_slot integer
---@field meanings any[] of each slot, and at 0 of the dropped one; `none` for the rare categories

---@param model table
---@param j integer
---@param first integer
---@return accel.OneHotBlock
local function block_of(model, j, first)
  local list, slots, meanings = categories.list(model.categories_[j]), {}, {}
  local rare, dropped = (model.infrequent_categories_ or {})[j] or none, (model.drop_idx_ or {})[j]
  local is_rare = categories.places(rare ~= none and categories.list(rare) or {})
  local function give_slot(meaning, is_dropped)
    local slot = is_dropped and 0 or #meanings + 1
    meanings[slot] = meaning
    return slot
  end
  for place, category in ipairs(list) do
    slots[place] = not is_rare[categories.key(category)] and give_slot(category, place == dropped)
  end
  local rare_slot = next(is_rare) and give_slot(none, slots[dropped] == false) or 0
  for place = 1, #list do
    slots[place] = slots[place] or rare_slot
  end
  return { first = first, slots = slots, rare_slot = rare_slot, meanings = meanings }
end

---@param model table
---@return accel.OneHotBlock[], integer width
local function blocks_of(model)
  local blocks, width = {}, 0
  for j = 1, model.n_features_in_ do
    blocks[j] = block_of(model, j, width + 1)
    width = width + #blocks[j].meanings
  end
  return blocks, width
end

---@param model table
---@param X accel.Table
---@param j integer
---@param block accel.OneHotBlock
---@param target accel.Array
local function encode_column(model, X, j, block, target)
  local on <close> = workspace.new(X.device, X.dtype)
  local column, handling = one_hot_fit.column(on, X, j, model.categories_[j]), model.handle_unknown
  local codes = categories.codes(on, column, model.categories_[j])
  local is_unknown = on:eq(codes, 0)
  if handling == "error" or handling == "warn" then
    local row, shown = categories.first_marked(column, is_unknown)
    local problem = row
      and ("%s has %s at row %d, which the fit did not see"):format(X:column_name(j), shown, row)
    if row and handling == "error" then
      failure.raise('%s; handle_unknown = "ignore" would give zeros', problem)
    end
    if row then log.warn("OneHotEncoder:transform: %s", problem) end
  end
  local slots = on:take(on:ready(block.slots, "i32"), codes)
  if handling ~= "ignore" then slots = on:where(is_unknown, block.rare_slot, slots) end
  local width = #block.meanings
  if width == 0 then return end
  local part = on:keep(view.stretch(target, 2, block.first, width))
  elementwise.binary("eq", on:column(slots), on:ready(on:count_up(width), "i32"), part)
end

---@param model table
---@param X accel.Table
---@param context table
---@return accel.Array
local function transform(model, X, context)
  local blocks, width = blocks_of(model)
  local dtype = model.dtype ~= none and model.dtype or context.dtype
  local encoded <close> = native.empty({ #X, width }, dtype, X.device)
  for j, block in ipairs(blocks) do
    encode_column(model, X, j, block, encoded)
  end
  return context.send_back(encoded)
end

--- Each row's slot, plus 1.
---@param on accel.Workspace
---@param X accel.Array
---@param block accel.OneHotBlock
---@return accel.Array
local function places_in(on, X, block)
  if #block.meanings == 0 then return on:full({ #X }, 1, "i64") end
  local part = on:keep(view.stretch(X, 2, block.first, #block.meanings))
  return on:where(on:along("any", part, 2), on:add(on:along("argmax", part, 2), 1), 1)
end

---@param model table
---@param X accel.Array
---@param j integer
---@param block accel.OneHotBlock
---@param dtype accel.Dtype
---@return accel.Column
local function decode_column(model, X, j, block, dtype)
  local on <close> = workspace.new(X.device, dtype)
  local stored, places, values = model.categories_[j], places_in(on, X, block), {}
  if block.meanings[0] == nil and model.handle_unknown == "error" then
    local row = categories.first_marked({ values = places }, on:eq(places, 1))
    if row then failure.raise("row %d marks no category of column %d", row, j) end
  end
  local is_text = type(stored) == "table" and type(stored[1]) == "string"
  for slot = 0, #block.meanings do
    local meaning = block.meanings[slot]
    if meaning == nil or meaning == none then
      meaning = not is_text and 0 / 0 or meaning and RARE or ""
    end
    values[slot + 1] = meaning
  end
  if not is_text then return { values = array.take(on:ready(values), places) } end
  -- "" may be both a category and what zeros mean, and a frame lists each text once.
  local texts = frame.read_column(values, "categories_")
  return {
    values = array.take(on:ready(on:keep(texts.values), "i32"), places),
    labels = texts.labels,
  }
end

---@param model table
---@param X accel.Array
---@param context table
---@return accel.Array|accel.Frame
local function inverse_transform(model, X, context)
  local columns = {}
  for j, block in ipairs((blocks_of(model))) do
    columns[j] = decode_column(model, X, j, block, context.dtype)
  end
  local decoded <close> = tabular.of_columns(columns, feature_names.of_input(model))
  return tabular.send(decoded.has_text and decoded:value() or decoded:join(), context.send_back)
end

---@param category any
---@param dtype accel.Dtype? of the vector that it is from
---@return string
local function spell(category, dtype)
  if category == none then return RARE end
  if category == "" or category ~= category then return "nan" end
  if math.type(category) ~= "float" then return tostring(category) end
  if math.abs(category) < 1e15 and category % 1 == 0 then
    return tostring(math.tointeger(category))
  end
  for digits = 1, 16 do
    local spelt = text.float("%." .. digits .. "g", category)
    local read = tonumber(spelt)
    if read and dtype == "f32" then read = ("f"):unpack(("f"):pack(read)) end
    if read == category then return spelt end
  end
  return text.float("%.17g", category)
end

---@param model table
---@param names string[]
---@return string[]
local function names_out(model, names)
  local found = {}
  for j, block in ipairs((blocks_of(model))) do
    for _, meaning in ipairs(block.meanings) do
      found[#found + 1] = names[j] .. "_" .. spell(meaning, model.categories_[j].dtype)
    end
  end
  return found
end

---@param fit table
local function check_state(fit)
  for _, name in ipairs { "categories_", "infrequent_categories_", "drop_idx_" } do
    if fit[name] and #fit[name] ~= fit.n_features_in_ then
      failure.raise("%s must have an entry for each of %d columns", name, fit.n_features_in_)
    end
  end
  for j, place in ipairs(fit.drop_idx_ or {}) do
    if place ~= none and place > #fit.categories_[j] then
      failure.raise("drop_idx_[%d] is past the last category", j)
    end
  end
end

local category = is.such_that("a string, a number or a boolean", function(value)
  local kind = type(value)
  return kind == "string" or kind == "boolean" or kind == "number" and math.abs(value) ~= math.huge
end)

local category_list = {
  expected = "a list of different strings, numbers or booleans",
  accept = function(value)
    local is_vector = native.is_array(value) and value.ndim == 1
    local list = is.list_of(category).accept(is_vector and array.totable(value) or value)
    local places = categories.places(list or {})
    for place, item in ipairs(list or {}) do
      if type(item) ~= type(list[1]) or places[categories.key(item)] ~= place then return nil end
    end
    return list and #list > 0 and list or nil
  end,
}

local share = is.such_that(
  "a share between 0 and 1",
  function(value) return type(value) == "number" and value > 0 and value < 1 end
)

local dense = is.such_that(
  "false, since arrays are dense",
  function(value) return value == false end
)
local handlings = is.one_of { "error", "ignore", "infrequent_if_exist", "warn" }
local drops = is.any_of(is.none, is.one_of { "first", "if_binary" }, is.list_of(category))
local types = is.any_of(is.one_of { "f32", "f64", "i32", "i64", "u8", "bool" }, is.none)

local function no_work() return 0 end

return estimator.define {
  name = "OneHotEncoder",
  parameters = {
    categories = { is.any_of(is.one_of { "auto" }, is.list_of(category_list)), default = "auto" },
    drop = { drops, default = none },
    dtype = { types, default = none },
    handle_unknown = { handlings, default = "error" },
    max_categories = { is.any_of(is.integer(1), is.none), default = none },
    min_frequency = { is.any_of(is.integer(1), share, is.none), default = none },
    sparse_output = { dense, default = false },
  },
  reader = tabular.reader,
  fit = { work = no_work, run = one_hot_fit.run },
  state = {
    categories_ = { is.list_of(fitted.classes) },
    infrequent_categories_ = { is.list_of(is.any_of(is.none, fitted.classes)), optional = true },
    drop_idx_ = { is.list_of(is.any_of(is.integer(1), is.none)), optional = true },
  },
  check_state = check_state,
  work_per_row = no_work,
  names_out = names_out,
  methods = {
    transform = { delivers_itself = true, run = transform },
    inverse_transform = {
      width = function(model) return (select(2, blocks_of(model))) end,
      delivers_itself = true,
      run = inverse_transform,
    },
  },
}
