--- The code of the steps that read and check a row.
local input = {}

input.read = [[
-- A row is a list, or a record of the named columns.
function apply.read(row, step)
  if type(row) ~= "table" then refuse("expected a list or a record, got " .. show(row)) end
  if #row == 0 and (next(row) ~= nil or getmetatable(row)) then
    if not step.names then refuse("the model was not fitted on named columns, so it must be a list") end
    local x = {}
    for i, name in ipairs(step.names) do
      x[i] = row[name]
    end
    return x
  end
  if #row ~= step.width then
    refuse("its length is " .. #row .. ", but the model was fitted on " .. step.width .. " columns")
  end
  return row
end]]

input.check = [[
-- A copy as floats, which later steps may change. Booleans count as 0 and 1.
function apply.check(row, step)
  local x, limit = {}, step.limit
  for i = 1, step.width do
    local value = row[i]
    if type(value) == "boolean" then value = value and 1 or 0 end
    if type(value) ~= "number" then
      refuse(column(step, i) .. " must be a number, got " .. show(value))
    elseif value ~= value then
      if not step.takes_nan then refuse(column(step, i) .. " is NaN") end
    elseif value > limit or value < -limit then
      refuse(column(step, i) .. (math.abs(value) == math.huge and " is infinite" or " is too large"))
    end
    x[i] = value * 1.0
  end
  return x
end]]

input.check_mixed = [[
-- A copy in which each column is text or a number, as in the fit. NaN also stands for missing text.
function apply.check_mixed(row, step)
  local x = {}
  for i, is_text in ipairs(step.is_text) do
    local value = row[i]
    if type(value) == "boolean" and not is_text then value = value and 1 or 0 end
    if value ~= value and is_text then value = "" end
    if type(value) ~= (is_text and "string" or "number") then
      refuse(column(step, i) .. " must be " .. (is_text and "text" or "a number") .. ", got " .. show(value))
    elseif value ~= value then
      if not step.takes_nan then refuse(column(step, i) .. " is NaN") end
    elseif not is_text and math.abs(value) > step.limit then
      refuse(column(step, i) .. (math.abs(value) == math.huge and " is infinite" or " is too large"))
    end
    x[i] = value
  end
  return x
end]]

input.pass = [[
-- A copy of columns that pass through. Booleans count as 0 and 1.
function apply.pass(row, step)
  local x = {}
  for i = 1, step.width do
    local value = row[i]
    if type(value) == "boolean" then value = value and 1 or 0 end
    if type(value) ~= "number" and type(value) ~= "string" then
      refuse(column(step, i) .. " must be a number or text, got " .. show(value))
    end
    x[i] = value
  end
  return x
end]]

return input
