--- The parameters that both forests have, and what they come to for the data of a fit.
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local is = require "accel.util.constraints"
local none = require "accel.util.none"
local options = require "accel.util.options"
local text = require "accel.util.text"

local settings = {}

local MOST_TREES <const>, MOST_DRAWS <const> = 1 << 20, (1 << 31) - 1

--- As in Python, 1.0 is a share and 1 a count.
---@param most number
---@return accel.Constraint
local function share_up_to(most)
  return is.such_that(
    most < math.huge and "a float above 0 and at most " .. text.show(most) or "a float above 0",
    function(value)
      return math.type(value) == "float" and value > 0 and value <= most and value < math.huge
    end
  )
end

---@param most number
---@return accel.Constraint
local function from_zero_to(most)
  return is.such_that(
    "a number from 0 to " .. text.show(most),
    function(value) return type(value) == "number" and value >= 0 and value <= most end
  )
end

local share = share_up_to(1)

---@param max_features any the default
---@param own accel.Schema
---@return accel.Schema
function settings.parameters(max_features, own)
  return options.merge({
    n_estimators = { is.integer(1, MOST_TREES), default = 100 },
    max_depth = { is.any_of(is.integer(1), is.none), default = none },
    min_samples_split = { is.any_of(share, is.integer(2)), default = 2 },
    min_samples_leaf = { is.any_of(share, is.integer(1)), default = 1 },
    min_weight_fraction_leaf = { from_zero_to(0.5), default = 0 },
    max_features = {
      is.any_of(is.one_of { "sqrt", "log2" }, share, is.integer(1), is.none),
      default = max_features,
    },
    max_leaf_nodes = { is.any_of(is.integer(2), is.none), default = none },
    min_impurity_decrease = { is.number { at_least = 0 }, default = 0 },
    bootstrap = { is.boolean, default = true },
    max_samples = { is.any_of(share_up_to(math.huge), is.integer(1), is.none), default = none },
    oob_score = { is.boolean, default = false },
    warm_start = { is.boolean, default = false },
    random_state = { generator.random_state, default = none },
  }, own)
end

---@param parameters table
function settings.check(parameters)
  if parameters.bootstrap then return end
  if parameters.oob_score then failure.raise "oob_score needs bootstrap = true" end
  if parameters.max_samples ~= none then failure.raise "max_samples needs bootstrap = true" end
end

--- How many columns a node tries.
---@param wanted any the parameter max_features
---@param columns integer
---@return integer
function settings.features(wanted, columns)
  local count = wanted == none and columns
    or wanted == "sqrt" and math.sqrt(columns)
    or wanted == "log2" and math.log(columns, 2)
    or math.type(wanted) == "float" and wanted * columns
    or wanted
  return math.max(math.min(math.floor(count), columns), 1)
end

--- The size of each tree's bootstrap sample.
---@param wanted any the parameter max_samples
---@param rows integer
---@param weight number of them all
---@return integer
function settings.draws(wanted, rows, weight)
  local count = wanted == none and rows
    or math.type(wanted) == "float" and wanted * weight
    or wanted
  if count > MOST_DRAWS then
    failure.raise("max_samples comes to %s rows, more than %d", text.show(count), MOST_DRAWS)
  end
  return math.max(math.floor(count), 1)
end

---@param wanted number
---@param rows integer
---@return integer
local function rows_of(wanted, rows)
  return math.ceil(math.type(wanted) == "float" and wanted * rows or wanted)
end

--- The arguments of `forest_grow`, from `max_features` on.
---@param parameters table
---@param rows integer
---@param columns integer
---@return number[]
function settings.limits(parameters, rows, columns)
  local depth, leaves = parameters.max_depth, parameters.max_leaf_nodes
  return {
    settings.features(parameters.max_features, columns),
    math.min(depth == none and rows or depth, leaves == none and rows or leaves - 1),
    math.max(rows_of(parameters.min_samples_split, rows), 2),
    rows_of(parameters.min_samples_leaf, rows),
    parameters.min_weight_fraction_leaf,
    parameters.min_impurity_decrease,
  }
end

--- A rough count of a fit's operations.
---@param parameters table
---@param rows number
---@param columns integer
---@return number
function settings.work(parameters, rows, columns)
  local depth = math.log(rows + 1, 2)
  depth = parameters.max_depth == none and depth or math.min(depth, parameters.max_depth)
  local tried = settings.features(parameters.max_features, columns)
  return 100 * rows * (10 * columns + parameters.n_estimators * tried * depth)
end

return settings
