--- What a fitted linear model makes of some rows: X coef_' + intercept_.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local failure = require "accel.util.failure"
local native = require "accel.native"

local scores = {}

---@param fields table
function scores.check_intercept(fields)
  local coef, intercept = fields.coef_, fields.intercept_
  local fits = coef.ndim == 1 and type(intercept) == "number"
    or coef.ndim == 2
      and native.is_array(intercept)
      and intercept.ndim == 1
      and #intercept == #coef
  if not fits then failure.raise "intercept_ must have a value for each row of coef_" end
end

--- The fields of a fit, which must be finite in the type that they are kept in.
---@param m accel.Algebra
---@param found accel.LinearFit
---@param dtype accel.Dtype
---@return table
function scores.fields_of(m, found, dtype)
  local fields = found.fields or {}
  for name, part in pairs { coef_ = found.coefficients, intercept_ = found.intercepts } do
    if native.ops.value_range(m:keep(array.ready(part, dtype))) > 0 then
      failure.raise("the fit is beyond the range of %s; rescale X and y", dtype)
    end
    fields[name] = part
  end
  return fields
end

--- A column for each row of coef_.
---@param model table
---@param X accel.Array
---@return accel.Array
function scores.of(model, X)
  local m <close> = algebra.workspace()
  scores.check_intercept(model)
  local intercepts = m:like(m:keep(array.from_scalar_or_table(model.intercept_, X.dtype)), X)
  return native.ops.project(X, nil, m:reshape(model.coef_, { #intercepts, X.shape[2] }), intercepts)
end

--- The fit to start from, on the host: a row for each score, of its intercept and its coefficients.
--- It is all 0 unless the start is warm.
---@param m accel.Algebra
---@param parameters table
---@param earlier table the model before this fit
---@param count integer of scores
---@param d integer
---@return accel.Array
function scores.start(m, parameters, earlier, count, d)
  local start, coef = m:keep(array.full({ count, 1 + d }, 0, "f64", "cpu")), earlier.coef_
  if not (parameters.warm_start and native.is_array(coef)) then return start end
  if coef.size ~= count * d or coef.shape[coef.ndim] ~= d then
    failure.raise "warm_start needs as many columns, and classes or targets, as the last fit had"
  end
  scores.check_intercept(earlier)
  array.assign(m:slice(start, {}, { 2 }), m:reshape(m:like(coef, start), { count, d }))
  if parameters.fit_intercept then
    local intercepts = m:keep(array.from_scalar_or_table(earlier.intercept_, "f64"))
    array.assign(m:slice(start, {}, 1), m:like(intercepts, start))
  end
  if native.ops.value_range(start) > 0 then failure.raise "warm_start needs a finite coef_" end
  return start
end

return scores
