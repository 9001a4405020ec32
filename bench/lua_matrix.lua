-- An ordinary lua-matrix script: lua_matrix.lua SIZE REPEATS. It is timed once as it is and once
-- with accel installed, and prints its best time and a digest of the product.
local matrix = require "matrix"
local now = require("accel.native").now -- os.clock would count every thread's time

local size, repeats = tonumber(arg[1]), tonumber(arg[2])

local function random_matrix()
  local rows = {}
  for i = 1, size do
    rows[i] = {}
    for j = 1, size do
      rows[i][j] = math.random()
    end
  end
  return matrix(rows)
end

math.randomseed(1)
local a, b = random_matrix(), random_matrix()
local best, product = math.huge, nil
for _ = 1, repeats do
  local start = now()
  product = a * b
  best = math.min(best, now() - start)
end

local digest = 0
for i = 1, size do
  for j = 1, size do
    digest = digest + product[i][j] * math.random()
  end
end
print(best, digest)
