--- table.sort, for a plain list of numbers and no comparator.
local numbers = require "accel.adapters.numbers"

--- Whether each function that has stood as table.sort behaves as Lua's does.
---@type table<function, boolean>
local is_standard = setmetatable({}, { __mode = "k" })

--- A script may have put its own in that place, say one that returns the list.
---@param sort function
---@return boolean
local function behaves_as_standard(sort)
  if is_standard[sort] == nil then
    local probe = { 2, 10, 1 }
    is_standard[sort] = select("#", sort(probe)) == 0 and table.concat(probe, " ") == "1 2 10"
  end
  return is_standard[sort]
end

---@param call accel.AdaptedCall
---@param list number[]
return function(call, list)
  if not behaves_as_standard(call.original) then call.decline "it is not Lua's own function" end
  local given <close> = numbers.read_list(list)
  local sorted <close> = numbers.sorted(given)
  numbers.write(sorted, list)
end
