--- The kernel of a model: settling it for a fit, keeping it, and summing its values.
local algebra = require "accel.learn.algebra"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local reduce = require "accel.array.reduce"
local text = require "accel.util.text"

local ops = native.ops

local kernels = {}

---@param parameters table
---@return boolean
function kernels.is_pairwise(parameters) return parameters.kernel == "precomputed" end

--- These are fields of the fit, so that later changes to the parameters cannot spoil it.
---@class accel.Kernel
---@field _kernel string
---@field _gamma number
---@field _coef0 number
---@field _degree integer

kernels.form = is.one_of { "linear", "poly", "rbf", "sigmoid", "precomputed" }
kernels.gamma, kernels.degree = is.number { at_least = 0 }, is.integer(0)

--- Leaves room to add up many values of the kernel.
local LARGEST = { f32 = 1e34, f64 = 1e300 }

--- Adds the kernel's fields to an estimator's own.
---@param state accel.State
---@return accel.State
function kernels.with_state(state)
  state._kernel, state._gamma = { kernels.form }, { kernels.gamma }
  state._coef0, state._degree = { is.number() }, { kernels.degree }
  return state
end

--- The four arguments that operations take.
---@param kernel accel.Kernel
---@return string, number, number, integer
function kernels.arguments(kernel)
  return kernel._kernel, kernel._gamma, kernel._coef0, kernel._degree
end

---@param dtype accel.Dtype
function kernels.raise_overflow(dtype)
  local remedy = dtype == "f32" and ", or use f64" or ""
  failure.raise("the kernel overflows %s; rescale X or lower gamma or degree%s", dtype, remedy)
end

--- No product of two rows exceeds the longest one's square, which is only found if it might matter.
---@param kernel accel.Kernel
---@param X accel.Array
---@return boolean
local function powers_overflow(kernel, X)
  local function overflows(product)
    return (kernel._gamma * product + math.abs(kernel._coef0)) ^ kernel._degree > LARGEST[X.dtype]
  end
  local _, lowest, highest = ops.value_range(X)
  if not overflows(math.max(-lowest, highest) ^ 2 * X.shape[2]) then return false end
  local m <close> = algebra.workspace()
  return overflows(reduce.whole("max", m:along("sum", m:map("square", X), 2)))
end

---@param form string
---@param gamma number
---@param parameters table
---@param X accel.Array
---@return accel.Kernel
function kernels.settle(form, gamma, parameters, X)
  local kernel =
    { _kernel = form, _gamma = gamma, _coef0 = parameters.coef0, _degree = parameters.degree }
  if form == "precomputed" and #X ~= X.shape[2] then
    failure.raise("a precomputed kernel must be square, but X has shape %s", text.shape(X.shape))
  end
  local has_gamma = form ~= "linear" and form ~= "precomputed"
  if has_gamma and gamma > LARGEST[X.dtype] or form == "poly" and powers_overflow(kernel, X) then
    kernels.raise_overflow(X.dtype)
  end
  return kernel
end

--- The arrays of `kernel_expansion`, in native/ops/svm.def.
---@class accel.Expansion
---@field vectors accel.Array
---@field support accel.Array?
---@field coefficients accel.Array
---@field counts accel.Array?
---@field offsets accel.Array

--- A row of sums for each row of X.
---@param kernel accel.Kernel
---@param X accel.Array
---@param terms accel.Expansion
---@return accel.Array
function kernels.expand(kernel, X, terms)
  local sums = ops.kernel_expansion(
    X,
    kernel._kernel ~= "precomputed" and terms.vectors or nil,
    terms.support,
    terms.coefficients,
    terms.counts,
    terms.offsets,
    kernels.arguments(kernel)
  )
  if kernel._kernel == "poly" and ops.value_range(sums) > 0 then kernels.raise_overflow(X.dtype) end
  return sums
end

return kernels
