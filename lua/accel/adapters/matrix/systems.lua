--- lua-matrix's invert, det and dogauss.
local dense = require "accel.adapters.matrix.dense"
local native = require "accel.native"
local numbers = require "accel.adapters.numbers"

local systems = {}

---@param call accel.AdaptedCall
---@param m table
---@return table?, integer?
function systems.invert(call, m)
  local held <close> = dense.read_square(m)
  local inverse <close>, rank = dense.invert(numbers.place(held, call.device), held.mask)
  if not inverse then return nil, rank end
  return dense.write(inverse)
end

---@param call accel.AdaptedCall
---@param m table
---@return number
function systems.det(call, m)
  local held <close> = dense.read_square(m)
  if #m <= 3 then call.decline "the library has a formula for this size" end
  return native.determinant(held.values, held.mask)
end

--- Works in place, and swaps the row tables themselves.
---@param m table
---@return boolean, integer?
function systems.dogauss(_, m)
  local held <close> = numbers.read_own_rows(m)
  local values, mask, order, rank = native.reduce_rows(held.values, held.mask, false)
  local reduced <close> = numbers.new(values, mask)
  local _ <close> = order
  local rows = table.move(m, 1, #m, 1, {})
  for i = 1, #rows do
    m[i] = rows[order[i]]
  end
  numbers.write(reduced, m)
  if rank < #rows then return false, rank end
  return true
end

return systems
