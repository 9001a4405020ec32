--- What a SimpleImputer learns: a value to fill each column with, and which columns have gaps.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local categories = require "accel.learn.preprocessing.categories"
local failure = require "accel.util.failure"
local input = require "accel.learn.input"
local native = require "accel.native"
local none = require "accel.util.none"
local order = require "accel.array.order"
local selection = require "accel.array.select"
local text = require "accel.util.text"
local workspace = require "accel.learn.workspace"

local ops = native.ops

local imputer_fit = {}

local NAN <const>, TEXT_FILLER <const> = 0 / 0, "missing_value"

--- Checked numbers with NaN for each missing one, and a mask of those.
---@param on accel.Workspace
---@param values accel.Array
---@param name string
---@param marker any the parameter `missing_values`
---@param is_fit boolean?
---@return accel.Array values, accel.Array mask
function imputer_fit.numbers(on, values, name, marker, is_fit)
  local is_marked = type(marker) == "number" and marker == marker
  local check = is_marked and input.points or input.points_with_gaps
  local ready = on:keep(check(values, name, on.dtype, on.device, is_fit))
  if not is_marked then return ready, on:isnan(ready) end
  local mask = on:eq(ready, marker)
  return on:where(mask, NAN, ready), mask
end

--- Each gives a value for each column of a matrix, passing over NaN.
---@type table<string, fun(on: accel.Workspace, X: accel.Array, parameters: table): accel.Array>
local strategies = {}

function strategies.mean(on, X)
  local m <close> = algebra.workspace()
  return on:ready(m:along("mean", X, 1, { skip_nan = true, wide = true }))
end

function strategies.median(on, X)
  local sorted = on:keep(order.sort(on:t(X), 2))
  local half = on:full({ 1 }, 0.5, array.widest_real(on.device))
  return on:slice(on:keep(ops.quantiles(sorted, half, "linear", true)), 1)
end

--- The least of the commonest values.
function strategies.most_frequent(on, X)
  local sorted, modes = on:keep(order.sort(on:t(X), 2)), on:full({ X.shape[2] }, 0)
  for j = 1, #modes do
    local inner <close> = on:nested()
    local line = inner:slice(sorted, j)
    local starts = inner:keep(selection.true_positions(inner:keep(order.first_of_each(line))))
    local bounds = inner:join { starts, inner:full({ 1 }, #line + 1, "i64") }
    local values, lengths =
      inner:take(line, starts), inner:subtract(inner:slice(bounds, { 2 }), starts)
    local longest = inner:along("argmax", inner:where(inner:isnan(values), 0, lengths), 1)
    array.assign(inner:slice(modes, { j, j }), inner:take(values, longest))
  end
  return modes
end

function strategies.constant(on, X, parameters)
  if type(parameters.fill_value) == "string" then
    failure.raise("fill_value is %s, but X holds numbers", text.show(parameters.fill_value))
  end
  return on:full({ X.shape[2] }, parameters.fill_value ~= none and parameters.fill_value or 0)
end

---@param on accel.Workspace
---@param X accel.Array
---@param parameters table
---@return accel.Array
local function by_function(on, X, parameters)
  local values = {}
  for j = 1, X.shape[2] do
    local inner <close> = on:nested()
    local column = inner:slice(X, {}, j)
    local present = inner:take(column, inner:eq(column, column))
    values[j] = #present == 0 and NAN or parameters.strategy(array.copy(present))
    if type(values[j]) ~= "number" or math.abs(values[j]) == math.huge then
      failure.raise("strategy must return a finite number, got %s", text.show(values[j]))
    end
  end
  return on:ready(values)
end

--- Each column's statistic, which is NaN for one to be dropped; and how many values each lacks.
---@param on accel.Workspace
---@param parameters table
---@param values accel.Array a matrix, or one column as a vector
---@param name string
---@return accel.Array, integer[]
local function fit_numbers(on, parameters, values, name)
  local X, mask = imputer_fit.numbers(on, values, name, parameters.missing_values, true)
  local shape, strategy = { #X, X.shape[2] or 1 }, parameters.strategy
  local gaps = on:along("sum", on:reshape(mask, shape), 1)
  local found = (strategies[strategy] or by_function)(on, on:reshape(X, shape), parameters)
  local if_empty = not parameters.keep_empty_features and NAN
    or strategy == "constant" and found
    or 0
  return on:where(on:eq(gaps, #X), if_empty, found), array.totable(gaps)
end

--- The text to fill with, which is "" for a column to be dropped; and how many values it lacks.
---@param on accel.Workspace
---@param parameters table
---@param column accel.Column
---@param name string
---@return string, integer
local function fit_text(on, parameters, column, name)
  local strategy, filler = parameters.strategy, parameters.fill_value
  if strategy ~= "most_frequent" and strategy ~= "constant" then
    failure.raise('%s holds text, which needs the strategy "most_frequent" or "constant"', name)
  elseif strategy == "constant" and type(filler) == "number" then
    failure.raise("fill_value is %s, but %s holds text", text.show(filler), name)
  end
  local counts, best, most, present = categories.count_texts(on, column), nil, 0, 0
  for _, label in ipairs(categories.sorted_texts(counts)) do
    if label ~= "" and label ~= parameters.missing_values then
      present = present + counts[label]
      if counts[label] > most then
        best, most = label, counts[label]
      end
    end
  end
  local gaps = #column.values - present
  if not best and not parameters.keep_empty_features then return "", gaps end
  if strategy ~= "constant" then return best or TEXT_FILLER, gaps end
  return type(filler) == "string" and filler or TEXT_FILLER, gaps
end

---@param parameters table
---@param X accel.Table
---@return any[] statistics, integer[] gaps
local function fit_each(parameters, X)
  local statistics, gaps = {}, {}
  for j = 1, X.shape[2] do
    local on <close> = workspace.new(X.device, X.dtype)
    local column = categories.column(on, X, j)
    if column.labels then
      statistics[j], gaps[j] = fit_text(on, parameters, column, X:column_name(j))
    else
      local found, counts = fit_numbers(on, parameters, column.values, X:column_name(j))
      statistics[j], gaps[j] = array.item(found), counts[1]
    end
  end
  return statistics, gaps
end

---@param parameters table
---@param X accel.Table
---@return table, string?
function imputer_fit.run(parameters, X)
  if parameters.fill_value ~= none and parameters.strategy ~= "constant" then
    failure.raise 'fill_value has no effect unless strategy is "constant"'
  end
  local on <close> = workspace.new(X.device, X.dtype)
  local statistics, gaps
  if X.has_text then
    statistics, gaps = fit_each(parameters, X)
  else
    statistics, gaps = fit_numbers(on, parameters, on:keep(X:join()), "X")
    statistics = array.copy(statistics)
  end
  local with_gaps, empty = {}, {}
  for j, count in ipairs(gaps) do
    if count > 0 then table.insert(with_gaps, j) end
    if count == #X and not parameters.keep_empty_features then
      table.insert(empty, X:column_name(j))
    end
  end
  if #empty == #gaps and not parameters.add_indicator then
    failure.raise "every value of X is missing; keep_empty_features = true would fill them"
  end
  local indicator = parameters.add_indicator and { features_ = with_gaps } or nil
  return { statistics_ = statistics, indicator_ = indicator },
    empty[1] and "there are no values in " .. table.concat(empty, ", ") .. ", which transform drops"
end

return imputer_fit
