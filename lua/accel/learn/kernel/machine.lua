--- What SVC and SVR share: parameters, the fields of a fit, and decision values.
local array = require "accel.array"
local elementwise = require "accel.array.elementwise"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local kernels = require "accel.learn.kernel.kernels"
local native = require "accel.native"
local options = require "accel.util.options"
local planes = require "accel.learn.kernel.planes"
local reduce = require "accel.array.reduce"
local residence = require "accel.learn.residence"
local view = require "accel.array.view"

local machine = {}

local positive = is.number { above = 0 }

---@param own accel.Schema
---@return accel.Schema
function machine.parameters(own)
  return options.merge({
    C = { positive, default = 1 },
    kernel = { kernels.form, default = "rbf" },
    degree = { kernels.degree, default = 3 },
    gamma = { is.any_of(is.one_of { "scale", "auto" }, kernels.gamma), default = "scale" },
    coef0 = { is.number(), default = 0 },
    shrinking = { is.boolean, default = true },
    tol = { positive, default = 1e-3 },
    cache_size = { positive, default = 200 },
    max_iter = { is.integer(-1), default = -1 },
  }, own)
end

---@param run function
---@return accel.EstimatorFit
function machine.fit(run)
  return {
    options = { sample_weight = estimator.sample_weight },
    work = function(parameters, n, d)
      return n * n * (parameters.kernel == "precomputed" and 2 or 2 * d + 16)
    end,
    run = run,
  }
end

--- Adds the shared fields to an estimator's own, which name the axes "rivals" and "pairs".
---@param state accel.State
---@return accel.State
function machine.with_state(state)
  local function of_vectors(field)
    field.may_be_empty, field.resident = true, true
    return field
  end
  state.support_ = of_vectors { "vectors", dtype = "i64", range = { 1, "_rows" } }
  state.support_vectors_ = of_vectors { "stored", "width" }
  state.dual_coef_ = of_vectors { "rivals", "vectors" }
  state.n_support_ = { "groups", dtype = "i64", range = { 0, "vectors" }, resident = true }
  state.intercept_ = { "pairs", resident = true }
  state.coef_ = { "pairs", "n_features_in_", optional = true }
  state.fit_status_ = { is.integer(0, 1) }
  state.shape_fit_ = { is.list_of(is.integer(1)) }
  state._rows = { is.integer(1) }
  return kernels.with_state(state)
end

---@param fit table
---@param groups integer of support vectors: the classes, or 1
function machine.check_state(fit, groups)
  local rivals, count = table.unpack(fit.dual_coef_.shape)
  local stored, width = table.unpack(fit.support_vectors_.shape)
  local total = 0
  for _, own in ipairs(array.totable(fit.n_support_)) do
    total = total + own
  end
  if #fit.n_support_ ~= groups or total ~= count then
    failure.raise "n_support_ must count the support vectors of each class"
  elseif rivals ~= math.max(groups - 1, 1) or #fit.intercept_ ~= rivals * (rivals + 1) // 2 then
    failure.raise "dual_coef_ and intercept_ must fit the number of classes"
  elseif (fit.coef_ ~= nil) ~= (fit._kernel == "linear") then
    failure.raise "coef_ must be there for a linear kernel, and for no other"
  elseif fit._kernel == "precomputed" then
    if fit._rows ~= fit.n_features_in_ then failure.raise "support_ must name columns of X" end
  elseif stored ~= count or width ~= fit.n_features_in_ then
    failure.raise "support_vectors_ must have a row of X for each of support_"
  end
end

--- "scale" divides by the variance of all of X, unweighted, unless that is 0.
---@param parameters table
---@param X accel.Array
---@return accel.Kernel
function machine.kernel(parameters, X)
  local form, gamma = parameters.kernel, parameters.gamma
  if form == "precomputed" then
    gamma = 0
  elseif gamma == "scale" then
    local variance = reduce.whole("var", X)
    gamma = variance > 0 and 1 / (X.shape[2] * variance) or 1
  elseif gamma == "auto" then
    gamma = 1 / X.shape[2]
  end
  return kernels.settle(form, gamma, parameters, X)
end

--- Completes a fit that has support_, n_support_, dual_coef_ and intercept_.
---@param fit table
---@param kernel accel.Kernel
---@param X accel.Array
---@param origin accel.Array? from `planes.centre`
---@param warning string?
---@return table, string?
function machine.finish(fit, kernel, X, origin, warning)
  fit._kernel, fit._gamma, fit._coef0, fit._degree = kernels.arguments(kernel)
  fit.shape_fit_, fit._rows, fit.fit_status_ = X.shape, #X, warning and 1 or 0
  fit.support_vectors_ = kernel._kernel == "precomputed"
      and native.empty({ 0, 0 }, X.dtype, X.device)
    or array.take(X, fit.support_)
  if kernel._kernel == "linear" then planes.add(fit, origin) end
  return fit, warning
end

---@param model table
---@return number
function machine.work_per_row(model)
  if model._kernel == "linear" then return 2.0 * #model.intercept_ * model.n_features_in_ end
  return 2.0 * (model.support_vectors_.size + model.dual_coef_.size) + 16 * #model.support_
end

--- A column for each pair of classes, or the only one.
---@param model table
---@param X accel.Array
---@return accel.Array
function machine.decide(model, X)
  if model._kernel == "linear" then
    if not native.is_array(model.coef_) then failure.raise "coef_ must stay an array" end
    local normals = residence.on(model.coef_, X.device)
    local products <close> = native.ops.kernel_matrix(X, normals, kernels.arguments(model))
    return elementwise.binary("add", products, model.intercept_, view.alias(products))
  end
  return kernels.expand(model, X, {
    vectors = model.support_vectors_,
    support = model.support_,
    coefficients = model.dual_coef_,
    counts = #model.n_support_ > 2 and model.n_support_ or nil,
    offsets = model.intercept_,
  })
end

return machine
