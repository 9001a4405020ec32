--- Wide data, by way of the products of its rows: the counterpart of learn/moments.lua.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local blocks = require "accel.learn.linear.blocks"
local native = require "accel.native"
local reduce = require "accel.array.reduce"

local ops = native.ops

local rows = {}

--- Rows are centred, and scaled by `roots`. Centring makes the direction of `roots` a null one of the
--- products, so it is given the eigenvalue `lift`, which is the largest.
---@class accel.RowProducts
---@field products accel.Array
---@field Y accel.Array
---@field roots accel.Array a column of the square roots of the weights
---@field shares accel.Array a row of the weights over their total, or of 0 if nothing is centred
---@field lift number
---@field is_weighted boolean

---@param m accel.Algebra
---@param found accel.RowProducts
---@param block accel.Array
---@return accel.Array centred, accel.Array means
local function centre(m, found, block)
  local means = m:product(found.shares, block)
  local centred = m:map("subtract", block, means)
  if found.is_weighted then ops.map(centred, "multiply", centred.dtype, centred, found.roots) end
  return centred, m:slice(means, 1)
end

--- Raises the eigenvalue in the direction of `roots` from 0, and gives it.
---@param products accel.Array
---@param roots accel.Array
---@param mass number
---@return number
local function lift(products, roots, mass)
  local m <close> = algebra.workspace()
  local sizes = m:map("abs", products)
  local largest = reduce.whole("max", m:along("sum", sizes, 1))
  local value = largest > 0 and 2 * largest or 1
  ops.map(sizes, "multiply", sizes.dtype, roots, m:t(m:map("multiply", roots, value / mass)))
  ops.map(products, "add", products.dtype, products, sizes)
  return value
end

---@param m accel.Algebra
---@param data accel.Data
---@return accel.RowProducts
function rows.multiply(m, data)
  local n, device = #data.X, data.X.device
  local products = m:keep(array.full({ n, n }, 0, array.widest_real(device), device))
  local weights =
    m:like(data.weights or m:keep(array.full({ n }, 1, products.dtype, device)), products)
  local mass = ops.weighted_sum(weights)
  local found = {
    is_weighted = data.weights ~= nil,
    roots = m:column(m:map("sqrt", weights)),
    shares = m:reshape(m:map("multiply", weights, data.centred and 1 / mass or 0), { 1, n }),
  }
  blocks.each(data.X, 2, function(block, columns)
    local centred = (data.centred or data.weights) and centre(block, found, columns) or columns
    ops.map(products, "add", products.dtype, products, block:product(centred, block:t(centred)))
  end)
  found.lift = data.centred and lift(products, found.roots, mass) or 0
  found.products = m:summary(products)
  if data.Y then found.Y = m:like(centre(m, found, m:like(data.Y, products)), found.products) end
  return found
end

--- The combinations of the rows that `duals` give, a column for each target; and the means of X and Y.
---@param m accel.Algebra
---@param data accel.Data
---@param found accel.RowProducts
---@param duals accel.Array
---@return accel.Array columns, accel.Array means
function rows.combine(m, data, found, duals)
  local d, t, roots = data.X.shape[2], duals.shape[2], found.roots
  local columns = m:keep(native.empty({ d, t }, roots.dtype, roots.device))
  local means = m:keep(native.empty({ d + t }, roots.dtype, roots.device))
  duals = m:like(duals, roots)
  blocks.each(data.X, 2, function(block, own, range)
    local centred, own_means = own, nil
    if data.centred or data.weights then centred, own_means = centre(block, found, own) end
    array.assign(block:slice(columns, range), block:product(block:t(centred), duals))
    array.assign(block:slice(means, range), own_means or 0)
  end)
  if data.Y then
    array.assign(m:slice(means, { d + 1 }), select(2, centre(m, found, m:like(data.Y, roots))))
  end
  return columns, means
end

return rows
