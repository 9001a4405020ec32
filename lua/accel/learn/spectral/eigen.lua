--- The leading eigenvectors of a symmetric operator whose eigenvalues are at most 1, by subspace
--- iteration with a Chebyshev filter (Zhou, Saad, Tiago and Chelikowsky, 2006).
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local factors = require "accel.linalg.factors"
local generator = require "accel.random.generator"
local native = require "accel.native"
local progress = require "accel.progress"
local view = require "accel.array.view"

local eigen = {}

--- Up to this size, a dense solve is the quicker.
local TINY_SIZE <const> = 256

--- How much one filter may favour a direction before the others are lost in rounding.
local MOST_GROWTH = { f32 = 1e3, f64 = 1e7 }

--- A round that shrinks the residual by less than this doubles the next one's degree.
local GOOD_GAIN <const> = 100
local FIRST_DEGREE <const>, MOST_DEGREE <const> = 8, 2048

--- `step` gives scale * A x + shift * x + carry * earlier, as a new array.
---@class accel.Operator
---@field size integer
---@field lowest number no eigenvalue is below it
---@field step fun(x: accel.Array, scale: number, shift: number, earlier: any, carry: number): accel.Array

---@class accel.EigenSearch
---@field count integer
---@field known accel.Array orthonormal eigenvectors, as columns, which are left out
---@field tolerance number for the length of each residual
---@field relative_tolerance number? another that will do, as a share of the last value's distance from 1
---@field most_products integer
---@field rng accel.Generator

---@class accel.Eigenpairs
---@field values number[] falling
---@field vectors accel.Array
---@field residual number the longest, or 0 if it is within the tolerance

--- Falling eigenvalues and their vectors, in the widest floats.
---@param on accel.Workspace
---@param symmetric accel.Array
---@return accel.Array, accel.Array
local function falling_pairs(on, symmetric)
  local values, vectors = factors.eigh(on:summary(symmetric), true, true)
  local backwards = { -1, 1, -1 }
  return on:slice(on:keep(values), backwards), on:slice(on:keep(vectors), {}, backwards)
end

--- Orthonormal columns that span what `block` has outside `known`. The inverse square root of the
--- Gram matrix leaves the tall work to products, and a second pass repairs its rounding.
---@param on accel.Workspace
---@param block accel.Array
---@param known accel.Array
---@return accel.Array
function eigen.orthonormal(on, block, known)
  local inner <close> = on:nested()
  for _ = 1, 2 do
    block = inner:subtract(block, inner:product(known, inner:product(inner:t(known), block)))
    local gram = inner:summary(inner:product(inner:t(block), block))
    local lengths = inner:column(inner:divisors(inner:sqrt(inner:diagonal(gram))))
    local cosines = inner:divide(inner:divide(gram, lengths), inner:t(lengths))
    local values, vectors = falling_pairs(inner, cosines)
    local roots = inner:sqrt(inner:maximum(values, algebra.EPSILON[on.dtype]))
    local inverse_root = inner:product(inner:divide(vectors, roots), inner:t(vectors))
    block = inner:product(block, inner:ready(inner:divide(inverse_root, lengths)))
  end
  return on:keep(view.alias(block))
end

--- From the whole matrix.
---@param on accel.Workspace
---@param operator accel.Operator
---@param search accel.EigenSearch
---@return accel.Eigenpairs
function eigen.dense(on, operator, search)
  local inner <close> = on:nested()
  local identity = inner:full({ operator.size, operator.size }, 0)
  array.assign(inner:diagonal(identity), 1)
  local projection = inner:product(search.known, inner:t(search.known))
  -- The known vectors sink below all others.
  local matrix = inner:keep(operator.step(identity, 1, 0, projection, -3))
  local values, vectors = falling_pairs(inner, matrix)
  local wanted = { 1, search.count }
  return {
    values = array.totable(inner:slice(values, wanted)),
    vectors = on:ready(inner:keep(array.copy(inner:slice(vectors, {}, wanted)))),
    residual = 0,
  }
end

--- The best vectors within a block, what the operator makes of them, and how far off they are.
---@param on accel.Workspace
---@param operator accel.Operator
---@param block accel.Array
---@param search accel.EigenSearch
---@return accel.Array vectors, accel.Array images, number[] values, number residual
local function rayleigh_ritz(on, operator, block, search)
  local basis = eigen.orthonormal(on, block, search.known)
  local image = on:keep(operator.step(basis, 1, 0, nil, 0))
  local values, rotation = falling_pairs(on, on:product(on:t(basis), image))
  rotation = on:ready(rotation)
  local vectors, images = on:product(basis, rotation), on:product(image, rotation)
  local errors = on:subtract(images, on:multiply(vectors, on:ready(values)))
  local squares = array.totable(on:along("sum", on:square(errors), 1))
  local longest = 0
  for i = 1, search.count do
    longest = math.max(longest, math.sqrt(squares[i]))
  end
  return vectors, images, array.totable(values), longest
end

---@param x number at least 1
---@return number
local function acosh(x) return math.log(x + math.sqrt(math.max(x * x - 1, 0))) end

--- The interval to damp, and the degree. It ends at the block's last value, or lower if that is so
--- near the last wanted one that this degree could not tell them apart.
---@param state { values: number[], degree: integer, excess: number }
---@param lowest number
---@param count integer
---@param dtype accel.Dtype
---@return { middle: number, radius: number, degree: integer }
local function design_filter(state, lowest, count, dtype)
  local wanted, last = state.values[count], state.values[#state.values]
  lowest = math.min(lowest, last) - 1e-3 * math.abs(lowest) - algebra.EPSILON[dtype]
  local cutoff = math.min(last, wanted - (wanted - lowest) * (2 / state.degree) ^ 2)
  local middle, radius = (cutoff + lowest) / 2, (cutoff - lowest) / 2
  local function degree_for(growth, value) return acosh(growth) / acosh((value - middle) / radius) end
  local safe = degree_for(MOST_GROWTH[dtype], math.max(1, wanted))
  local enough = degree_for(4 * state.excess, wanted) + 1
  local degree = math.max(math.floor(math.min(state.degree, safe, enough)), 1)
  return { middle = middle, radius = radius, degree = degree }
end

--- Applies the Chebyshev polynomial that stays within 1 on that interval, and grows fastest above.
---@param on accel.Workspace
---@param operator accel.Operator
---@param vectors accel.Array
---@param images accel.Array
---@param filter { middle: number, radius: number, degree: integer }
---@return accel.Array
local function apply_filter(on, operator, vectors, images, filter)
  local scale, shift = 2 / filter.radius, -2 * filter.middle / filter.radius
  local first = on:divide(on:subtract(images, on:multiply(vectors, filter.middle)), filter.radius)
  local earlier, latest = view.alias(vectors), view.alias(first)
  for _ = 2, filter.degree do
    local spent <close> = earlier
    earlier, latest = latest, operator.step(latest, scale, shift, spent, -1)
    progress.report(0)
  end
  native.release(earlier)
  return latest
end

--- A few more than are wanted, in whole strips of the sparse product.
---@param count integer
---@return integer
local function block_width(count) return (count + math.max(4, count // 4) + 7) // 8 * 8 end

---@param on accel.Workspace
---@param operator accel.Operator
---@param search accel.EigenSearch
---@return accel.Eigenpairs
function eigen.leading(on, operator, search)
  local width = block_width(search.count)
  if operator.size <= math.max(TINY_SIZE, 4 * (width + search.known.shape[2])) then
    return eigen.dense(on, operator, search)
  end
  local least = math.max(search.tolerance, 32 * algebra.EPSILON[on.dtype])
  local block = native.empty({ operator.size, width }, on.dtype, on.device)
  generator.fill(search.rng, native.ops.random_uniform, block, -1, 1)
  local degree, products, before = FIRST_DEGREE // 2, 0, 0
  while true do
    local round <close> = on:nested()
    local vectors, images, values, residual =
      rayleigh_ritz(round, operator, round:keep(block), search)
    local tolerance = math.max(least, (search.relative_tolerance or 0) * (1 - values[search.count]))
    if residual <= tolerance or products >= search.most_products then
      return {
        values = table.move(values, 1, search.count, 1, {}),
        vectors = on:keep(array.copy(round:slice(vectors, {}, { 1, search.count }))),
        residual = residual > tolerance and residual or 0,
      }
    end
    progress.converging(residual, tolerance, products / search.most_products)
    if residual * GOOD_GAIN > before then degree = math.min(2 * degree, MOST_DEGREE) end
    local state = { values = values, degree = degree, excess = residual / tolerance }
    local filter = design_filter(state, operator.lowest, search.count, on.dtype)
    filter.degree = math.min(filter.degree, search.most_products - products)
    block = apply_filter(round, operator, vectors, images, filter)
    products, before = products + filter.degree, residual
  end
end

return eigen
