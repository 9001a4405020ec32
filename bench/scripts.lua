-- Ordinary scripts: scripts.lua WORKLOAD REPEATS. Each is timed once as it is and once with accel
-- installed. It prints its first time, its best time, and numbers by which to check its answer.
local now = require("accel.native").now -- os.clock would count every thread's time

local function list(length, element)
  local values = {}
  for i = 1, length do
    values[i] = element(i)
  end
  return values
end

local function floats(length)
  return list(length, function() return math.random() end)
end

local function random_matrix(size)
  return require "matrix"(list(size, function() return floats(size) end))
end

-- Weights that vary make it depend on where each value is.
local function digest(values)
  local total = 0
  for _, value in ipairs(values) do
    total = total + (type(value) == "table" and digest(value) or value * math.random())
  end
  return total
end

-- Each gives the function to time. It may add one that makes a fresh argument for it, and one that
-- stands in for `digest`.
local workloads = {}

function workloads.mul()
  local a, b = random_matrix(400), random_matrix(400)
  return function() return a * b end
end

-- The library's own inverse is too inexact to compare with, so each is judged by how far it is
-- from undoing the matrix.
function workloads.invert()
  local a, x = random_matrix(400), floats(400)
  local function times(m, v)
    return list(#m, function(i)
      local total = 0
      for j, value in ipairs(v) do
        total = total + m[i][j] * value
      end
      return total
    end)
  end
  local function worst_error(inverse)
    local back = times(a, times(inverse, x))
    return math.max(table.unpack(list(#x, function(i) return math.abs(back[i] - x[i]) end)))
  end
  return function() return a:invert() end, nil, worst_error
end

function workloads.fft()
  local luafft, complex = require "luafft", require "complex"
  local function signal()
    math.randomseed(2) -- afresh, since the library overwrites some of its input
    return list(16384, function() return complex.new(math.random(), math.random()) end)
  end
  return function(points) return luafft.fft(points, false) end, signal
end

function workloads.correlation()
  local stats, x = require "luasf", floats(200000)
  local y = list(#x, function(i) return x[i] + math.random() end)
  return function() return { stats.correlation(x, y) } end
end

function workloads.sort()
  local values = floats(2000000)
  local function sort(copy)
    table.sort(copy)
    return copy
  end
  return sort, function() return table.move(values, 1, #values, 1, {}) end
end

local SMALL_CALLS <const> = 20000

local function small(library, name, a, b)
  return function()
    local result
    for _ = 1, SMALL_CALLS do
      result = library[name](a, b)
    end
    return { result or a }
  end
end

function workloads.small_mul()
  return small(require "matrix", "mul", random_matrix(2), random_matrix(2))
end

function workloads.small_det() return small(require "matrix", "det", random_matrix(2)) end

function workloads.small_sum() return small(require "luasf", "sum", floats(3)) end

function workloads.small_sort() return small(table, "sort", floats(3)) end

math.randomseed(1)
local run, prepare, judge = workloads[arg[1]]()
local calls = arg[1]:find "^small" and SMALL_CALLS or 1
local times, answer = {}, nil
for turn = 1, tonumber(arg[2]) do
  local argument = prepare and prepare()
  local start = now()
  answer = run(argument)
  times[turn] = (now() - start) / calls
end
math.randomseed(3)
print(times[1], math.min(table.unpack(times)), ("%.17g"):format((judge or digest)(answer)))
