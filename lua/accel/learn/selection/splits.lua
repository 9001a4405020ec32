--- The `cv` option: how many folds, a splitter, or the rows of each split.
local failure = require "accel.util.failure"
local folds = require "accel.learn.splitting.folds"
local foreign = require "accel.learn.composition.foreign"
local frame = require "accel.frame"
local is = require "accel.util.constraints"
local labels = require "accel.learn.labels"
local log = require "accel.install.log"
local members = require "accel.learn.composition.members"
local none = require "accel.util.none"
local selection = require "accel.array.select"
local view = require "accel.array.view"

local splits = {}

local DEFAULT_FOLDS <const> = 5

---@param value any
---@return boolean
local function is_pair(value)
  return is.plain_table(value)
    and #value == 2
    and is.array_like.accept(value[1]) ~= nil
    and is.array_like.accept(value[2]) ~= nil
end

local pair_list = is.list_of(is.such_that("{train, test}", is_pair))

splits.constraint = is.any_of(
  is.integer(2),
  is.such_that(
    "a splitter",
    function(value) return type(value) == "table" and type(value.split) == "function" end
  ),
  is.such_that(
    "a list of {train, test}",
    function(value) return pair_list.accept(value) ~= nil and #value > 0 end
  ),
  is.none
)

--- How many there are; for a user's own splitter, a guess.
---@param cv any
---@return number
function splits.count(cv)
  if type(cv) ~= "table" then return cv == none and DEFAULT_FOLDS or cv end
  return cv.split and (tonumber(cv.n_splits) or DEFAULT_FOLDS) or #cv
end

--- `open` readies the splits on a workspace's device, and gives a function for the rows of each.
---@class accel.Splits
---@field count integer
---@field open fun(on: accel.Workspace, y: accel.Target?): fun(split: integer): accel.Array, accel.Array

---@param splitter accel.Splitter
---@param rows integer
---@param has_y boolean
---@return accel.Splits
local function of_splitter(splitter, rows, has_y)
  local is_stratified, plan = folds.is_stratified(splitter, has_y), folds.plan(splitter, rows)
  local function open(on, y)
    local strata <close> = is_stratified and labels.read(y, "y") or nil
    local assigned = plan(on, strata)
    if on.warnings[1] then log.warn("StratifiedKFold: %s", on.warnings[1]) end
    return function(split) return folds.indices(assigned, split) end
  end
  return { count = math.tointeger(splitter.n_splits), open = open }
end

---@param list table[]
---@param rows integer
---@return accel.Splits
local function of_pairs(list, rows)
  if not pair_list.accept(list) or #list == 0 then
    failure.raise "cv must give train and test rows at least once"
  end
  local function open(on)
    local function side(split, which)
      local name = ("cv[%d][%d]"):format(split, which)
      local indices = selection.indices(list[split][which], rows, on.device, name)
      if #indices == 0 then failure.raise("%s has no rows", name) end
      return indices
    end
    return function(split) return side(split, 1), side(split, 2) end
  end
  return { count = #list, open = open }
end

---@param splitter table a user's own
---@param X accel.Table
---@param y accel.Target?
---@return table[]
local function gather_pairs(splitter, X, y)
  local list, as_given = {}, { send_home = view.alias }
  foreign.run(function()
    for train, test in splitter:split(X:public(), foreign.target(y, as_given)) do
      table.insert(list, { train, test })
    end
  end)
  return list
end

--- Settles the splits, so that every candidate and every device gets the same ones.
---@param cv any that the constraint has accepted
---@param model table
---@param X accel.Table
---@param y accel.Target?
---@return accel.Splits
function splits.plan(cv, model, X, y)
  if type(cv) ~= "table" then
    local is_labelled = y and (frame.is(y) or y.size == #y) and members.is_classifier(model)
    cv = (is_labelled and folds.StratifiedKFold or folds.KFold) { n_splits = splits.count(cv) }
  end
  if folds.is_splitter(cv) then return of_splitter(cv, #X, y ~= nil) end
  return of_pairs(cv.split and gather_pairs(cv, X, y) or cv, #X)
end

return splits
