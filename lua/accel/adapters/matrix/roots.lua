--- lua-matrix's sqrt and root: coupled iterations, whose matrices stay in arrays from step to step.
local array = require "accel.array"
local dense = require "accel.adapters.matrix.dense"
local failure = require "accel.util.failure"
local native = require "accel.native"
local numbers = require "accel.adapters.numbers"
local scope = require "accel.array.scope"
local view = require "accel.array.view"

local map = numbers.map

local roots = {}

---@param a accel.Array
---@return accel.Array
local function invert(a)
  local inverse = dense.invert(a)
  if not inverse then failure.raise "a step is singular" end
  return inverse --[[@as accel.Array]]
end

--- A product leaves noise where a 0 belongs, which the library's elimination would pivot on.
---@param a accel.Array
---@return accel.Array
local function invert_stably(a) return dense.invert_by_lapack(a) or invert(a) end

--- ((degree - 1) a + b) / degree
---@param a accel.Array
---@param b accel.Array
---@param degree integer
---@return accel.Array
local function blend(a, b, degree)
  local mean = map("multiply", a, degree - 1)
  return map("divide", map("add", mean, b, mean), degree, mean)
end

--- The library's measure: the sum of the cells' differences, over twice the rows.
---@param a accel.Array
---@param b accel.Array
---@return number
local function distance(a, b)
  local gaps <close> = map("subtract", a, b)
  local flat <close> = native.view(map("abs", gaps, nil, gaps), 0, { gaps.size }, { 1 })
  local total = native.ops.weighted_sum(flat)
  if total ~= total or total == math.huge then failure.raise "a value is not finite" end
  return total / (2 * #a)
end

---@class accel.RootIteration
---@field degree integer
---@field start fun(a: accel.Array): accel.Array the partner that goes with `a` itself
---@field step fun(x: accel.Array, partner: accel.Array): accel.Array, accel.Array

--- Takes `steps` steps, or without a limit goes on while each moves less than the one before.
---@param call accel.AdaptedCall
---@param m table
---@param steps any
---@param iteration accel.RootIteration
---@return table root, table partner, number error
local function iterate(call, m, steps, iteration)
  steps = steps or math.huge
  if type(steps) ~= "number" or steps < 1 or steps ~= steps then
    call.decline "an argument is out of range"
  end
  local held <close> = dense.read_square(m)
  local a = numbers.place(held, call.device, "f64")
  local x, partner, last_move = view.alias(a), iteration.start(a), math.huge
  for _ = 1, steps do
    local next_x, next_partner = iteration.step(x, partner)
    local move = distance(next_x, x)
    local has_settled = steps == math.huge and move >= last_move
    local _ <close> = has_settled and next_x or x
    local _ <close> = has_settled and next_partner or partner
    if has_settled then break end
    x, partner, last_move = next_x, next_partner, move
  end
  local _ <close> = x
  local _ <close> = partner
  local power <close> = dense.power(x, iteration.degree)
  return dense.write(x), dense.write(partner), distance(power, a)
end

--- Denman and Beavers's iteration, whose partner tends to the root's inverse.
---@type accel.RootIteration
local square_root = {
  degree = 2,
  start = function(a)
    local identity = array.full(a.shape, 0, "f64", a.device)
    local diagonal <close> = native.view(identity, 0, { #a }, { #a + 1 })
    array.assign(diagonal, 1)
    return identity
  end,
  step = function(x, partner)
    local x_inverse <close> = invert(x)
    local partner_inverse <close> = invert(partner)
    return blend(x, partner_inverse, 2), blend(partner, x_inverse, 2)
  end,
}

---@param call accel.AdaptedCall
---@param m table
---@param steps any
---@return table, table, number
function roots.sqrt(call, m, steps) return iterate(call, m, steps, square_root) end

--- The library's recurrence, which settles on a root only for degree 3.
---@param call accel.AdaptedCall
---@param m table
---@param given any
---@param steps any
---@return table, table, number
function roots.root(call, m, given, steps)
  local degree = type(given) == "number" and math.tointeger(given) or 0
  if degree < 2 then call.decline "an argument is out of range" end
  return iterate(call, m, steps, {
    degree = degree,
    start = function(a)
      local inverse <close> = invert_stably(a)
      local power <close> = dense.power(a, degree - 1)
      return dense.multiply(inverse, power)
    end,
    step = function(x, partner)
      local held <close> = scope.new()
      local partner_inverse = held:keep(invert_stably(partner))
      local side = held:keep(blend(partner, held:keep(invert_stably(x)), degree))
      local middle = degree > 2 and held:keep(dense.power(partner_inverse, degree - 2))
      local left = middle and held:keep(dense.multiply(side, middle)) or side
      return blend(x, partner_inverse, degree), dense.multiply(left, side)
    end,
  })
end

return roots
