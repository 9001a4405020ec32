--- A fit to wide data whose only penalty is on squares lies in the span of the rows, where X is square.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local definite = require "accel.learn.definite"
local factors = require "accel.linalg.factors"
local native = require "accel.native"
local reduce = require "accel.array.reduce"
local rows = require "accel.learn.linear.rows"

local ops = native.ops

local span = {}

--- X in an orthonormal basis of its rows, and the ways into that basis and back for rows of coefficients.
---@class accel.Span
---@field square accel.Array
---@field into fun(w: accel.Array): accel.Array
---@field back fun(z: accel.Array): accel.Array

--- Nil if the rows nearly depend on each other, and `slack` is too little to part them.
---@param m accel.Algebra
---@param found accel.RowProducts
---@param slack number
---@return accel.Array?
local function factor_of(m, found, slack)
  local diagonal = m:diagonal(found.products)
  local rounding = reduce.whole("sum", diagonal) * algebra.EPSILON[found.roots.dtype]
  local lower = definite.factor(m, found.products, true)
  if lower and definite.least_eigenvalue(m, lower) > 1e6 * rounding then return lower end
  if 4 * rounding > slack then return nil end
  ops.map(diagonal, "add", diagonal.dtype, diagonal, 4 * rounding)
  return definite.factor(m, found.products, true)
end

--- With no copy of X.
---@param m accel.Algebra
---@param X accel.Array
---@param slack number
---@return accel.Span?
local function from_products(m, X, slack)
  local data = { X = X, centred = false }
  local found = rows.multiply(m, data)
  local lower = factor_of(m, found, slack)
  return lower
    and {
      square = m:like(lower, found.roots),
      into = function(w)
        local scores = m:keep(ops.project(X, nil, m:like(w, X), nil))
        return m:t(definite.substitute(m, lower, m:like(scores, lower), true))
      end,
      back = function(z)
        local duals = definite.substitute(m, m:t(lower), m:like(m:t(z), lower), false)
        return m:t((rows.combine(m, data, found, duals)))
      end,
    }
end

---@param m accel.Algebra
---@param X accel.Array
---@return accel.Span
local function from_reflections(m, X)
  local wide = m:keep(array.ready(X, array.widest_real(X.device)))
  local basis, triangle = m:keep(factors.qr(m:t(wide), "reduced"))
  return {
    square = m:like(m:t(triangle), basis),
    into = function(w) return m:product(m:like(w, basis), basis) end,
    back = function(z) return m:product(m:like(z, basis), m:t(basis)) end,
  }
end

--- Calls `improve` with the fit and with X in a basis of the span, and turns the fit back.
---@param fit accel.Array with the layout of iteration.pass
---@param X accel.Array
---@param slack number how much may be added to each row's squared length without harm
---@param improve fun(fit: accel.Array, X: accel.Array): integer, boolean
---@return integer, boolean
function span.within(fit, X, slack, improve)
  local m <close> = algebra.workspace()
  local basis = from_products(m, X, slack) or from_reflections(m, X)
  local within = m:keep(native.empty({ #fit, 1 + #X }, "f64", "cpu"))
  local function turn(from, to, convert)
    array.assign(m:slice(to, {}, 1), m:slice(from, {}, 1))
    array.assign(m:slice(to, {}, { 2 }), m:like(convert(m:slice(from, {}, { 2 })), to))
  end
  turn(fit, within, basis.into)
  local rounds, converged = improve(within, basis.square)
  turn(within, fit, basis.back)
  return rounds, converged
end

return span
