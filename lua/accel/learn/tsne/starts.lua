--- The map that the descent starts from.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local input = require "accel.learn.input"
local native = require "accel.native"
local principal = require "accel.learn.decomposition.principal"
local reduce = require "accel.array.reduce"
local text = require "accel.util.text"

local ops = native.ops

local starts = {}

--- The standard deviation of the first component.
local SPREAD <const> = 1e-4

--- Rows that start at one spot can stay together for good, as all do that a far outlier has
--- squeezed into one float. So principal components get this much noise, the same in every fit.
local JITTER <const> = 1e-5 * SPREAD

--- Beyond this many columns, a Gram matrix costs more than a randomized search.
local WIDEST_GRAM <const> = 500

---@param on accel.Workspace
---@param shape integer[]
---@param deviation number
---@param rng accel.Generator
---@return accel.Array
local function noise(on, shape, deviation, rng)
  local drawn = on:keep(native.empty(shape, on.dtype, on.device))
  return generator.fill(rng, ops.random_normal, drawn, 0, deviation)
end

---@param on accel.Workspace
---@param X accel.Array
---@param count integer
---@param rng accel.Generator
---@return accel.Array
local function principal_components(on, X, count, rng)
  local most = math.min(table.unpack(X.shape))
  if count > most then
    failure.raise(
      'init "pca" needs %d rows and columns for as many components, but X has shape %s; use "random"',
      count,
      text.shape(X.shape)
    )
  end
  local solver = X.shape[2] <= WIDEST_GRAM and principal.covariance_eigh or principal.randomized
  local m <close> = algebra.workspace()
  local spectrum = solver(
    m,
    { X = X, centred = true },
    { count = count + 10, rounds = 7, rng = rng }
  )
  local directions = m:like(principal.components(m, spectrum, count), X)
  local scores = m:keep(ops.project(X, m:like(spectrum.means, X), directions, nil))
  local size = reduce.whole("max", m:map("abs", scores))
  local scaled = m:map("divide", scores, size > 0 and size or 1) -- so that its squares are in range
  local deviation = math.sqrt(reduce.whole("var", m:slice(scaled, {}, 1)))
  local spread = m:map("multiply", scaled, deviation > 0 and SPREAD / deviation or 0)
  return on:add(spread, noise(on, spread.shape, JITTER, generator.new(0)))
end

---@param on accel.Workspace
---@param X accel.Array
---@param parameters table
---@param rng accel.Generator
---@return accel.Array
local function first_points(on, X, parameters, rng)
  local init, count = parameters.init, parameters.n_components
  if init == "random" then
    return noise(on, { #X, count }, SPREAD, rng)
  elseif init == "pca" then
    if parameters.metric == "precomputed" then
      failure.raise 'init "pca" needs the rows themselves; with metric "precomputed", use "random"'
    end
    return principal_components(on, X, count, rng)
  end
  local given = on:keep((input.samples(init, "init")))
  if #given ~= #X or given.shape[2] ~= count then
    failure.raise(
      "init has shape %s, but X's rows and n_components make %dx%d",
      text.shape(given.shape),
      #X,
      count
    )
  end
  return on:keep(input.points(given, "init", X.dtype, X.device))
end

--- A map of one component gets a second column of zeros, which no force moves.
---@param on accel.Workspace
---@param X accel.Array
---@param parameters table
---@param rng accel.Generator
---@return accel.Array
function starts.map(on, X, parameters, rng)
  local inner <close> = on:nested()
  local points, count = first_points(inner, X, parameters, rng), parameters.n_components
  local y = on:full({ #X, math.max(count, 2) }, 0)
  array.assign(inner:slice(y, {}, { 1, count }), points)
  return y
end

return starts
