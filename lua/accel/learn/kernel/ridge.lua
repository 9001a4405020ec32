--- Ridge regression in a kernel's space. With S the square roots of the weights on a diagonal, the
--- coefficients are S z, where (S K S + alpha I) z = S y.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local cholesky = require "accel.learn.kernel.cholesky"
local elementwise = require "accel.array.elementwise"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local kernels = require "accel.learn.kernel.kernels"
local native = require "accel.native"
local none = require "accel.util.none"
local predictors = require "accel.learn.predictors"
local progress = require "accel.progress"
local text = require "accel.util.text"
local view = require "accel.array.view"

local ops = native.ops

---@class accel.KernelSystem
---@field X accel.Array
---@field kernel accel.Kernel
---@field scales accel.Array? the diagonal of S
---@field warning string?

--- Some rows of the system's matrix, from the diagonal on.
---@param m accel.Algebra
---@param system accel.KernelSystem
---@param alpha number
---@param first integer
---@param last integer
---@return accel.Array
local function strip_of(m, system, alpha, first, last)
  local X, scales, rows, columns = system.X, system.scales, { first, last }, { first }
  local strip = m:keep(
    system.kernel._kernel == "precomputed" and array.copy(m:slice(X, rows, columns))
      or ops.kernel_matrix(m:slice(X, rows), m:slice(X, columns), kernels.arguments(system.kernel))
  )
  if scales then
    elementwise.binary("multiply", strip, m:column(m:slice(scales, rows)), strip)
    elementwise.binary("multiply", strip, m:slice(scales, columns), strip)
  end
  local diagonal = m:diagonal(strip)
  elementwise.binary("add", diagonal, alpha, diagonal)
  return strip
end

--- For a matrix that is singular or indefinite.
---@param system accel.KernelSystem
---@param alpha number
---@param right accel.Array
---@return accel.Array
local function least_squares(system, alpha, right)
  local m <close> = algebra.workspace()
  local n = #right
  local whole = m:reshape(strip_of(m, system, alpha, 1, n), { 1, n, n })
  local noise = math.min(algebra.EPSILON[right.dtype] * math.max(math.sqrt(n), 16), 0.5)
  local solution, values, _, failed =
    ops.least_squares(whole, m:keep(view.insert_axis(right, 1)), n, noise)
  m:keep(solution, values)
  if failed ~= 0 then kernels.raise_overflow(right.dtype) end
  system.warning = "the kernel matrix plus alpha is not positive definite, "
    .. "so it was solved by least squares; a larger alpha avoids that"
  return view.slice(solution, 1)
end

--- One factorisation serves all targets, unless each has an alpha of its own.
---@param m accel.Algebra
---@param system accel.KernelSystem
---@param alphas number[]
---@param right accel.Array
---@return accel.Array
local function solve(m, system, alphas, right)
  local solution = m:keep(native.empty(right.shape, right.dtype, right.device))
  for target, alpha in ipairs(alphas) do
    local columns = #alphas > 1 and { target, target } or {}
    local own = m:slice(right, {}, columns)
    local found <close> = cholesky.solve(
      function(strips, first, last) return strip_of(strips, system, alpha, first, last) end,
      own,
      function(done) progress.report((target - 1 + done) / #alphas) end
    ) or least_squares(system, alpha, own)
    array.assign(m:slice(solution, {}, columns), found)
  end
  return solution
end

---@param parameters table
---@param X accel.Array
---@param context accel.FitContext
---@return table, string?
local function fit(parameters, X, context)
  local m <close> = algebra.workspace()
  local y, alphas, gamma = context.y, parameters.alpha, parameters.gamma
  local targets = y.shape[2] or 1
  alphas = type(alphas) == "number" and { alphas } or alphas
  if #alphas ~= 1 and #alphas ~= targets then
    failure.raise("alpha has %s, but y has %d", text.count(#alphas, "value"), targets)
  end
  local form = parameters.kernel == "polynomial" and "poly" or parameters.kernel
  local kernel = kernels.settle(form, gamma == none and 1 / X.shape[2] or gamma, parameters, X)
  local scales = context.weights and m:map("sqrt", context.weights)
  local function scaled(a) return scales and m:map("multiply", a, m:column(scales)) or a end
  local system = { X = X, kernel = kernel, scales = scales }
  local duals = scaled(solve(m, system, alphas, scaled(m:reshape(y, { #y, targets }))))
  if ops.value_range(duals) > 0 then
    failure.raise("the coefficients overflow %s; raise alpha or rescale y", X.dtype)
  end
  local found = { dual_coef_ = view.reshape(duals, y.shape), X_fit_ = array.copy(X) }
  found._kernel, found._gamma, found._coef0, found._degree = kernels.arguments(kernel)
  return found, system.warning
end

---@param model table
---@param X accel.Array
---@return accel.Array
local function predict(model, X)
  local m <close> = algebra.workspace()
  local rows, targets = table.unpack(model.dual_coef_.shape)
  local sums <close> = kernels.expand(model, X, {
    vectors = model.X_fit_,
    coefficients = m:t(m:reshape(model.dual_coef_, { rows, targets or 1 })),
    offsets = m:keep(array.full({ targets or 1 }, 0, X.dtype, X.device)),
  })
  return view.reshape(sums, { #X, targets })
end

---@param found table
local function check_state(found)
  if found._kernel == "precomputed" and #found.X_fit_ ~= found.n_features_in_ then
    failure.raise "X_fit_ must be square for a precomputed kernel"
  end
end

local penalty = is.number { at_least = 0 }

return estimator.define {
  name = "KernelRidge",
  is_pairwise = kernels.is_pairwise,
  supervised = true,
  parameters = {
    alpha = { is.any_of(penalty, is.list_of(penalty)), default = 1 },
    kernel = { is.any_of(kernels.form, is.one_of { "polynomial" }), default = "linear" },
    gamma = { is.any_of(kernels.gamma, is.none), default = none },
    degree = { kernels.degree, default = 3 },
    coef0 = { is.number(), default = 1 },
  },
  fit = {
    options = { sample_weight = estimator.sample_weight },
    work = function(_, n, d) return n * n * (n / 3 + d) end,
    run = fit,
  },
  state = kernels.with_state {
    X_fit_ = { "rows", "n_features_in_", resident = true },
    dual_coef_ = { "rows", "targets", may_lack_last = true, resident = true },
  },
  check_state = check_state,
  work_per_row = function(model) return 2.0 * (model.X_fit_.size + model.dual_coef_.size) end,
  methods = predictors.regressor_methods(predict),
}
