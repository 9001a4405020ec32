--- Every public function of arrays, by the module that defines it. A module loads at its first use.

local catalog = {}

--- These are both accel.name(a, ...) and a:name(...).
local of_an_array = {
  ["api.maths"] = [[
    add subtract multiply divide floor_divide remainder mod power negative abs sign square reciprocal
    minimum maximum fmin fmax copysign hypot logaddexp clip where
    sqrt cbrt exp exp2 expm1 log log2 log10 log1p erf erfc floor ceil trunc rint round
    sin cos tan arcsin arccos arctan arctan2 asin acos atan atan2 deg2rad rad2deg
    sinh cosh tanh arcsinh arccosh arctanh asinh acosh atanh conj angle
    eq ne lt le gt ge isnan isinf isfinite isclose allclose array_equal nan_to_num
    bitwise_and bitwise_or bitwise_xor invert left_shift right_shift
    logical_and logical_or logical_xor logical_not]],
  ["api.reductions"] = [[
    sum prod mean var std min max argmin argmax any all count_nonzero cumsum cumprod
    nansum nanprod nanmean nanvar nanstd nanmin nanmax nanargmin nanargmax nancumsum nancumprod]],
  ["api.ordering"] = "sort argsort topk unique searchsorted",
  ["api.statistics"] = "quantile percentile median nanquantile nanpercentile nanmedian histogram",
  ["api.indexing"] = "take put take_along_axis nonzero flatnonzero",
  ["api.shaping"] = [[
    reshape ravel flatten transpose swapaxes moveaxis squeeze expand_dims flip broadcast_to
    split diagonal real imag]],
  ["api.building"] = "tile repeat_ roll diff outer trace diag tril triu",
}

local without_one = {
  constructors = "array zeros ones full zeros_like ones_like full_like",
  ["api.ranges"] = "arange linspace logspace eye",
  ["api.building"] = "concatenate stack meshgrid",
  ["api.maths"] = "complex",
}

---@param module string
---@param name string
---@return function
local function deferred(module, name)
  local loaded
  return function(...)
    loaded = loaded or require("accel.array." .. module)[name]
    return loaded(...)
  end
end

---@param modules table<string, string>
---@param functions table<string, function>
---@return table<string, function> functions
local function add_all(modules, functions)
  for module, names in pairs(modules) do
    for name in names:gmatch "%S+" do
      functions[name] = deferred(module, name)
    end
  end
  return functions
end

catalog.methods = add_all(of_an_array, { matmul = deferred("matmul", "method") })
catalog.functions = add_all(without_one, {})
for name, method in pairs(catalog.methods) do
  catalog.functions[name] = method
end

return catalog
