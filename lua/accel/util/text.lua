--- Small pieces of wording, the same under any locale.
local text = {}

--- Formats one float. C's formatting follows the host's locale, so its decimal mark is put right.
---@param format string
---@param value number
---@return string
function text.float(format, value)
  if value ~= value then return "nan" end
  return (format:format(value):gsub("(%d)[^%w+-]+(%d)", "%1.%2"))
end

--- A value as a message should show it.
---@param value any
---@return string
function text.show(value)
  if type(value) == "string" then
    return '"' .. (#value > 60 and value:sub(1, 57) .. "..." or value):gsub("%c", "?") .. '"'
  elseif math.type(value) == "float" then
    return text.float("%.14g", value)
  elseif type(value) == "number" or type(value) == "boolean" or value == nil then
    return tostring(value)
  end
  local meta = getmetatable(value)
  local name = type(meta) == "table" and rawget(meta, "__name")
  if name == "accel.none" then return name end
  if name == "accel.array" then return "an array" end
  return "a " .. (type(name) == "string" and name:gsub("^accel%.", "") or type(value))
end

---@param shape integer[]
---@return string
function text.shape(shape) return table.concat(shape, "x") end

---@param count integer
---@param noun string
---@return string
function text.count(count, noun) return count .. " " .. noun .. (count == 1 and "" or "s") end

--- "a, b or c".
---@param words string[]
---@return string
function text.alternatives(words)
  if #words < 2 then return words[1] or "" end
  return table.concat(words, ", ", 1, #words - 1) .. " or " .. words[#words]
end

---@param a string
---@param b string
---@return integer
local function edit_distance(a, b)
  local above = {}
  for j = 0, #b do
    above[j] = j
  end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      local replaced = above[j - 1] + (a:byte(i) == b:byte(j) and 0 or 1)
      row[j] = math.min(replaced, above[j] + 1, row[j - 1] + 1)
    end
    above = row
  end
  return above[#b]
end

--- The end of a message about an unknown name: the nearest known one, or else all of them.
---@param name string
---@param known string[]
---@return string
function text.suggestion(name, known)
  local nearest, least = nil, #name // 2 + 1
  for _, candidate in ipairs(known) do
    local distance = #name < 100 and edit_distance(name:lower(), candidate:lower()) or least
    if distance < least then
      nearest, least = candidate, distance
    end
  end
  if nearest then return ("; did you mean %s?"):format(text.show(nearest)) end
  if #known == 0 or #known > 20 then return "" end
  return "; expected " .. text.alternatives(known)
end

---@param map table<string, any>
---@return string[]
function text.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

return text
