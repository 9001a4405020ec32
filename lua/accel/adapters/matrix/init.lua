--- davidm/lua-matrix, whose matrices are lists of rows. Its operators call these functions.
local cells = require "accel.adapters.matrix.cells"
local native = require "accel.native"
local numbers = require "accel.adapters.numbers"
local products = require "accel.adapters.matrix.products"
local replacement = require "accel.install.replacement"
local roots = require "accel.adapters.matrix.roots"
local systems = require "accel.adapters.matrix.systems"

local count_cells, count_rows = native.count_cells, native.count_rows

--- The rows and columns of what may be no matrix at all.
---@param m any
---@return integer[]
local function shape_of(m)
  local first = type(m) == "table" and rawget(m, 1)
  return { count_rows(m), count_rows(first) }
end

---@type fun(m: any): accel.CallCost
local function on_cpu(m) return { shape = shape_of(m) } end

---@type fun(a: any, b: any): accel.CallCost
local function product_cost(a, b)
  local cells_moved = count_cells(a) + count_cells(b) + count_rows(a) * shape_of(b)[2]
  return numbers.cost(shape_of(a), 2 * native.count_products(a, b), cells_moved)
end

--- The cost of about so many products or inverses of a square matrix.
---@param steps number
---@return fun(m: any): accel.CallCost
local function cubic_cost(steps)
  return function(m)
    return numbers.cost(shape_of(m), steps * 2 * count_rows(m) ^ 3, 2 * count_cells(m))
  end
end

--- `least` is where each starts to gain. A function's first result is a new matrix, unless
--- `matrices` says how many are.
local FUNCTIONS = {
  mul = { products.mul, least = 700, size = native.count_products, describe = product_cost },
  pow = { products.pow, least = 500, size = native.count_power_products, describe = cubic_cost(4) },
  div = { products.div, least = 5, size = native.count_second_rows, describe = product_cost },
  invert = { systems.invert, least = 5, describe = cubic_cost(1) },
  det = { systems.det, least = 6, matrices = 0 },
  dogauss = { systems.dogauss, least = 8, matrices = 0 },
  sqrt = { roots.sqrt, least = 5, describe = cubic_cost(20), matrices = 2 },
  root = { roots.root, least = 5, describe = cubic_cost(50), matrices = 2 },
  add = { cells.add, least = 144, size = count_cells },
  sub = { cells.sub, least = 144, size = count_cells },
  mulnum = { cells.mulnum, least = 144, size = count_cells },
  divnum = { cells.divnum, least = 144, size = count_cells },
  copy = { cells.copy, least = 144, size = count_cells },
  concath = { cells.concath, least = 144, size = count_cells },
  concatv = { cells.concatv, least = 144, size = count_cells },
  subm = { cells.subm, least = 144, size = native.count_window },
  transpose = { cells.transpose, least = 400, size = count_cells },
  rotl = { cells.rotl, least = 400, size = count_cells },
  rotr = { cells.rotr, least = 400, size = count_cells },
  round = { cells.round, least = 400, size = count_cells, matrices = 0 },
  normf = { cells.normf, least = 1024, size = count_cells, matrices = 0 },
  normmax = { cells.normmax, least = 1024, size = count_cells, matrices = 0 },
}

--- These do their work through other functions of the library's table.
local COMPOSITE = { pow = true, div = true, sqrt = true, root = true }
local BUILDING_BLOCKS = { "mul", "invert", "add", "sub", "mulnum", "divnum", "copy" }

---@param value any
---@return string?
local function source_of(value)
  local debug = package.loaded.debug
  return debug and type(value) == "function" and debug.getinfo(value, "S").source or nil
end

--- A function from another file than the rest may mean something else, and so is never bypassed.
---@param library table
---@return accel.AdaptedFunctions
return function(library)
  local metatable = getmetatable(library:new(1, 1))

  local home = source_of(library.new)

  local function is_own(value)
    while replacement.patch_of[value] do
      value = replacement.patch_of[value].original
    end
    return value == nil or source_of(value) == home
  end

  local function with_metatables(matrices, ...)
    for i = 1, (...) and matrices or 0 do
      setmetatable(select(i, ...), metatable)
    end
    return ...
  end

  local functions = {}
  for name, entry in pairs(FUNCTIONS) do
    local run, matrices = entry[1], entry.matrices or 1
    functions[name] = {
      is_own = is_own,
      least = entry.least,
      size = entry.size,
      describe = entry.describe or on_cpu,
      run = function(call, ...)
        for _, block in ipairs(COMPOSITE[name] and BUILDING_BLOCKS or {}) do
          if not is_own(rawget(library, block)) then
            call.decline "a function that it calls has been replaced"
          end
        end
        return with_metatables(matrices, run(call, ...))
      end,
    }
  end
  return functions
end
