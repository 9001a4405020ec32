--- Fills the missing values of each column, of numbers or of text, with one value.
local array = require "accel.array"
local categories = require "accel.learn.preprocessing.categories"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local feature_names = require "accel.learn.feature_names"
local frame = require "accel.frame"
local imputer_fit = require "accel.learn.preprocessing.imputer_fit"
local is = require "accel.util.constraints"
local native = require "accel.native"
local none = require "accel.util.none"
local residence = require "accel.learn.residence"
local tabular = require "accel.learn.tabular"
local workspace = require "accel.learn.workspace"

--- The positions of the columns that are kept, and of those that get an indicator.
---@param model table
---@return integer[] kept, integer[] marked
local function positions_of(model)
  local kept = {}
  for j, statistic in ipairs(categories.list(model.statistics_)) do
    if statistic == statistic and statistic ~= "" then kept[#kept + 1] = j end
  end
  return kept, model.indicator_ and model.indicator_.features_ or {}
end

---@param model table
---@param names string[]
---@return string[]
local function names_out(model, names)
  local found, kept, marked = {}, positions_of(model)
  for _, j in ipairs(kept) do
    table.insert(found, names[j])
  end
  for _, j in ipairs(marked) do
    table.insert(found, "missingindicator_" .. names[j])
  end
  return found
end

---@param model table
---@param X accel.Table
---@param context table
---@return accel.Array
local function fill_matrix(model, X, context)
  local on <close> = workspace.new(X.device, model._dtype)
  local values, mask = imputer_fit.numbers(on, on:keep(X:join()), "X", model.missing_values)
  local filled = on:where(mask, residence.on(model.statistics_, X.device), values)
  local kept, marked = positions_of(model)
  if #kept < X.shape[2] then filled = on:take(filled, on:ready(kept, "i64"), 2) end
  if #marked > 0 then filled = on:join({ filled, on:take(mask, on:ready(marked, "i64"), 2) }, 2) end
  return context.send_back(on:ready(filled, context.dtype))
end

--- Only the labels change, and the codes where two of them become one.
---@param on accel.Workspace
---@param column accel.Column
---@param filler string
---@param marker any
---@return accel.Column filled, accel.Array mask
local function fill_text(on, column, filler, marker)
  local renamed, is_missing = {}, {}
  for code, label in ipairs(column.labels) do
    is_missing[code] = label == "" or label == marker
    renamed[code] = is_missing[code] and filler or label
  end
  local merged, codes = frame.read_column(renamed, "X"), on:ready(column.values, "i64")
  local values = on:take(on:ready(on:keep(merged.values), "i32"), codes)
  return { values = values, labels = merged.labels }, on:take(on:ready(is_missing, "bool"), codes)
end

---@param model table
---@param X accel.Table
---@param context table
---@return accel.Frame
local function fill_columns(model, X, context)
  local on <close> = workspace.new(X.device, model._dtype)
  local filled, masks, columns = {}, {}, {}
  for j, filler in ipairs(model.statistics_) do
    local column = categories.column(on, X, j, type(filler) == "string")
    if column.labels then
      filled[j], masks[j] = fill_text(on, column, filler, model.missing_values)
    else
      local values
      values, masks[j] =
        imputer_fit.numbers(on, column.values, X:column_name(j), model.missing_values)
      filled[j] = { values = on:ready(on:where(masks[j], filler, values), context.dtype) }
    end
  end
  local kept, marked = positions_of(model)
  for _, j in ipairs(kept) do
    table.insert(columns, filled[j])
  end
  for _, j in ipairs(marked) do
    table.insert(columns, { values = on:ready(masks[j], context.dtype) })
  end
  return frame.assemble(names_out(model, feature_names.of_input(model)), function()
    local column = table.remove(columns, 1)
    return { values = context.send_back(column.values), labels = column.labels }
  end)
end

---@param fit table
local function check_state(fit)
  local statistics, width = fit.statistics_, fit.n_features_in_
  if #statistics ~= width or native.is_array(statistics) and statistics.dtype ~= fit._dtype then
    failure.raise("statistics_ must have a value of the fit's type for each of %d columns", width)
  end
  local positions = is.list_of(is.integer(1, width))
  if fit.indicator_ and not positions.accept(fit.indicator_.features_) then
    failure.raise("indicator_.features_ must be %s", positions.expected)
  end
end

---@param model table
---@param X accel.Table
---@param context table
---@return accel.Array|accel.Frame
local function transform(model, X, context)
  check_state(model)
  return (native.is_array(model.statistics_) and fill_matrix or fill_columns)(model, X, context)
end

local finite_or_nan = is.such_that(
  "a finite number or NaN",
  function(value) return type(value) == "number" and math.abs(value) ~= math.huge end
)

local real_vector = is.such_that(
  "a real vector",
  function(value) return native.is_array(value) and array.is_real(value.dtype) and value.ndim == 1 end
)

local number_or_text = is.any_of(finite_or_nan, is.string)
local named_strategy = is.one_of { "mean", "median", "most_frequent", "constant" }

local function no_work() return 0 end

return estimator.define {
  name = "SimpleImputer",
  parameters = {
    missing_values = { number_or_text, default = 0 / 0 },
    strategy = { is.any_of(named_strategy, is.callable), default = "mean" },
    fill_value = { is.any_of(is.number(), is.string, is.none), default = none },
    add_indicator = { is.boolean, default = false },
    keep_empty_features = { is.boolean, default = false },
  },
  takes_nan = true,
  reader = tabular.reader,
  fit = {
    work = function(parameters, rows, columns)
      local sorts = parameters.strategy == "median" or parameters.strategy == "most_frequent"
      return sorts and 20 * rows * math.log(rows, 2) * columns or 0
    end,
    run = imputer_fit.run,
  },
  state = {
    statistics_ = { is.any_of(real_vector, is.list_of(number_or_text)) },
    indicator_ = { is.such_that("a table", is.plain_table), optional = true },
  },
  check_state = check_state,
  work_per_row = no_work,
  names_out = names_out,
  methods = { transform = { delivers_itself = true, run = transform } },
}
