---@meta
--- The part of the C module that scores one row.

---@class accel.Native
local native = {}

--- The scorer declines every row once a place holds another value, or an array is written to.
---@param width integer
---@param names string[]? of a record's fields
---@param steps [string, number[]][] the kind of each, and its numbers
---@param answer "list"|"number"|"place"|"label"
---@param labels any[]?
---@param places [table, any][]
---@param arrays accel.Array[]
---@return accel.RowScorer
function native.new_row_scorer(width, names, steps, answer, labels, places, arrays) end
