--- KFold and StratifiedKFold. A splitter gives each row a fold, and each fold is tested once.
local array = require "accel.array"
local classes = require "accel.io.saved.classes"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local is = require "accel.util.constraints"
local labels = require "accel.learn.labels"
local log = require "accel.install.log"
local none = require "accel.util.none"
local options = require "accel.util.options"
local order = require "accel.array.order"
local placement = require "accel.install.placement"
local reduce = require "accel.array.reduce"
local rows = require "accel.learn.splitting.rows"
local sampling = require "accel.random.sampling"
local selection = require "accel.array.select"
local text = require "accel.util.text"
local workspace = require "accel.learn.workspace"

local folds = {}

---@class accel.Splitter
---@field n_splits integer
---@field shuffle boolean
---@field random_state integer|accel.Generator|accel.None
local Splitter = {}

local schema = {
  n_splits = { is.integer(2), default = 5 },
  shuffle = { is.boolean, default = false },
  random_state = { generator.random_state, default = none },
}

--- The name of the class that has each metatable.
---@type table<any, string>
local names = {}

---@param value any
---@return boolean
function folds.is_splitter(value) return names[getmetatable(value)] ~= nil end

---@param given any
---@return table
local function read_parameters(given)
  local parameters = options.read(schema, given)
  if parameters.random_state ~= none and not parameters.shuffle then
    failure.raise "random_state has no effect unless shuffle is true"
  end
  return parameters
end

--- Checked again, since a user may have assigned to them.
---@param splitter accel.Splitter
---@return table
local function parameters_of(splitter)
  return read_parameters {
    n_splits = splitter.n_splits,
    shuffle = splitter.shuffle,
    random_state = splitter.random_state,
  }
end

--- A key that is the same within a class, and orders the classes by their first rows.
---@param on accel.Workspace
---@param y accel.Labels
---@param count integer of folds
---@return accel.Array
local function class_keys(on, y, count)
  local found, codes = on:encode({ y }, "use KFold")
  local sizes = on:totals(codes, #found)
  local least, most = reduce.whole("min", sizes), reduce.whole("max", sizes)
  if most < count then
    failure.raise(
      "n_splits is %d, but the largest class of y has %s",
      count,
      text.count(most, "row")
    )
  elseif least < count then
    on:warn(
      "a class of y has only %s, so some of the %d folds lack it",
      text.count(least, "row"),
      count
    )
  end
  local backwards = { -1, 1, -1 } -- of equal places the last counts
  local firsts =
    on:scatter(on:slice(on:count_up(#codes), backwards), on:slice(codes, backwards), #found)
  return on:take(firsts, codes)
end

--- The fold, from 0, of each of n rows in order. The first folds take the rows left over.
---@param on accel.Workspace
---@param n integer
---@param count integer
---@return accel.Array
local function cut(on, n, count)
  local places, size = on:count_up(n, 0), n // count
  local if_among_short = on:floor_divide(on:subtract(places, n % count), size)
  return on:maximum(on:floor_divide(places, size + 1), if_among_short)
end

--- The same by class. The rows, grouped by class, are dealt round the folds, which settles how many
--- of each class a fold gets. Each class then fills its folds in order.
---@param on accel.Workspace
---@param keys accel.Array
---@param count integer
---@return accel.Array
local function deal(on, keys, count)
  local sorted, sources = on:sort(keys)
  local turns = on:remainder(on:count_up(#keys, 0), count)
  local dealt = on:keep(order.sort(on:add(on:multiply(sorted, count), turns), 1))
  return on:scatter(on:remainder(dealt, count), sources, #keys)
end

---@param on accel.Workspace
---@param n integer
---@param count integer
---@param strata accel.Labels?
---@param seed integer|false to shuffle by
---@return accel.Array
local function fold_of_each(on, n, count, strata, seed)
  local keys = strata and class_keys(on, strata, count)
  if not seed then return on:add(keys and deal(on, keys, count) or cut(on, n, count), 1) end
  local mixed = on:keep(sampling.even(generator.new(seed), n, n, false, on.device))
  local in_turn = keys and deal(on, on:take(keys, mixed), count) or cut(on, n, count)
  return on:scatter(on:add(in_turn, 1), mixed, n)
end

--- Settles the seed, so that the function gives the same folds each time. It gives each row's fold,
--- from 1, and leaves any warning in the workspace.
---@param splitter accel.Splitter
---@param n integer of rows
---@return fun(on: accel.Workspace, strata: accel.Labels?): accel.Array
function folds.plan(splitter, n)
  local parameters = parameters_of(splitter)
  local count = parameters.n_splits
  if count > n then failure.raise("n_splits is %d, but X has %s", count, text.count(n, "row")) end
  local seed = parameters.shuffle and generator.seed_of(parameters.random_state)
  return function(on, strata) return fold_of_each(on, n, count, strata, seed) end
end

--- Whether it splits by the classes of y, which must then be there.
---@param splitter accel.Splitter
---@param has_y boolean
---@return boolean
function folds.is_stratified(splitter, has_y)
  local is_stratified = names[getmetatable(splitter)] == "StratifiedKFold"
  if is_stratified and not has_y then failure.raise "y is missing; it gives the classes" end
  return is_stratified
end

local split_options = { device = { is.device } }

--- Each row's fold, from 1, as an i64 vector that lives where the data does.
---@param splitter accel.Splitter
---@param X any
---@param y any
---@param given { device: string? }?
---@return accel.Array assigned, integer count
function folds.assign(splitter, X, y, given)
  local class, parameters = names[getmetatable(splitter)], parameters_of(splitter)
  local wanted, data, count =
    options.read(split_options, given), rows.read(X, "X"), parameters.n_splits
  local has_y, n = y ~= nil and y ~= none, #data
  local strata <close> = folds.is_stratified(splitter, has_y) and labels.read(y, "y") or nil
  local targets = strata and strata.values or has_y and rows.read(y, "y") or nil
  if targets then rows.check_count(targets, "y", n) end
  local name, plan = class .. ":split", folds.plan(splitter, n)
  local assigned, warnings = placement.run({
    name = name,
    shape = { n },
    dtype = "i64",
    work = 0,
    device = wanted.device,
    home = rows.home(data, targets),
  }, function(device, send_home)
    local on <close> = workspace.new(device, "f32")
    return send_home(plan(on, strata)), on.warnings
  end)
  if warnings[1] then log.warn("%s: %s", name, warnings[1]) end
  return assigned, count
end

--- The rows outside a fold and those in it, both rising, beside `assigned`.
---@param assigned accel.Array
---@param fold integer
---@return accel.Array train, accel.Array test
function folds.indices(assigned, fold)
  local outside <close> = elementwise.binary("ne", assigned, fold)
  local inside <close> = elementwise.binary("eq", assigned, fold)
  return selection.true_positions(outside), selection.true_positions(inside)
end

--- As `indices`, but able to fall back if `assigned` is on a card.
---@param name string
---@param assigned accel.Array
---@param fold integer
---@param asked string? the device option
---@return accel.Array train, accel.Array test
local function placed_indices(name, assigned, fold, asked)
  local home = assigned.device
  if home == "cpu" then return folds.indices(assigned, fold) end
  local call =
    { name = name, shape = assigned.shape, dtype = "i64", work = 0, device = asked, home = home }
  return placement.run(call, function(device, send_home)
    local here <close> = array.to(assigned, device)
    local train, test = folds.indices(here, fold)
    return send_home(train), send_home(test)
  end)
end

--- For `for train, test in splitter:split(X, y) do`.
---@param X any
---@param y any
---@param given { device: string? }?
---@return fun(): accel.Array?, accel.Array?
function Splitter:split(X, y, given)
  local name, fold = names[getmetatable(self)] .. ":split", 0
  local assigned, count = folds.assign(self, X, y, given)
  local asked = given and options.read(split_options, given).device
  return failure.public(name, function()
    fold = fold + 1
    if fold <= count then return placed_indices(name, assigned, fold, asked) end
  end)
end

---@return integer
function Splitter:get_n_splits() return parameters_of(self).n_splits end

---@param name string
---@return fun(given: table?): accel.Splitter
local function define(name)
  local metatable = { __name = "accel." .. name, __index = {} }
  function metatable.__tostring(self)
    local form = "%s{n_splits = %s, shuffle = %s, random_state = %s}"
    return form:format(
      name,
      text.show(self.n_splits),
      text.show(self.shuffle),
      text.show(self.random_state)
    )
  end
  names[metatable] = name
  failure.publish_methods(name, Splitter, metatable.__index, folds.is_splitter)
  local function new(given) return setmetatable(read_parameters(given), metatable) end
  classes.define {
    name = "learn." .. name,
    metatable = metatable,
    fields_of = parameters_of,
    restore = new,
  }
  return new
end

folds.KFold, folds.StratifiedKFold = define "KFold", define "StratifiedKFold"

return folds
