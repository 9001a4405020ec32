--- From the spanning tree to clusters, on the host and in f64; and the trees as users see them.
local array = require "accel.array"
local failure = require "accel.util.failure"
local frame = require "accel.frame"
local native = require "accel.native"
local none = require "accel.util.none"
local reduce = require "accel.array.reduce"
local workspace = require "accel.learn.workspace"

local ops = native.ops

local hierarchy = {}

--- The fitted fields that the edges decide, on the CPU, and how many clusters were chosen.
---@param parameters table
---@param ends accel.Array
---@param lengths accel.Array
---@param scale number what every length is divided by
---@return table, integer
function hierarchy.clusters(parameters, ends, lengths, scale)
  local on <close> = workspace.new("cpu", "f64")
  local n, fit = #lengths + 1, {}
  fit._children, fit._heights, fit._sizes =
    ops.hierarchy_link(on:ready(ends, "i64"), on:divide(on:ready(lengths), scale))
  if reduce.whole("max", on:keep(array.ready(fit._heights, lengths.dtype))) == math.huge then
    failure.raise("distances between rows of X overflow %s", lengths.dtype)
  end
  local homes, lambdas, parents, births, sizes, clusters =
    ops.hierarchy_condense(fit._children, fit._heights, n, parameters.min_cluster_size)
  local function used(values) return array.copy(on:slice(on:keep(values), { 1, clusters })) end
  fit._homes, fit._lambdas = homes, lambdas
  fit._parents, fit._births, fit._cluster_sizes = used(parents), used(births), used(sizes)
  fit.labels_, fit.probabilities_, fit.outlier_scores_, fit._cluster_labels, fit._peaks, fit._least_lambda =
    ops.hierarchy_select(
      homes,
      lambdas,
      fit._parents,
      fit._births,
      fit._cluster_sizes,
      parameters.cluster_selection_method == "leaf",
      parameters.allow_single_cluster,
      parameters.cluster_selection_epsilon,
      parameters.max_cluster_size == none and n or parameters.max_cluster_size
    )
  return fit, reduce.whole("max", fit._cluster_labels) --[[@as integer]]
end

---@param model table
---@param distance number
---@param least_size integer
---@return accel.Array
local function cut_on_host(model, distance, least_size)
  local children <close> = array.ready(model._children, "i64", "cpu")
  local heights <close> = array.ready(model._heights, "f64", "cpu")
  return ops.hierarchy_cut(children, heights, #heights + 1, distance, least_size)
end

---@param model table
---@param distance number
---@param least_size integer
---@return accel.Array
function hierarchy.cut(model, distance, least_size)
  local labels <close> = cut_on_host(model, distance, least_size)
  return array.to(labels, model._heights.device)
end

--- Whether the merges make one tree, which any cut checks.
---@param model table
---@return boolean
function hierarchy.is_tree(model)
  local ok, result = pcall(cut_on_host, model, 0, 1)
  if ok then native.release(result) end
  if
    not ok and (result --[[@as accel.Failure]]).kind ~= "invalid"
  then
    error(result, 0)
  end
  return ok
end

---@param names string[]
---@param columns accel.Array[]
---@return accel.Frame
local function frame_of(names, columns)
  local named = {}
  for i, name in ipairs(names) do
    named[name] = array.copy(columns[i])
  end
  return frame.new(named, { names = names })
end

---@param model table
---@return accel.Frame
function hierarchy.single_linkage_tree(model)
  local on <close> = workspace.new(model._heights.device, model._dtype)
  local left, right = on:slice(model._children, {}, 1), on:slice(model._children, {}, 2)
  return frame_of(
    { "left", "right", "distance", "size" },
    { left, right, model._heights, model._sizes }
  )
end

--- The rows, and then every cluster but the root, which is node n + 1.
---@param model table
---@return accel.Frame
function hierarchy.condensed_tree(model)
  local on <close> = workspace.new(model._homes.device, model._dtype)
  local n = #model._homes
  local children = on:count_up(#model._parents - 1, 2)
  local function after(of_rows, of_clusters)
    return on:join { of_rows, on:take(of_clusters, children) }
  end
  return frame_of({ "parent", "child", "lambda_val", "child_size" }, {
    on:add(after(model._homes, model._parents), n),
    on:join { on:count_up(n), on:add(children, n) },
    after(model._lambdas, model._births),
    after(on:full({ n }, 1, "i64"), model._cluster_sizes),
  })
end

return hierarchy
