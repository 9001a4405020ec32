--- Guesses at the Hessian of a smooth linear fit, a block for each score, in terms of columns less an
--- origin. The first guess comes from a sample of the rows, and later ones from the fit so far.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local blocks = require "accel.learn.linear.blocks"
local lu = require "accel.linalg.lu"
local moments = require "accel.learn.moments"
local native = require "accel.native"
local picks = require "accel.learn.tall.picks"
local reduce = require "accel.array.reduce"
local tall = require "accel.learn.tall"
local view = require "accel.array.view"

local ops = native.ops

local curvature = {}

curvature.WIDEST = 512

local SAMPLE_ROWS <const>, MOST_IN_ONE_MATRIX <const>, MOST_COUPLED <const> = 8192, 768, 400

--- The objective is the summed loss, plus l1 |w| + l2 w² / 2 for each coefficient w.
---@class accel.Penalty
---@field l1 number
---@field l2 number
---@field intercept_scaling number? if given, the intercept over this is penalised too

---@class accel.Curvature
---@field loss accel.Loss
---@field penalty accel.Penalty
---@field count integer of scores
---@field fit_intercept boolean
---@field origin accel.Array on the host
---@field diagonal accel.Array? if the blocks would be too large
---@field blocks accel.Array? one for each score, or one for all, scaled to a unit diagonal
---@field coupling accel.Array? what lies outside the blocks, for a small softmax
---@field scales accel.Array?
---@field inverses accel.Array?
local Curvature = {}
Curvature.__index = Curvature

---@param m accel.Algebra
---@param a accel.Array
---@return accel.Array
local function on_host(m, a) return (m:keep(array.ready(a, "f64", "cpu"))) end

--- The sum of the outer products of the rows (1, x - origin), on the host.
---@param m accel.Algebra
---@param X accel.Array
---@param weights accel.Array?
---@return accel.Array
function Curvature:gram(m, X, weights)
  local width = 1 + #self.origin
  local shift = m:keep(array.full({ width }, 0, X.dtype, X.device))
  local gram = m:keep(native.empty({ width, width }, array.widest_real(X.device), X.device))
  array.assign(m:slice(shift, { 2 }), m:like(self.origin, X))
  ops.moments(gram, X, nil, weights, shift)
  return on_host(m, gram)
end

--- Adds the penalty to the loss's part of each block, and takes them as the guess.
---@param m accel.Algebra
---@param stack accel.Array
---@param doubt number no direction may look flatter than this share of the diagonal
function Curvature:adopt(m, stack, doubt)
  local l2, scaling, width = self.penalty.l2, self.penalty.intercept_scaling, stack.shape[2]
  local diagonals = m:slice(m:reshape(stack, { #stack, width * width }), {}, { 1, -1, width + 1 })
  local others = m:slice(diagonals, {}, { 2 })
  ops.map(diagonals, "multiply", "f64", diagonals, 1 + doubt)
  ops.map(others, "add", "f64", others, l2)
  if not self.fit_intercept then
    array.assign(m:slice(stack, {}, 1), 0)
    array.assign(m:slice(stack, {}, {}, 1), 0)
  elseif scaling then
    local intercept = m:keep(array.full({ width }, -1, "f64", "cpu"))
    array.assign(m:slice(intercept, { 2 }), self.origin)
    local part =
      m:map("multiply", m:column(intercept), m:map("multiply", intercept, l2 / scaling ^ 2))
    ops.map(stack, "add", "f64", stack, part)
  end
  local scales = m:reshape(m:divisors(m:map("sqrt", diagonals)), { #stack, width, 1 })
  ops.map(stack, "divide", "f64", stack, scales)
  ops.map(stack, "divide", "f64", stack, m:reshape(scales, { #stack, 1, width }))
  array.assign(diagonals, 1 + 1e-13)
  self.blocks, self.scales, self.inverses, self.diagonal = array.copy(stack), array.copy(scales), nil, nil
end

--- The second derivative of each row's loss by each of its scores.
---@param m accel.Algebra
---@param loss accel.Loss
---@param scores accel.Array
---@param y accel.Array a column
---@return accel.Array, accel.Array? chances for softmax
local function bends_of(m, loss, scores, y)
  if loss.kind == "hinge" then
    return m:like(m:map("lt", m:map("multiply", scores, y), 1), scores)
  end
  if loss.kind == "insensitive" then
    return m:like(m:map("ge", m:map("abs", m:map("subtract", scores, y)), loss.margin or 0), scores)
  end
  if loss.kind == "logistic" then
    local odds = m:map("exp", m:map("negative", m:map("abs", scores)))
    return m:map("divide", odds, m:map("square", m:map("add", odds, 1)))
  end
  local odds = m:map("exp", m:map("subtract", scores, m:column(m:along("max", scores, 2))))
  local chances = m:map("divide", odds, m:column(m:along("sum", odds, 2)))
  return m:map("multiply", chances, m:map("subtract", 1, chances)), chances
end

--- Adds some rows' part of softmax's Hessian between each two scores.
---@param coupling accel.Array
---@param rows accel.Array
---@param chances accel.Array
---@param weights accel.Operand
function Curvature:couple(coupling, rows, chances, weights)
  local width, skipped = 1 + #self.origin, self.fit_intercept and 0 or 1
  for first = 2, self.count do
    for second = 1, first - 1 do
      local m <close> = algebra.workspace()
      local joint = m:map("multiply", m:slice(chances, {}, first), m:slice(chances, {}, second))
      local gram = m:slice(
        self:gram(m, rows, m:map("multiply", joint, weights)),
        { 1 + skipped },
        { 1 + skipped }
      )
      local function range(score) return { (score - 1) * width + 1 + skipped, score * width } end
      for _, place in ipairs { { first, second }, { second, first } } do
        local part = m:slice(coupling, range(place[1]), range(place[2]))
        ops.map(part, "subtract", "f64", part, gram)
      end
    end
  end
end

--- Some rows' part of the true blocks at a fit, and of the coupling if that is small enough to keep.
---@param m accel.Algebra
---@param fit accel.Array
---@param X accel.Array
---@param y accel.Array
---@param weights accel.Array?
---@return accel.Array stack, accel.Array? coupling
function Curvature:measure(m, fit, X, y, weights)
  local loss, width = self.loss, fit.shape[2]
  local stack = m:keep(array.full({ #fit, width, width }, 0, "f64", "cpu"))
  local is_flat = self.penalty.l2 == 0 and (loss.kind == "hinge" or loss.kind == "insensitive")
  local least_bend = is_flat and 1e-5 or 1e-11 -- a side with no loss has none
  local is_coupled = #fit > 1 and fit.size <= MOST_COUPLED
  local coupling = is_coupled and m:keep(array.full({ fit.size, fit.size }, 0, "f64", "cpu")) or nil
  blocks.each(X, 1, function(block, rows, range)
    local function beside(a) return block:like(a, rows) end
    local scores =
      ops.project(rows, nil, beside(block:slice(fit, {}, { 2 })), beside(block:slice(fit, {}, 1)))
    local bends, chances =
      bends_of(block, loss, block:keep(scores), block:column(block:slice(y, range)))
    ops.map(bends, "add", bends.dtype, bends, least_bend)
    if weights then
      ops.map(bends, "multiply", bends.dtype, bends, block:column(block:slice(weights, range)))
    end
    if coupling then
      self:couple(coupling, rows, assert(chances), weights and block:slice(weights, range) or 1)
    end
    for score = 1, #fit do
      local total = block:slice(stack, score)
      ops.map(total, "add", "f64", total, self:gram(block, rows, block:slice(bends, {}, score)))
    end
  end)
  return stack, coupling
end

--- Replaces the guess by the true blocks at a fit.
---@param fit accel.Array with the layout of iteration.pass
function Curvature:renew(fit)
  local m <close> = algebra.workspace()
  local loss = self.loss
  local function measure(own, ...) return self:measure(own, fit, ...) end
  local stack, coupling = tall.sum(m, measure, loss.X, loss.y, loss.weights)
  self.coupling = coupling and view.alias(coupling)
  self:adopt(m, stack, 1e3 * algebra.EPSILON[array.widest_real(loss.X.device)])
end

--- Divides by the guess.
---@param m accel.Algebra
---@param slopes accel.Array
---@return accel.Array
function Curvature:divide(m, slopes)
  local count, width = self.count, 1 + #self.origin
  if self.diagonal then
    return m:reshape(
      m:map("divide", m:reshape(slopes, { count, width }), self.diagonal),
      { #slopes }
    )
  end
  local scales =
    m:reshape(assert(self.scales), self.coupling and { 1, #slopes, 1 } or self.scales.shape)
  if not self.inverses then
    local unit = self.coupling
      and m:map(
        "divide",
        m:map("divide", m:keep(self:matrix()), scales),
        m:reshape(scales, { #slopes })
      )
    self.inverses = lu.inverse(unit or self.blocks --[[@as accel.Array]])
  end
  local scaled = m:map(
    "divide",
    m:reshape(slopes, self.coupling and scales.shape or { count, width, 1 }),
    scales
  )
  local divided =
    m:reshape(m:map("divide", m:product(self.inverses, scaled), scales), { count, width })
  -- Moving all of softmax's scores alike changes no chance, which blocks cannot tell.
  if count > 1 then divided = m:map("subtract", divided, m:along("mean", divided, 1)) end
  return m:reshape(divided, { #slopes })
end

--- The blocks as one matrix.
---@return accel.Array
function Curvature:matrix()
  local m <close> = algebra.workspace()
  local scales = assert(self.scales)
  local width = scales.shape[2]
  local whole = self.coupling and array.copy(self.coupling)
    or array.full({ self.count * width, self.count * width }, 0, "f64", "cpu")
  local stack = m:map(
    "multiply",
    m:map("multiply", self.blocks, scales),
    m:reshape(scales, { #scales, 1, width })
  )
  for score = 1, self.count do
    local range = { (score - 1) * width + 1, score * width }
    array.assign(m:slice(whole, range, range), m:slice(stack, math.min(score, #stack)))
  end
  if self.coupling and self.fit_intercept then
    -- Moving all intercepts alike changes nothing, and rounding would send a step far that way.
    local intercepts = m:slice(whole, { 1, -1, width }, { 1, -1, width })
    ops.map(intercepts, "add", "f64", intercepts, reduce.whole("min", m:diagonal(intercepts)))
  end
  return whole
end

---@param m accel.Algebra
---@param bend number of the loss, for each unit of weight
---@param mass number
function Curvature:guess_diagonal(m, bend, mass)
  local X, penalty = self.loss.X, self.penalty
  local dtype = array.widest_real(X.device)
  local origin = m:keep(array.ready(self.origin, dtype, X.device))
  local total = tall.sum(m, function(own, x, weights)
    local sums = own:keep(array.full({ #origin }, 0, dtype, X.device))
    blocks.each(x, 1, function(block, rows, range)
      local squares = block:map("subtract", rows, origin)
      ops.map(squares, "multiply", dtype, squares, squares)
      if weights then
        ops.map(squares, "multiply", dtype, squares, block:column(block:slice(weights, range)))
      end
      ops.map(sums, "add", dtype, sums, block:along("sum", squares, 1))
    end)
    return sums
  end, X, self.loss.weights)
  local spread = m:map("multiply", on_host(m, total), bend)
  local of_intercept = penalty.l2 / (penalty.intercept_scaling or math.huge) ^ 2
  local through_intercept = m:map("multiply", m:map("square", self.origin), of_intercept)
  self.diagonal = array.full({ 1 + #spread }, bend * mass + of_intercept, "f64", "cpu")
  spread = m:map("add", m:map("add", spread, through_intercept), penalty.l2)
  array.assign(m:slice(self.diagonal, { 2 }), m:divisors(spread))
end

---@param loss accel.Loss
---@param penalty accel.Penalty
---@param count integer
---@param fit_intercept boolean
---@return accel.Curvature
function curvature.guess(loss, penalty, count, fit_intercept)
  local m <close> = algebra.workspace()
  local X = loss.X
  local n, d = table.unpack(X.shape)
  local mass = tall.mass(X, loss.weights)
  local bend = mass / (loss.kind == "logistic" and 4 or count)
  local step = (n - 1) // SAMPLE_ROWS + 1
  local sample = picks.thin(m, X, step)
  local may_centre = fit_intercept and not (penalty.intercept_scaling and penalty.l1 > 0)
  local origin = may_centre and array.copy(on_host(m, moments.middle(m, X, loss.weights)))
    or array.full({ d }, 0, "f64", "cpu")
  local guess = setmetatable({
    loss = loss,
    penalty = penalty,
    count = count,
    fit_intercept = fit_intercept,
    origin = origin,
  }, Curvature)
  local widest = penalty.l1 > 0 and MOST_IN_ONE_MATRIX // count or curvature.WIDEST
  if d > widest or count * d * d > math.max(X.size / 16, 1 << 20) then
    guess:guess_diagonal(m, bend / mass, mass)
    return guess
  end
  local function measure(own, rows, weights)
    return tall.mass(rows, weights), guess:gram(own, rows, weights)
  end
  local sampled, products = tall.sum(m, measure, sample, picks.thin(m, loss.weights, step))
  local gram = m:map("multiply", products, bend / math.max(sampled, 1e-3 * mass / n))
  local doubt =
    math.max(#sample < n and may_centre and 1 / #sample or 0, 1e3 * algebra.EPSILON[X.dtype])
  guess:adopt(m, m:reshape(gram, { 1, d + 1, d + 1 }), doubt)
  return guess
end

return curvature
