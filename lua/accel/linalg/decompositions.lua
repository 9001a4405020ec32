--- The public forms of the factorisations.
local calls = require "accel.linalg.calls"
local factors = require "accel.linalg.factors"
local is = require "accel.util.constraints"
local options = require "accel.util.options"

local decompositions = {}

---@class accel.Decomposition
---@field name string
---@field square boolean?
---@field cost number as in accel.Factorising
---@field options accel.Schema?

---@param definition accel.Decomposition
---@param work fun(a: accel.Array, wanted: table): ...
---@return function
local function define(definition, work)
  local schema = calls.schema(definition.options)
  return function(values, given)
    local a <close> = calls.matrices(values, definition.square)
    local wanted = options.read(schema, given)
    local call = { name = definition.name, a = a, cost = definition.cost, device = wanted.device }
    return calls.run(call, function(ready) return work(ready, wanted) end)
  end
end

---@type fun(a: accel.ArrayLike, options: { upper: boolean?, device: string? }?): accel.Array
decompositions.cholesky = define(
  { name = "cholesky", square = true, cost = 1 / 3, options = { upper = { is.boolean } } },
  function(a, wanted) return factors.cholesky(a, not wanted.upper) end
)

local qr_options = { mode = { is.one_of { "reduced", "complete", "r" }, default = "reduced" } }

---@alias accel.QrOptions { mode: ("reduced"|"complete"|"r")?, device: string? }

--- Gives q and r, or r alone in mode "r".
---@type fun(a: accel.ArrayLike, options: accel.QrOptions?): accel.Array, accel.Array
decompositions.qr = define(
  { name = "qr", cost = 4, options = qr_options },
  function(a, wanted) return select(wanted.mode == "r" and 2 or 1, factors.qr(a, wanted.mode)) end
)

---@alias accel.EighOptions { UPLO: ("L"|"U")?, device: string? }

local eigh_options = { UPLO = { is.one_of { "L", "U" }, default = "L" } }

---@type fun(a: accel.ArrayLike, options: accel.EighOptions?): accel.Array, accel.Array
decompositions.eigh = define(
  { name = "eigh", square = true, cost = 9, options = eigh_options },
  function(a, wanted) return factors.eigh(a, wanted.UPLO == "L", true) end
)

---@type fun(a: accel.ArrayLike, options: accel.EighOptions?): accel.Array
decompositions.eigvalsh = define(
  { name = "eigvalsh", square = true, cost = 3, options = eigh_options },
  function(a, wanted) return (factors.eigh(a, wanted.UPLO == "L", false)) end
)

---@alias accel.SvdOptions { full_matrices: boolean?, compute_uv: boolean?, device: string? }

local svd_options =
  { full_matrices = { is.boolean, default = true }, compute_uv = { is.boolean, default = true } }

--- Gives u, s and vh, or s alone without `compute_uv`.
---@type fun(a: accel.ArrayLike, options: accel.SvdOptions?): accel.Array, accel.Array, accel.Array
decompositions.svd = define({ name = "svd", cost = 12, options = svd_options }, function(a, wanted)
  if not wanted.compute_uv then return factors.singular_values(a) end
  return factors.svd(a, wanted.full_matrices and "full" or "thin")
end)

---@type fun(a: accel.ArrayLike, options: { device: string? }?): accel.Array
decompositions.svdvals = define({ name = "svdvals", cost = 4 }, factors.singular_values)

return decompositions
