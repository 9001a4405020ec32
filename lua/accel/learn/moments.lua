--- What a linear method needs to know of its data, from one pass over it and with no copy of it: the
--- means, and the products of the centred columns, whole or as a triangular factor.
local algebra = require "accel.learn.algebra"
local array = require "accel.array"
local factors = require "accel.linalg.factors"
local native = require "accel.native"
local picks = require "accel.learn.tall.picks"
local pooling = require "accel.learn.tall.pooling"
local reduce = require "accel.array.reduce"
local selection = require "accel.array.select"
local summaries = require "accel.learn.tall.summaries"
local tall = require "accel.learn.tall"
local view = require "accel.array.view"

local ops = native.ops

local moments = {}

--- A sample has fewer rows if they are wide.
local SAMPLE_ROWS <const>, LEAST_SAMPLE_ROWS <const>, SAMPLE_ELEMENTS <const> = 512, 64, 1 << 18
local BLOCK_ELEMENTS <const> = 1 << 20

---@class accel.Data
---@field X any an array, or a tall one, as Y and the weights then are
---@field Y any? a column for each target, which follow those of X in every result
---@field weights any?
---@field centred boolean
---@field vouch fun(least: number, most: number)? from input.voucher
---@field columns accel.Array? i64 beside X: the only columns of it that count

--- About the weighted mean of each column, and exactly the value of one that is constant where there
--- is weight. It is found from the heaviest row and a sample of the others.
---@param m accel.Algebra
---@param X accel.MaybeTall
---@param weights accel.MaybeTall?
---@param columns accel.Array? the only ones wanted
---@return accel.Array
function moments.middle(m, X, weights, columns)
  local wanted = math.min(math.max(SAMPLE_ELEMENTS // (X.size // #X), LEAST_SAMPLE_ROWS), SAMPLE_ROWS)
  local step, heaviest = #X // wanted + 1, weights and picks.heaviest(m, X, weights)
  local sample, sampled = picks.every(m, step, X, weights)
  local start = heaviest and m:keep(array.to(heaviest.row, X.device)) or m:slice(sample, 1)
  if columns then
    sample, start = m:keep(selection.take(sample, columns, 2), array.take(start, columns))
  end
  local offsets = m:map("subtract", sample, start)
  if not heaviest then return m:map("add", start, m:along("mean", offsets, 1)) end
  local shares = m:map("divide", sampled, m:keep(array.to(heaviest.weight, X.device)))
  local mass = ops.weighted_sum(shares) + ((heaviest.index - 1) % step == 0 and 0 or 1 / step)
  ops.map(offsets, "multiply", offsets.dtype, offsets, m:column(m:map("divide", shares, mass)))
  return m:map("add", start, m:along("sum", offsets, 1))
end

---@param m accel.Algebra
---@param data accel.Data
---@return accel.Array
local function shift_of(m, data)
  local X, d = data.X, data.columns and #data.columns or data.X.shape[2]
  local shift =
    m:keep(array.full({ 1 + d + (data.Y and data.Y.shape[2] or 0) }, 0, X.dtype, X.device))
  for i, part in ipairs(data.centred and { X, data.Y } or {}) do
    local middle = moments.middle(m, part, data.weights, i == 1 and data.columns or nil)
    array.assign(m:slice(shift, i == 1 and { 2, 1 + d } or { 2 + d }), middle)
  end
  return shift
end

---@param m accel.Algebra
---@param shift accel.Array
---@param first_row accel.Array of the Gram matrix, or of its factor
---@return accel.Array
local function means_from(m, shift, first_row)
  local offsets = m:map("divide", m:slice(first_row, { 2 }), view.slice(first_row, 1))
  return m:map("add", m:like(m:slice(shift, { 2 }), first_row), offsets)
end

--- One pass over this rank's tall data, which pools what `summarise` finds in each chunk with weight.
---@param m accel.Algebra
---@param data accel.Data
---@param summarise fun(m: accel.Algebra, data: accel.Data): table
---@param merge accel.Merge
---@return accel.Moments?
local function pool_chunks(m, data, summarise, merge)
  return summaries.of_rank(m, function(chunk, X, Y, weights)
    local mass = tall.mass(X, weights)
    if mass == 0 then return nil end
    local part = { X = X, Y = Y, weights = weights, centred = data.centred, columns = data.columns }
    local found = summarise(chunk, part)
    found.mass = mass
    return found
  end, merge, data.X, data.Y, data.weights)
end

---@param m accel.Algebra
---@param data accel.Data
---@return accel.Array gram, accel.Array means
local function pooled_gram(m, data)
  local found = pool_chunks(m, data, function(chunk, part)
    local gram, means = moments.gram(chunk, part)
    return { gram = gram, means = means }
  end, pooling.grams)
  local comm = data.X.source.comm
  found = comm and pooling.grams_over_ranks(m, comm, found) or found --[[@as accel.Moments]]
  return assert(found.gram), found.means
end

--- The weighted sum of the outer products of the rows.
---@param m accel.Algebra
---@param data accel.Data
---@return accel.Array gram, accel.Array means
function moments.gram(m, data)
  if tall.is(data.X) then return pooled_gram(m, data) end
  local shift, device = shift_of(m, data), data.X.device
  local raw = m:keep(native.empty({ #shift, #shift }, array.widest_real(device), device))
  ops.moments(raw, data.X, data.Y, data.weights, shift, data.columns)
  raw = m:summary(raw)
  if data.vouch then
    local own = { 2, 1 + data.X.shape[2] }
    local offset = reduce.whole("max", m:map("abs", m:slice(shift, own)))
    local length = math.sqrt(reduce.whole("max", m:slice(m:diagonal(raw), own)))
    data.vouch(math.max(offset, length / math.sqrt(#data.X) / 2), offset + length)
  end
  local gram, sums = m:slice(raw, { 2 }, { 2 }), m:slice(raw, 1, { 2 })
  if not data.centred then return gram, m:map("multiply", sums, 0) end
  local drift = m:map("multiply", m:column(sums), m:map("divide", sums, view.slice(raw, 1, 1)))
  ops.map(drift, "subtract", drift.dtype, gram, drift)
  return drift, means_from(m, shift, m:slice(raw, 1))
end

--- Calls `visit` with the design rows of ops/moments.def, a block at a time.
---@param data accel.Data
---@param shift accel.Array
---@param least_rows integer
---@param visit fun(m: accel.Algebra, rows: accel.Array, range: integer[])
local function each_block(data, shift, least_rows, visit)
  local step = math.max(BLOCK_ELEMENTS // #shift, least_rows)
  for first = 1, #data.X, step do
    local m <close> = algebra.workspace()
    local range = { first, math.min(first + step - 1, #data.X) }
    local function part(a) return a and m:slice(a, range) end
    local rows =
      ops.design_rows(part(data.X), part(data.Y), part(data.weights), shift, data.columns)
    visit(m, m:keep(rows), range)
  end
end

--- It has the rows that the factor of the whole would have, whatever the chunks.
---@param m accel.Algebra
---@param data accel.Data
---@return accel.Array factor, accel.Array means
local function pooled_factor(m, data)
  local merge, comm = pooling.factors(data.centred), data.X.source.comm
  local found = pool_chunks(m, data, function(chunk, part)
    local factor, means = moments.factor(chunk, part)
    local is_zero = data.centred and #part.X == 1
    factor = is_zero and chunk:slice(factor, { 1, 0 }) or factor
    return { factor = chunk:keep(array.to(factor, "cpu")), means = chunk:keep(array.to(means, "cpu")) }
  end, merge)
  found = comm and summaries.over_ranks(m, comm, found, merge) or found --[[@as accel.Moments]]
  local factor = assert(found.factor)
  local rows = math.max(math.min(#data.X - (data.centred and 1 or 0), factor.shape[2]), 1)
  local zeros = m:keep(array.full({ rows - #factor, factor.shape[2] }, 0, factor.dtype, "cpu"))
  return pooling.stack(m, { factor, zeros }), found.means
end

--- R such that R'R is the Gram matrix, by Householder reflections in the widest floats. It loses half
--- as many digits to columns that nearly depend on each other, and takes several times as long.
---@param m accel.Algebra
---@param data accel.Data
---@return accel.Array factor, accel.Array means
function moments.factor(m, data)
  if tall.is(data.X) then return pooled_factor(m, data) end
  local shift, factor = shift_of(m, data), nil
  each_block(data, shift, 4 * #shift, function(block, rows)
    local earlier <close> = factor
    if not data.centred then rows = block:slice(rows, {}, { 2 }) end
    local above = earlier and #earlier or 0
    local stacked = block:keep(
      native.empty({ above + #rows, rows.shape[2] }, array.widest_real(rows.device), rows.device)
    )
    if earlier then array.assign(block:slice(stacked, { 1, above }), earlier) end
    array.assign(block:slice(stacked, { above + 1 }), rows)
    local q
    q, factor = factors.qr(stacked, "r")
    block:keep(q)
  end)
  factor = m:summary(m:keep(factor))
  if not data.centred then return factor, m:map("multiply", m:slice(factor, 1), 0) end
  local means = means_from(m, shift, m:slice(factor, 1))
  if #factor == 1 then return m:map("multiply", m:slice(factor, {}, { 2 }), 0), means end
  return m:slice(factor, { 2 }, { 2 }), means
end

--- As `gram`, but from `factor` if the data is narrower than the widest floats.
---@param m accel.Algebra
---@param data accel.Data
---@return accel.Array gram, accel.Array means
function moments.wide_gram(m, data)
  if data.X.dtype == array.widest_real(data.X.device) then return moments.gram(m, data) end
  local factor, means = moments.factor(m, data)
  return m:product(m:t(factor), factor), means
end

--- The length that centring took from each column of X.
---@param m accel.Algebra
---@param data accel.Data
---@param means accel.Array
---@return accel.Array
function moments.offsets(m, data, means)
  local mass = tall.mass(data.X, data.weights)
  return m:map("multiply", m:map("abs", m:slice(means, { 1, data.X.shape[2] })), math.sqrt(mass))
end

--- The variance of each column.
---@param m accel.Algebra
---@param X accel.MaybeTall
---@param settings accel.FoldSettings?
---@return accel.Array
function moments.variances(m, X, settings)
  if tall.is(X) then return (select(2, pooling.means_and_variances(m, X --[[@as accel.Tall]]))) end
  return m:along("var", X --[[@as accel.Array]], 1, settings)
end

--- The mean of each column, and its variance in the widest floats.
---@param m accel.Algebra
---@param X accel.MaybeTall
---@return accel.Array means, accel.Array variances
function moments.of_columns(m, X)
  if tall.is(X) then return pooling.means_and_variances(m, X --[[@as accel.Tall]]) end
  return m:along("mean", X --[[@as accel.Array]], 1), moments.variances(m, X, { wide = true })
end

--- (X - means)' columns, for a matrix with as many rows as X.
---@param m accel.Algebra
---@param X accel.Array
---@param means accel.Array?
---@param columns accel.Array
---@return accel.Array
function moments.cross(m, X, means, columns)
  if not means then return m:product(m:t(X), columns) end
  local shift = m:keep(array.full({ 1 + #means }, 0, X.dtype, X.device))
  local total = m:keep(array.full({ #means, columns.shape[2] }, 0, X.dtype, X.device))
  array.assign(m:slice(shift, { 2 }), means)
  each_block({ X = X, centred = true }, shift, 1, function(block, rows, range)
    local part = block:product(block:t(block:slice(rows, {}, { 2 })), block:slice(columns, range))
    ops.map(total, "add", total.dtype, total, part)
  end)
  return total
end

return moments
