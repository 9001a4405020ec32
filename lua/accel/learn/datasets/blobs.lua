--- make_blobs: normal clouds, drawn by one operation.
local array = require "accel.array"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local input = require "accel.learn.input"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local text = require "accel.util.text"

local spread = is.number { at_least = 0 }

local blob_options = {
  n_samples = { is.any_of(is.integer(1), is.list_of(is.integer(0, 1 << 40))), default = 100 },
  n_features = { is.integer(1), default = 2 },
  centers = { is.any_of(is.integer(1), is.array_like) },
  cluster_std = { is.any_of(spread, is.list_of(spread)), default = 1 },
  center_box = { is.list_of(is.number()), default = { -10, 10 } },
  shuffle = { is.boolean, default = true },
  random_state = { generator.random_state },
  return_centers = { is.boolean, default = false },
  dtype = { is.real_dtype, default = "f64" },
  device = { is.device, default = "cpu" },
}

---@param wanted table
---@param rng accel.Generator
---@return accel.Array
local function blob_centers(wanted, rng)
  local centers = wanted.centers or type(wanted.n_samples) == "table" and #wanted.n_samples or 3
  if type(centers) ~= "number" then
    return input.points(input.samples(centers, "centers"), "centers", wanted.dtype, wanted.device)
  end
  local box = wanted.center_box
  if centers == 0 then failure.raise "n_samples is an empty list" end
  if #box ~= 2 or box[1] > box[2] then failure.raise "center_box must be {low, high}" end
  generator.check_width("center_box", box[1], box[2], wanted.dtype)
  local target = native.empty({ centers, wanted.n_features }, wanted.dtype, wanted.device)
  return generator.fill(rng, native.ops.random_uniform, target, box[1], box[2])
end

--- A list with a value for each blob, from such a list or from `share`.
---@param name string
---@param value any
---@param blobs integer
---@param share fun(blob: integer): number
---@return number[]
local function per_blob(name, value, blobs, share)
  if type(value) == "table" and #value ~= blobs then
    failure.raise("%s has %s, but there are %d centers", name, text.count(#value, "value"), blobs)
  end
  local list = {}
  for blob = 1, blobs do
    list[blob] = type(value) == "table" and value[blob] or share(blob)
  end
  return list
end

--- Normal clouds of points, and the number of each point's cloud.
---@param given table?
---@return accel.Array X, accel.Array y, accel.Array? centers
local function make_blobs(given)
  local wanted = options.read(blob_options, given)
  local rng = generator.new(generator.seed_of(wanted.random_state))
  local centers = blob_centers(wanted, rng)
  local blobs, total = #centers, wanted.n_samples
  local spreads = per_blob(
    "cluster_std",
    wanted.cluster_std,
    blobs,
    function() return wanted.cluster_std end
  )
  local ends = per_blob(
    "n_samples",
    total,
    blobs,
    function(blob) return total // blobs + (blob <= total % blobs and 1 or 0) end
  )
  for blob = 2, blobs do
    ends[blob] = ends[blob] + ends[blob - 1]
  end
  local placed_spreads <close> =
    array.ready(array.from(spreads, "cluster_std"), wanted.dtype, wanted.device)
  local placed_ends <close> =
    array.ready(array.from(ends, "n_samples", "i64"), "i64", wanted.device)
  local seed, stream = generator.next_stream(rng)
  local X, y = native.ops.random_blobs(
    centers,
    placed_spreads,
    placed_ends,
    seed,
    stream,
    ends[blobs],
    wanted.shuffle
  )
  if wanted.return_centers then return X, y, array.copy(centers) end
  return X, y
end

return make_blobs
