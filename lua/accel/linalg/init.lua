--- accel.linalg: dense linear algebra, with NumPy's names and conventions.
local arguments = require "accel.linalg.arguments"
local decompositions = require "accel.linalg.decompositions"
local failure = require "accel.util.failure"
local matmul = require "accel.array.matmul"
local norm = require "accel.linalg.norm"
local rank = require "accel.linalg.rank"
local systems = require "accel.linalg.systems"
require "accel"

---@param a accel.ArrayLike
---@param b accel.ArrayLike
---@param given { device: string? }?
---@return accel.Array|number|boolean|accel.Complex
local function multiply(a, b, given)
  local left, right = arguments.read(a, "a", b, "b")
  local _ <close> = left
  local _ <close> = right
  return matmul.run("linalg.matmul", left, right, given)
end

---@class accel.Linalg
local linalg = {
  cholesky = decompositions.cholesky,
  det = systems.det,
  eigh = decompositions.eigh,
  eigvalsh = decompositions.eigvalsh,
  inv = systems.inv,
  lstsq = rank.lstsq,
  matmul = multiply,
  matrix_rank = rank.matrix_rank,
  norm = norm,
  pinv = rank.pinv,
  qr = decompositions.qr,
  slogdet = systems.slogdet,
  solve = systems.solve,
  solve_triangular = systems.solve_triangular,
  svd = decompositions.svd,
  svdvals = decompositions.svdvals,
}

for name, internal in pairs(linalg) do
  linalg[name] = failure.public("accel.linalg." .. name, internal)
end

return linalg
