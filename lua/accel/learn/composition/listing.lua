--- The list of a Pipeline's steps or a ColumnTransformer's transformers, each under a name of its own.
local is = require "accel.util.constraints"
local members = require "accel.learn.composition.members"
local none = require "accel.util.none"
local text = require "accel.util.text"

local listing = {}

---@class accel.ListingRules
---@field expected string
---@field words table<string, true> that may stand in for an estimator
---@field reserved table<string, any> names that parameters have
---@field columns accel.Constraint? for a third item, if there is one

---@param model any
---@return string
local function default_name(model)
  if type(model) == "string" then return model end
  local definition, metatable = members.definition(model), getmetatable(model)
  local name = definition and definition.name
    or type(metatable) == "table" and rawget(metatable, "__name")
  return type(name) == "string" and name:lower() or "estimator"
end

--- One entry in its full form, with false for a name that is not given; or what is wrong with it.
---@param rules accel.ListingRules
---@param entry any
---@return accel.Member?, string?
local function read_entry(rules, entry)
  local length, is_bare = rules.columns and 3 or 2, members.is(entry) or not is.plain_table(entry)
  local items = is_bare and { entry } or entry
  local skipped = length - #items
  if skipped ~= 0 and skipped ~= 1 then
    return nil, is_bare and text.show(entry) or "a list of " .. #items
  end
  if rules.columns and members.is(items[#items]) then
    return nil, "an entry that does not end in columns"
  end
  local name, model = skipped == 0 and items[1], items[2 - skipped]
  if model == none and not rules.columns then model = "passthrough" end
  if skipped == 0 and type(name) ~= "string" then return nil, text.show(name) .. " as a name" end
  if not (members.is(model) or rules.words[model]) then
    return nil, members.constraint.flaw(model)
  end
  local columns = rules.columns and rules.columns.accept(items[#items])
  if rules.columns and not columns then return nil, text.show(items[#items]) .. " as columns" end
  return { name, model, columns }
end

--- Those of one class are numbered, as in "pca-1".
---@param list accel.Member[]
local function name_the_rest(list)
  local totals, counts = {}, {}
  for _, member in ipairs(list) do
    local name = member[1] or default_name(member[2])
    totals[name] = (totals[name] or 0) + 1
  end
  for _, member in ipairs(list) do
    local name = not member[1] and default_name(member[2])
    if name then
      counts[name] = (counts[name] or 0) + 1
      member[1] = totals[name] > 1 and name .. "-" .. counts[name] or name
    end
  end
end

---@param rules accel.ListingRules
---@param value any
---@return accel.Member[]?, string? flaw
local function read(rules, value)
  if not is.plain_table(value) or members.is(value) then return nil, text.show(value) end
  local list, seen = {}, {}
  for _ in pairs(value) do
    local member, flaw = read_entry(rules, value[#list + 1])
    if not member then return nil, ("%s at [%d]"):format(flaw, #list + 1) end
    list[#list + 1] = member
  end
  if #list == 0 then return nil, "an empty list" end
  name_the_rest(list)
  for _, member in ipairs(list) do
    local name = member[1]
    local flaw = seen[name] and "twice"
      or rules.reserved[name] and "which a parameter has"
      or (name == "" or (name .. "_"):find "__") and 'which "__" could not follow unmistakably'
    if flaw then return nil, ("the name %s, %s"):format(text.show(name), flaw) end
    seen[name] = true
  end
  return list
end

--- The constraint, which gives a new list of entries in their full form.
---@param rules accel.ListingRules
---@return accel.Constraint
function listing.constraint(rules)
  return {
    expected = rules.expected,
    accept = function(value) return (read(rules, value)) end,
    flaw = function(value) return (select(2, read(rules, value))) end,
  }
end

--- Each member by its name.
---@param list accel.Member[]?
---@return table<string, any>?
function listing.by_name(list)
  local found = {}
  for _, member in ipairs(list or {}) do
    found[member[1]] = member[2]
  end
  return list and found
end

return listing
