--- train_test_split: one split, at random or in order, and if asked in the classes' proportions.
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local is = require "accel.util.constraints"
local labels = require "accel.learn.labels"
local native = require "accel.native"
local none = require "accel.util.none"
local options = require "accel.util.options"
local placement = require "accel.install.placement"
local reduce = require "accel.array.reduce"
local rows = require "accel.learn.splitting.rows"
local sampling = require "accel.random.sampling"
local text = require "accel.util.text"
local workspace = require "accel.learn.workspace"

local holdout = {}

--- 1.0 is refused, since it could mean all the rows or one.
local size = is.such_that("a share between 0 and 1, or a count of rows", function(value)
  if type(value) ~= "number" or value <= 0 then return false end
  return value < 1 or math.type(value) == "integer" or value > 1 and math.tointeger(value) ~= nil
end)

local schema = {
  test_size = { size },
  train_size = { size },
  random_state = { generator.random_state },
  shuffle = { is.boolean, default = true },
  stratify = { is.array_like },
  device = { is.device },
}

---@param wanted table
---@param n integer
---@return integer train, integer test
local function sizes_of(wanted, n)
  local function count(value, round) return value and round(value < 1 and value * n or value) end
  local train = count(wanted.train_size, math.floor)
  local test = count(wanted.test_size or not train and 0.25 or nil, math.ceil)
  train, test = train or math.max(n - test, 0), test or math.max(n - train, 0)
  if train > n - test then
    local asked = text.show(train + 0.0 + test)
    failure.raise("train_size and test_size come to %s rows, but X has %d", asked, n)
  elseif train == 0 or test == 0 then
    failure.raise(
      "of %s, none is left to %s on; change test_size or train_size",
      text.count(n, "row"),
      train == 0 and "train" or "test"
    )
  end
  return train, test
end

---@param on accel.Workspace
---@param rng accel.Generator
---@param a accel.Array
---@return accel.Array
local function shuffled(on, rng, a)
  return on:take(a, on:keep(sampling.even(rng, #a, #a, false, on.device)))
end

--- Shares `count` among classes in proportion to their sizes. The largest remainders round up, and
--- chance decides between equal ones.
---@param on accel.Workspace
---@param rng accel.Generator
---@param sizes accel.Array
---@param count integer
---@return accel.Array
local function apportion(on, rng, sizes, count)
  local total, scaled = reduce.whole("sum", sizes), on:multiply(sizes, count)
  local shares = on:floor_divide(scaled, total)
  local classes = shuffled(on, rng, on:count_up(#sizes))
  local _, sources = on:sort(on:take(on:remainder(scaled, total), classes), true)
  local rounds_up = on:le(on:count_up(#sizes), count - reduce.whole("sum", shares))
  return on:add(shares, on:scatter(rounds_up, on:take(classes, sources), #sizes))
end

---@param on accel.Workspace
---@param rng accel.Generator
---@param strata accel.Labels
---@param train integer
---@param test integer
---@return accel.Array train, accel.Array test
local function stratified(on, rng, strata, train, test)
  local classes, codes = on:encode({ strata }, "leave stratify out, or group the values first")
  local sizes = on:totals(codes, #classes)
  if reduce.whole("min", sizes) < 2 then
    local rare = text.show(labels.list(classes)[reduce.whole("argmin", sizes)])
    failure.raise("stratify has only one row of the class %s, but needs two of each", rare)
  elseif math.min(train, test) < #classes then
    local side, count = test < train and "test" or "train", math.min(train, test)
    failure.raise(
      "%s_size is %s, but stratify has %d classes",
      side,
      text.count(count, "row"),
      #classes
    )
  end
  local to_train = apportion(on, rng, sizes, train)
  local to_test = apportion(on, rng, on:subtract(sizes, to_train), test)
  local mixed = shuffled(on, rng, on:count_up(#codes))
  local class_of, sources = on:sort(on:take(codes, mixed))
  local grouped, train_ends =
    on:take(mixed, sources), on:add(on:subtract(on:cumsum(sizes), sizes), to_train)
  local past_train = on:subtract(on:count_up(#codes), on:take(train_ends, class_of))
  local is_test =
    on:bitwise_and(on:gt(past_train, 0), on:le(past_train, on:take(to_test, class_of)))
  return shuffled(on, rng, on:take(grouped, on:le(past_train, 0))),
    shuffled(on, rng, on:take(grouped, is_test))
end

---@param on accel.Workspace
---@param n integer
---@param wanted table
---@param seed integer
---@param strata accel.Labels?
---@return accel.Array train, accel.Array test
local function indices_of(on, n, wanted, seed, strata)
  local rng, train, test = generator.new(seed), sizes_of(wanted, n)
  if strata then return stratified(on, rng, strata, train, test) end
  local all = wanted.shuffle and shuffled(on, rng, on:count_up(n)) or on:count_up(n)
  return on:slice(all, { 1, train }), on:slice(all, { train + 1, train + test })
end

--- Options in the place of `y` would be taken for a table of columns.
---@param y any
local function check_not_options(y)
  for name in pairs(is.plain_table(y) and schema or {}) do
    if y[name] ~= nil and (name == "stratify" or not is.array_like.accept(y[name])) then
      failure.raise "takes X, y and then one table of options; pass nil for y to split only X"
    end
  end
end

--- Each part is of its whole's kind, and lives where that did.
---@param X any
---@param y any
---@param given table?
---@param extra any
---@return accel.Rows X_train, accel.Rows X_test, accel.Rows? y_train, accel.Rows? y_test
function holdout.split(X, y, given, extra)
  local started, wanted = native.now(), options.read(schema, given)
  if extra ~= nil then failure.raise "takes X, y and then one table of options" end
  check_not_options(y)
  local wholes = { rows.read(X, "X"), y ~= nil and y ~= none and rows.read(y, "y") or nil }
  local strata <close> = wanted.stratify and labels.read(wanted.stratify, "stratify")
  local n, seed = #wholes[1], generator.seed_of(wanted.random_state)
  if wholes[2] then rows.check_count(wholes[2], "y", n) end
  if strata then rows.check_count(strata.values, "stratify", n) end
  if strata and not wanted.shuffle then failure.raise "stratify needs shuffle to be true" end
  local home = rows.home(wholes[1], wholes[2], strata and strata.values)
  return placement.run({
    name = "train_test_split",
    shape = native.is_array(wholes[1]) and wholes[1].shape or { n },
    dtype = native.is_array(wholes[1]) and wholes[1].dtype or "i64",
    work = 0,
    device = wanted.device,
    home = home,
    started = started,
  }, function(device, send_home)
    local on <close> = workspace.new(device, "f32")
    local parts, train, test = {}, indices_of(on, n, wanted, seed, strata)
    local if_away = device == "cpu" and home ~= "cpu" and send_home or nil
    for i, whole in ipairs(wholes) do
      parts[2 * i - 1], parts[2 * i] =
        rows.take(whole, train, if_away), rows.take(whole, test, if_away)
    end
    return table.unpack(parts)
  end)
end

return holdout
