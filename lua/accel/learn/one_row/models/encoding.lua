--- The transformers that may take text.
local categories = require "accel.learn.preprocessing.categories"
local none = require "accel.util.none"
local steps = require "accel.learn.one_row.steps"

local LARGEST_FLOAT <const> = 1.7976931348623157e308

---@type table<string, accel.Describer>
local describers = {}

---@param value number
---@return number
local function to_f32(value) return (("f"):unpack(("f"):pack(value))) end

--- The step that checks columns, each of text or of numbers as its example is.
---@param read accel.ModelReader
---@param model table
---@param examples any[]
---@return accel.RowStep
local function check_mixed(read, model, examples)
  local step = steps.check(read, model)
  step.kind, step.is_text = "check_mixed", {}
  for j, example in ipairs(examples) do
    step.is_text[j] = type(example) == "string"
  end
  return step
end

function describers.SimpleImputer(read, model)
  steps.check_fields(model)
  local fillers = read:deeply(read:get(model, "statistics_"))
  local indicator, marker = read:get(model, "indicator_"), read:parameter(model, "missing_values")
  local marked = indicator and read:deeply(read:get(indicator, "features_")) or {}
  local check, kept, numeric = check_mixed(read, model, fillers), {}, {}
  for j, filler in ipairs(fillers) do
    kept[#kept + 1] = filler == filler and filler ~= "" and j or nil
    numeric[#numeric + 1] = type(filler) == "number" and j or nil
  end
  local marks_number = type(marker) == "number" and marker == marker
  if #numeric == #fillers and #kept == #fillers and #marked == 0 and not marks_number then
    return { transform = { steps.check(read, model), { kind = "impute", values = fillers } } }
  end
  check.takes_nan = not marks_number
  local rounds = marks_number and model._dtype == "f32"
  local fill = { kind = "fill", values = fillers, kept = kept, marked = marked }
  fill.marker, fill.outputs = rounds and to_f32(marker) or marker, #kept + #marked
  local rounding = rounds and { kind = "round_to_f32", positions = numeric }
  return { transform = steps.join(check, rounding, fill) }
end

--- The output column of each category of one input column, or 0 for none. Rare ones share the last.
---@param list any[]
---@param rare any[]
---@param dropped integer|accel.None|nil
---@param taken integer output columns so far
---@return integer[] slots, integer rare_slot, integer taken
local function assign_slots(list, rare, dropped, taken)
  local is_rare, slots, has_rare_slot = categories.places(rare), {}, #rare > 0
  for place, category in ipairs(list) do
    if is_rare[categories.key(category)] then
      has_rare_slot = has_rare_slot and place ~= dropped
    elseif place == dropped then
      slots[place] = 0
    else
      slots[place], taken = taken + 1, taken + 1
    end
  end
  local rare_slot = has_rare_slot and taken + 1 or 0
  for place = 1, #list do
    slots[place] = slots[place] or rare_slot
  end
  return slots, rare_slot, math.max(taken, rare_slot)
end

function describers.OneHotEncoder(read, model)
  steps.check_fields(model)
  local lists = read:deeply(read:get(model, "categories_"))
  local rare = read:deeply(read:get(model, "infrequent_categories_")) or {}
  local dropped = read:deeply(read:get(model, "drop_idx_")) or {}
  local handling = read:parameter(model, "handle_unknown")
  -- The warning is the batch path's to give, where there is one.
  local refuses = handling == "error" or handling == "warn" and read.has_fallback
  local encode =
    { kind = "one_hot", model = "OneHotEncoder", categories = lists, slots = {}, outputs = 0 }
  local examples, in_f32, unknown_slots = {}, {}, {}
  for j, list in ipairs(lists) do
    local own_rare = rare[j] ~= none and rare[j] or {}
    local slots, rare_slot, taken = assign_slots(list, own_rare, dropped[j], encode.outputs)
    encode.slots[j], encode.outputs = slots, taken
    examples[j], unknown_slots[j] = list[1], handling == "ignore" and 0 or rare_slot
    in_f32[#in_f32 + 1] = model.categories_[j].dtype == "f32" and j or nil
  end
  encode.unknown_slots = not refuses and unknown_slots or nil
  local check = check_mixed(read, model, examples)
  check.takes_nan, check.limit = true, LARGEST_FLOAT
  local rounding = #in_f32 > 0 and { kind = "round_to_f32", positions = in_f32 }
  return { transform = steps.join(check, rounding, encode) }
end

return describers
