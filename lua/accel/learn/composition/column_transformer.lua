--- Gives each of several transformers some of the columns, and puts their results side by side.
local array = require "accel.array"
local cloning = require "accel.learn.composition.cloning"
local column_choice = require "accel.learn.composition.column_choice"
local composite = require "accel.learn.composition.composite"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local feature_names = require "accel.learn.feature_names"
local is = require "accel.util.constraints"
local listing = require "accel.learn.composition.listing"
local members = require "accel.learn.composition.members"
local native = require "accel.native"
local none = require "accel.util.none"
local options = require "accel.util.options"
local parameters = require "accel.learn.composition.parameters"
local running = require "accel.learn.composition.running"
local tabular = require "accel.learn.tabular"
local text = require "accel.util.text"
local view = require "accel.array.view"

local NOUN <const> = "transformer"

---@param own table the parameters
---@return accel.Member[]
local function members_of(own)
  local list = table.move(own.transformers, 1, #own.transformers, 1, {})
  list[#list + 1] = { "remainder", own.remainder }
  return list
end

---@param member accel.Member of `transformers_`
---@return boolean
local function is_used(member) return member[2] ~= "drop" and #member[3] > 0 end

--- Each transformer's columns, as `transformers_` holds them, and its options.
---@param own table
---@param X accel.Table
---@param given table
---@return { chosen: accel.Member[], routed: table<string, table> }
local function plan(own, X, _, given)
  local list, chosen, is_taken = members_of(own), {}, {}
  for i, member in ipairs(list) do
    local name, model, columns = member[1], member[2], {}
    if model ~= "drop" then members.within(NOUN, name, running.check_has, model, "transform") end
    if member[3] then columns = members.within(NOUN, name, column_choice.resolve, member[3], X) end
    for position = 1, i == #list and X.shape[2] or 0 do
      if not is_taken[position] then table.insert(columns, position) end
    end
    for place, position in ipairs(columns) do
      is_taken[position], columns[place] = true, X.names and X.names[position] or position
    end
    if i < #list or #columns > 0 then chosen[i] = { name, model, columns } end
  end
  local named = listing.by_name(list) or {}
  for name in pairs(own.transformer_weights ~= none and own.transformer_weights or {}) do
    if not named[name] then
      local hint = text.suggestion(name, text.sorted_keys(named))
      failure.raise(
        "transformer_weights names %s, which is no transformer%s",
        text.show(name),
        hint
      )
    end
  end
  return { chosen = chosen, routed = parameters.route(list, NOUN, given) }
end

---@param model table or its parameters and fit
---@param names string[] of the input
---@return string[]
local function names_out(model, names)
  local found, seen = {}, {}
  for _, member in ipairs(model.transformers_) do
    local own, columns = {}, is_used(member) and member[3] or {}
    for i, position in ipairs(column_choice.positions(columns, model.feature_names_in_, #names)) do
      own[i] = names[position]
    end
    if own[1] and member[2] ~= "passthrough" then
      own = members.within(NOUN, member[1], running.names_out, member[2], own)
    end
    for _, name in ipairs(own) do
      name = model.verbose_feature_names_out ~= false and member[1] .. "__" .. name or name
      if seen[name] then
        local advice = model.verbose_feature_names_out and "" or "; set verbose_feature_names_out"
        failure.raise("two columns would be named %s%s", text.show(name), advice)
      end
      found[#found + 1], seen[name] = name, true
    end
  end
  return found
end

--- The results of the transformers, which closing lets go of.
local parts_metatable = {
  __close = function(parts)
    for _, part in ipairs(parts) do
      part:close()
    end
  end,
}

---@param part accel.Table
---@param weight number?
---@return accel.Table
local function weighted(part, weight)
  if part.list or part.matrix and part.matrix.ndim ~= 2 then
    failure.raise "transform must return a matrix or a frame"
  end
  if not weight then return part end
  local _ <close> = part
  local joined <close> = part:join()
  return tabular.of_matrix(elementwise.binary("multiply", joined, weight))
end

---@param model table or its parameters and fit
---@param X accel.Table
---@param site accel.Site
---@param apply fun(member: accel.Member, X: accel.Table): any
---@return accel.Table[] parts, table<string, integer[]> ranges
local function each_part(model, X, site, apply)
  local parts, ranges, width = setmetatable({}, parts_metatable), {}, 0
  local weights = model.transformer_weights ~= none and model.transformer_weights or {}
  local near <close> = X.matrix and X:to(site.device) or X:map(view.alias)
  for _, member in ipairs(model.transformers_) do
    local part = is_used(member)
      and members.within(NOUN, member[1], function()
        local given <close> = near:select(column_choice.positions(member[3], X.names, X.shape[2]))
        local made = member[2] == "passthrough" and given:to(site.device)
          or running.as_samples(member[2], apply(member, given), #X)
        return weighted(made, weights[member[1]])
      end)
    ranges[member[1]] = part and { width + 1, width + part.shape[2] } or { 1, 0 }
    parts[#parts + 1], width = part or nil, width + (part and part.shape[2] or 0)
  end
  ranges.remainder = ranges.remainder or { 1, 0 }
  return parts, ranges
end

--- A matrix, or a frame if any text is left.
---@param model table or its parameters and fit
---@param parts accel.Table[]
---@param rows integer
---@param device string
---@return accel.Array|accel.Frame
local function side_by_side(model, parts, rows, device)
  local width, dtype, has_text = 0, #parts > 0 and "f32" or "f64", false
  for _, part in ipairs(parts) do
    width, has_text = width + part.shape[2], has_text or part.has_text == true
    if part.dtype == "f64" then dtype = "f64" end
  end
  if has_text then
    local columns, names = {}, names_out(model, feature_names.of_input(model))
    for _, part in ipairs(parts) do
      for j = 1, part.shape[2] do
        table.insert(columns, part:column(j))
      end
    end
    if #names ~= width then
      failure.raise("the transformers name %d of their %d columns", #names, width)
    end
    return tabular.of_columns(columns, names):value()
  end
  local whole, filled = native.empty({ rows, width }, dtype, device), 0
  for _, part in ipairs(parts) do
    local target <close> = view.stretch(whole, 2, filled + 1, part.shape[2])
    local joined <close> = part:join()
    array.assign(target, joined)
    filled = filled + part.shape[2]
  end
  return whole
end

---@param own table
---@param X accel.Table
---@param context accel.CompositeContext
---@return table, any
local function fit(own, X, context)
  local site, copies = context.site, {}
  for i, member in ipairs(context.plan.chosen) do
    copies[i] = { member[1], members.within(NOUN, member[1], cloning.clone, member[2]), member[3] }
  end
  local model = { transformers_ = copies, n_features_in_ = X.shape[2], feature_names_in_ = X.names }
  setmetatable(model, { __index = own })
  local parts <close>, ranges = each_part(
    model,
    X,
    site,
    function(member, given)
      return running.fit_and(
        member[2],
        "transform",
        given,
        context.y,
        site,
        context.plan.routed[member[1]]
      )
    end
  )
  return { transformers_ = copies, output_indices_ = ranges },
    context.finish and side_by_side(model, parts, #X, site.device)
end

---@param model table
---@param X accel.Table
---@param context accel.CompositeContext
---@return accel.Array|accel.Frame
local function transform(model, X, context)
  options.given({ device = { is.device } }, context.options)
  local site = context.site
  local parts <close> = each_part(
    model,
    X,
    site,
    function(member, given) return running.call(member[2], "transform", given, site) end
  )
  return side_by_side(model, parts, #X, site.device)
end

local words = { drop = true, passthrough = true }
local expected =
  'a list of {name, transformer, columns}, where a transformer may be "drop" or "passthrough"'

local weights_by_name = is.such_that("a table that gives names finite numbers", function(value)
  for name, weight in pairs(is.plain_table(value) and value or {}) do
    if type(name) ~= "string" or not is.number().accept(weight) then return false end
  end
  return is.plain_table(value)
end)

local schema = {
  remainder = {
    is.any_of(is.one_of { "drop", "passthrough" }, members.constraint),
    default = "drop",
  },
  transformer_weights = { is.any_of(weights_by_name, is.none), default = none },
  verbose_feature_names_out = { is.boolean, default = true },
}
schema.transformers = {
  listing.constraint {
    expected = expected,
    words = words,
    reserved = schema,
    columns = column_choice.constraint,
  },
  is_required = true,
}

local fitted_list = listing.constraint {
  expected = expected,
  words = words,
  reserved = {},
  columns = is.any_of(is.list_of(is.string), is.list_of(is.integer(1))),
}

return composite.define {
  name = "ColumnTransformer",
  noun = NOUN,
  parameters = schema,
  listed = "transformers",
  members = members_of,
  read = function(data) return (tabular.read(data)) end,
  plan = plan,
  fit = {
    work = function(own, rows, columns)
      local work = 0
      for _, member in ipairs(members_of(own)) do
        local width = type(member[3]) == "table" and math.min(#member[3], columns) or columns
        work = work + (width > 0 and members.fit_work(member[2], rows, width) or 0)
      end
      return work
    end,
    run = fit,
  },
  state = {
    transformers_ = { fitted_list },
    output_indices_ = { is.such_that("a table", is.plain_table) },
  },
  check_state = function(fields)
    for _, member in ipairs(fields.transformers_) do
      column_choice.positions(member[3], fields.feature_names_in_, fields.n_features_in_)
    end
  end,
  attributes = {
    named_transformers_ = function(model) return listing.by_name(model.transformers_) end,
  },
  work_per_row = function(model)
    local work = 0
    for _, member in ipairs(model.transformers_) do
      work = work + members.work_per_row(member[2])
    end
    return work
  end,
  names_out = names_out,
  methods = { transform = { run = transform } },
}
