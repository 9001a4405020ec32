--- Python's None. As an option, nil already means "the default". It is no table, so that comparing a
--- user's table with it cannot call that table's __eq.
---@class accel.None: userdata

return require("accel.native").none
