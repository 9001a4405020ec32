---@meta
--- The part of the C module that scores one row.

--- The scorer declines every row once a place holds another value, or an array is written to.
---@class accel.ScorerPlan
---@field width integer
---@field names string[]? of a record's fields
---@field steps [string, number[], accel.Array[]?][] the kind of each, its numbers, and a forest's arrays
---@field answer "list"|"number"|"place"|"label"
---@field labels any[]?
---@field places [table, any][] tables and keys
---@field arrays accel.Array[]

---@class accel.Native
---@field new_row_scorer fun(plan: accel.ScorerPlan): accel.RowScorer
