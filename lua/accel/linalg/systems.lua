--- Square systems, inverses and determinants.
local arguments = require "accel.linalg.arguments"
local calls = require "accel.linalg.calls"
local dtypes = require "accel.array.dtypes"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local lu = require "accel.linalg.lu"
local ops = require("accel.native").ops
local options = require "accel.util.options"
local stacks = require "accel.linalg.stacks"
local text = require "accel.util.text"
local view = require "accel.array.view"

local systems = {}

local only_device = calls.schema()

---@alias accel.SystemSolver fun(a: accel.Array, b: accel.Array): accel.Array, integer

--- A `b` of one axis is a vector, and any other holds right-hand sides as columns.
---@param name string
---@param a_values any
---@param b_values any
---@param device string?
---@param solver accel.SystemSolver
---@return accel.Array
local function solve_with(name, a_values, b_values, device, solver)
  local a, b = arguments.read(a_values, "a", b_values, "b")
  local _ <close> = a
  local _ <close> = b
  calls.check_matrices(a, true)
  local column <close> = b.ndim == 1 and view.insert_axis(b, 2)
  local leading = stacks.common(a.shape, (column or b).shape)
  if not leading or stacks.sides(column or b) ~= stacks.sides(a) then
    failure.raise(
      "b of shape %s does not fit a of shape %s",
      text.shape(b.shape),
      text.shape(a.shape)
    )
  end
  ---@cast leading integer[]
  local call = { name = name, a = a, b = column or b, cost = 2 / 3, device = device }
  return calls.run(call, function(ready_a, ready_b)
    local x <close>, singular = solver(ready_a, ready_b)
    calls.check(singular, a, "is singular", leading)
    return view.reshape(x, column and stacks.shape(leading, #b) or x.shape)
  end)
end

---@param a accel.ArrayLike
---@param b accel.ArrayLike
---@param given { device: string? }?
---@return accel.Array
function systems.solve(a, b, given)
  return solve_with("solve", a, b, options.read(only_device, given).device, lu.solve)
end

local triangular_options = calls.schema {
  lower = { is.boolean, default = false },
  trans = { is.any_of(is.one_of { "N", "T", "C" }, is.integer(0, 2)), default = "N" },
  unit_diagonal = { is.boolean, default = false },
}

---@param a accel.ArrayLike
---@param b accel.ArrayLike
---@param given { lower: boolean?, trans: any, unit_diagonal: boolean?, device: string? }?
---@return accel.Array
function systems.solve_triangular(a, b, given)
  local wanted = options.read(triangular_options, given)
  local trans = ({ [0] = "N", "T", "C" })[wanted.trans] or wanted.trans
  return solve_with("solve_triangular", a, b, wanted.device, function(triangle, columns)
    local leading = assert(stacks.common(triangle.shape, columns.shape))
    local conjugate <close> = trans == "C"
      and dtypes.part[triangle.dtype]
      and elementwise.unary("conj", triangle)
    local transposed <close> = trans ~= "N" and stacks.transpose(conjugate or triangle)
    local flat_a <close> = stacks.flatten(transposed or triangle, leading)
    local flat_b <close> = stacks.flatten(columns, leading)
    local lower = wanted.lower == (trans == "N")
    local x, singular = ops.solve_triangular(flat_a, flat_b, lower, wanted.unit_diagonal)
    return stacks.unflatten(x, leading), singular
  end)
end

---@param name string
---@param values any
---@param given any
---@param cost number
---@param work fun(a: accel.Array): ...
---@return any ...
local function on_square(name, values, given, cost, work)
  local a <close> = calls.matrices(values, true)
  local device = options.read(only_device, given).device
  return calls.run({ name = name, a = a, cost = cost, device = device }, work)
end

---@param a accel.ArrayLike
---@param given { device: string? }?
---@return accel.Array
function systems.inv(a, given)
  return on_square("inv", a, given, 2, function(ready)
    local inverse, singular = lu.inverse(ready)
    calls.check(singular, ready, "is singular")
    return inverse
  end)
end

---@param a accel.ArrayLike
---@param given { device: string? }?
---@return number|accel.Complex|accel.Array
function systems.det(a, given)
  return on_square("det", a, given, 2 / 3, function(ready) return (lu.determinant(ready)) end)
end

---@param a accel.ArrayLike
---@param given { device: string? }?
---@return number|accel.Complex|accel.Array sign
---@return number|accel.Array logabsdet
function systems.slogdet(a, given)
  return on_square(
    "slogdet",
    a,
    given,
    2 / 3,
    function(ready) return select(2, lu.determinant(ready)) end
  )
end

return systems
