-- For any Lua from 5.1: run_exported.lua REQUESTS [LOCALE]. REQUESTS returns a list of {path, rows}.
-- Prints, as Lua source, what each function of each exported module gives for those rows.
local requests, locale = dofile(arg[1]), arg[2]

local function source_of(value)
  if type(value) == "table" then
    local items = {}
    for key, item in pairs(value) do
      items[#items + 1] = "[" .. source_of(key) .. "]=" .. source_of(item)
    end
    return "{" .. table.concat(items, ",") .. "}"
  elseif type(value) == "string" then
    return '"' .. value:gsub(".", function(byte) return ("\\%03d"):format(byte:byte()) end) .. '"'
  elseif type(value) ~= "number" then
    return tostring(value)
  end
  if value ~= value then return "0/0" end
  return math.abs(value) == math.huge and (value > 0 and "1/0" or "-1/0") or ("%.17e"):format(value)
end

local function refuse(_, name) error("the global " .. tostring(name) .. " is not standard", 2) end

local results = {}
assert(os.setlocale(locale or "C"))
setmetatable(_G, { __newindex = refuse, __index = refuse })
for i, request in ipairs(requests) do
  local model, rows = dofile(request.path), request.rows
  results[i] = {}
  for name, value in pairs(model) do
    if type(value) == "function" then value = value(name:find "_one$" and rows[1] or rows) end
    results[i][name] = value
  end
end
os.setlocale "C"
print("return " .. source_of(results))
