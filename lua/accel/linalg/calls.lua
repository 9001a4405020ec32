--- What the factorising functions share: checks of shape, placement, and the wording of failure.
local arguments = require "accel.linalg.arguments"
local array = require "accel.array"
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local log = require "accel.install.log"
local native = require "accel.native"
local options = require "accel.util.options"
local placement = require "accel.install.placement"
local stacks = require "accel.linalg.stacks"
local text = require "accel.util.text"

local calls = {}

--- Up to this many elements, a card's solver spends longer launching than LAPACK does working.
local SMALL_ELEMENTS <const> = 64 * 64

--- A function's own options, and `device`.
---@param schema accel.Schema?
---@return accel.Schema
function calls.schema(schema) return options.merge(schema or {}, { device = { is.device } }) end

---@param a accel.Array
---@param square boolean?
function calls.check_matrices(a, square)
  local rows, columns = stacks.sides(a)
  if rows and (rows == columns or not square) then return end
  local noun = square and "square matrix" or "matrix"
  failure.raise("a must be a %s or a stack of them, got shape %s", noun, text.shape(a.shape))
end

--- The argument `a`, as a matrix or a stack of them.
---@param values any
---@param square boolean?
---@return accel.Array
function calls.matrices(values, square)
  local a = array.from(values, "a")
  calls.check_matrices(a, square)
  return a
end

--- Raises unless an operation's `failed` is 0, naming the matrix as in "a[2][1]".
---@param failed integer
---@param a accel.Array
---@param problem string
---@param leading integer[]? the axes that `a` was broadcast to
function calls.check(failed, a, problem, leading)
  if failed == 0 then return end
  local own = stacks.leading(a.shape)
  local place, rest = "", math.abs(failed) - 1
  leading = leading or own
  for axis = #own, 1, -1 do
    local length = leading[axis - #own + #leading]
    place, rest = ("[%d]%s"):format(rest % length % own[axis] + 1, place), rest // length
  end
  failure.raise("a%s %s", place, failed < 0 and "has NaN or infinity" or problem)
end

--- `device`, or the CPU if LAPACK is to do the work.
---@param call accel.Factorising
---@param dtype accel.Dtype
---@param device string
---@return string
local function solver_device(call, dtype, device)
  if device == "cpu" then return device end
  local witness <close> = native.empty({ 0 }, dtype, device)
  local rows, columns = stacks.sides(call.a)
  if call.b then columns = columns + select(2, stacks.sides(call.b)) end
  local is_small = 1.0 * rows * columns <= SMALL_ELEMENTS
  if not is_small and native.ops.has_solver(witness) == 1 then return device end
  local reason = is_small and "the matrix is small" or device .. " has no solver"
  log.info("linalg.%s uses the host's LAPACK: %s", call.name, reason)
  return "cpu"
end

---@param send_home accel.SendHome
---@param ... any
---@return any ...
local function send_all_home(send_home, ...)
  local results = table.pack(...)
  for i, result in ipairs(results) do
    if native.is_array(result) then
      results[i] = send_home(result)
      native.release(result)
    end
  end
  return table.unpack(results, 1, results.n)
end

---@class accel.Factorising
---@field name string
---@field a accel.Array
---@field b accel.Array? right-hand sides, with at least two axes
---@field cost number operations, in units of rows * columns * the lesser of them; 0 needs no solver
---@field device string? the caller's option

--- Calls `work` with `a` and `b` in one floating type on one device, and sends its arrays home.
---@param call accel.Factorising
---@param work fun(a: accel.Array, b: accel.Array): ...
---@return any ...
function calls.run(call, work)
  local a, b = call.a, call.b
  local dtype = dtypes.floating(b and dtypes.common(a.dtype, b.dtype) or a.dtype)
  local depth = call.cost > 0 and math.min(stacks.sides(a)) or 0
  ---@type accel.Call
  local placed = {
    name = "linalg." .. call.name,
    shape = a.shape,
    dtype = dtype,
    work = (call.cost * a.size + 2.0 * (b and b.size or 0))
      * depth
      * (dtypes.part[dtype] and 4 or 1),
    bytes = 2.0 * (a.size + (b and b.size or 0)) * dtypes.size[dtype],
    only_on = call.cost > 0 and "cuda" or nil,
    device = call.device,
    home = arguments.home(a, b),
  }
  return placement.run(placed, function(device, send_home)
    if call.cost > 0 then device = solver_device(call, dtype, device) end
    placed.ran_on = device
    local ready_a <close> = stacks.ready(a, dtype, device)
    local ready_b <close> = b and stacks.ready(b, dtype, device)
    return send_all_home(send_home, work(ready_a, ready_b --[[@as accel.Array]]))
  end)
end

--- A contiguous copy of the real parts, for values that are real by nature. It closes `values`.
---@param values accel.Array
---@return accel.Array
function calls.real(values)
  if not dtypes.part[values.dtype] then return values end
  local _ <close> = values
  return array.copy(values, dtypes.part[values.dtype])
end

return calls
