--- Tables as delimited text. Each half loads at its first use.
local load_later = require "accel.util.load_later"

local csv = {}

---@param path string
---@param options table?
---@return accel.Frame
function csv.read(path, options) return load_later "accel.io.csv.read"(path, options) end

---@param path string
---@param data accel.ArrayLike
---@param options table?
function csv.write(path, data, options) load_later "accel.io.csv.write"(path, data, options) end

return csv
