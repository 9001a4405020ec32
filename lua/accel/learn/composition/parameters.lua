--- `get_params` and `set_params` through members, with names such as `svm__C`.
local calls = require "accel.learn.calls"
local failure = require "accel.util.failure"
local foreign = require "accel.learn.composition.foreign"
local is = require "accel.util.constraints"
local members = require "accel.learn.composition.members"
local options = require "accel.util.options"
local snapshot = require "accel.learn.composition.snapshot"
local text = require "accel.util.text"

local parameters = {}

--- Without a `get_params`, they are its fields, but for functions and names that start or end in "_".
---@param model table
---@return table<string, any>
local function of_foreign(model)
  if members.has(model, "get_params") then
    local found = foreign.call(model, "get_params")
    return options.check("the result of get_params", is.such_that("a table", is.plain_table), found)
  end
  local found = {}
  for name, value in next, model do
    local is_public = type(name) == "string" and not name:find "^_" and not name:find "_$"
    if is_public and type(value) ~= "function" then found[name] = value end
  end
  return found
end

--- A model's own parameters, each member by its name, and the members' parameters.
---@param model table
---@return table<string, any>
function parameters.get(model)
  local definition = members.definition(model)
  if not definition then return of_foreign(model) end
  local found = calls.parameters(definition, model)
  for _, member in ipairs(members.of(model)) do
    local name, inner = member[1], member[2]
    found[name] = inner
    local noun = definition.noun
    for key, value in
      pairs(members.is(inner) and members.within(noun, name, parameters.get, inner) or {})
    do
      found[name .. "__" .. tostring(key)] = value
    end
  end
  return found
end

--- Refuses what is not a table of named values.
---@param given any
---@return string[] names in order
function parameters.names_in(given)
  if given ~= nil and (not is.plain_table(given) or rawget(given, 1) ~= nil) then
    options.given({}, given)
  end
  for name in pairs(given or {}) do
    if type(name) ~= "string" then failure.raise("unknown option %s", text.show(name)) end
  end
  return text.sorted_keys(given or {})
end

--- The entry of `list` that a name such as `svm__C` starts with, and the rest of that name.
---@param list accel.Member[]
---@param noun string
---@param name string
---@return accel.Member?, string
function parameters.member_named(list, noun, name)
  local first, rest = name:match "^(.-)__(.+)$"
  local known = {}
  for i, member in ipairs(first and list or {}) do
    if member[1] == first and not members.is(member[2]) then
      failure.raise(
        "%s %s is %s, which has no %s",
        noun,
        text.show(first),
        text.show(member[2]),
        rest
      )
    end
    if member[1] == first then return member, rest end
    known[i] = member[1]
  end
  if first then
    failure.raise(
      "there is no %s %s for %s%s",
      noun,
      text.show(first),
      name,
      text.suggestion(first, known)
    )
  end
  return nil, name
end

---@param model table
---@param given table<string, any>
local function set_foreign(model, given)
  if members.has(model, "set_params") then
    foreign.call(model, "set_params", given)
    return
  end
  for name, value in pairs(given) do
    if model[name] == nil then
      local hint = text.suggestion(name, text.sorted_keys(of_foreign(model)))
      failure.raise("unknown option %s%s", text.show(name), hint)
    end
    model[name] = value
  end
end

--- Puts another estimator or word in the place of a listed member.
---@param definition accel.CompositeDefinition
---@param model table
---@param name string
---@param value any
local function replace_member(definition, model, name, value)
  local listed, known = definition.listed, text.sorted_keys(definition.parameters)
  local list = listed and calls.parameters(definition, model)[listed] or {}
  for _, member in ipairs(list) do
    if listed and member[1] == name then
      member[2] = value
      model[listed] = options.check(listed, definition.parameters[listed][1], list)
      return
    end
    table.insert(known, member[1])
  end
  for key in pairs(parameters.get(model)) do
    if key:sub(-#name - 2) == "__" .. name then known = { key } end
  end
  local hint = #known == 1 and ("; did you mean %s?"):format(text.show(known[1]))
  failure.raise("unknown option %s%s", text.show(name), hint or text.suggestion(name, known))
end

--- A model's own parameters first, then whole members, and last the members' parameters.
---@param model table
---@param given any
local function set(model, given)
  local definition = members.definition(model)
  if not definition then
    set_foreign(model, given)
    return
  end
  local own, others = {}, {}
  for _, name in ipairs(parameters.names_in(given)) do
    if definition.parameters[name] or not definition.members then
      own[name] = given[name]
    else
      table.insert(others, name)
    end
  end
  local checked = options.given(definition.parameters, own)
  for name, value in pairs(own) do
    model[name] = checked[name] or options.check(name, definition.parameters[name][1], value)
  end
  for _, name in ipairs(others) do
    if not name:find ".__." then replace_member(definition, model, name, given[name]) end
  end
  local list, inner = members.of(model), {}
  for _, name in ipairs(others) do
    local member, rest = parameters.member_named(list, definition.noun, name)
    if member then
      inner[member] = inner[member] or {}
      inner[member][rest] = given[name]
    end
  end
  for _, member in ipairs(list) do
    if inner[member] then
      members.within(definition.noun, member[1], set, member[2], inner[member])
    end
  end
end

--- Sets all of them, or none.
---@param model table
---@param given any
function parameters.set(model, given)
  local _ <close> = snapshot.take(model)
  set(model, given)
end

--- The options of a fit, by the name of the member that is to get them. `sample_weight` alone goes
--- to each that takes it.
---@param list accel.Member[]
---@param noun string
---@param given table<string, any>
---@return table<string, table>
function parameters.route(list, noun, given)
  local routed, takers = {}, 0
  for _, member in ipairs(list) do
    local takes = given.sample_weight and members.takes_weights(member[2])
    routed[member[1]] = { sample_weight = takes and given.sample_weight or nil }
    takers = takers + (takes and 1 or 0)
    if given.sample_weight and not takes and members.has(member[2], "predict") then
      failure.raise("%s %s takes no sample_weight", noun, text.show(member[1]))
    end
  end
  if given.sample_weight and takers == 0 then failure.raise("no %s takes sample_weight", noun) end
  for _, name in ipairs(text.sorted_keys(given)) do
    local member, rest = parameters.member_named(list, noun, name)
    if member then
      routed[member[1]][rest] = given[name]
    elseif name ~= "sample_weight" then
      local hint =
        text.suggestion(name, { "device", "sample_weight", list[#list][1] .. "__" .. name })
      failure.raise("unknown option %s%s", text.show(name), hint)
    end
  end
  return routed
end

return parameters
