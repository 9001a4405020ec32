--- Python's None. As an option, nil already means "the default".
---@class accel.None
return setmetatable({}, { __name = "accel.none", __tostring = function() return "accel.none" end })
