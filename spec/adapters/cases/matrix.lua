-- Calls of lua-matrix. A case is exact unless it has a tolerance, and `declines` gives the reason
-- for which it must go to the original.
local elements = require "spec.adapters.cases.elements"

local cases = {}

function cases.labels(matrix) return { [getmetatable(matrix:new(1, 1))] = "matrix" } end

local function add(call, about, arguments, case)
  case = case or {}
  case.call, case.name, case.arguments = call, call .. " of " .. about, arguments
  cases[#cases + 1] = case
end

-- Makes the arguments: a list {rows, columns, element} stands for a random matrix.
local function given(...)
  local wanted = table.pack(...)
  return function(random, matrix)
    local arguments = {}
    for i = 1, wanted.n do
      local value = wanted[i]
      arguments[i] = type(value) == "table" and matrix:new(random.rows(table.unpack(value)))
        or value
    end
    return table.unpack(arguments, 1, wanted.n)
  end
end

-- The same, with the first argument then edited.
local function edited(edit, ...)
  local make = given(...)
  local function finish(m, ...) return edit(m) or m, ... end
  return function(...) return finish(make(...)) end
end

local floats, integers, mixed = elements.floats, elements.integers, elements.mixed

-- The library takes the smallest pivot that is not 0, so it is accurate only where the cells below
-- the diagonal are 0 or as large as the diagonal's.
local function tame(random, i, j)
  return i == j and 3 + random.float() or i < j and random.float() / 4 or 0
end
local function tame_integers(random, i, j)
  return i == j and 9 or i < j and random.integer(-1, 1) or 0
end
local function mostly_integers(random, i, j)
  return i % 3 == 0 and j % 5 == 0 and 2.0 or integers(random)
end
local function rank_two(_, i, j) return i + j end

for _, kind in ipairs { "floats", "integers", "huge_integers", "mixed", "sparse", "unbounded" } do
  local m, wide = { 9, 9, elements[kind] }, { 7, 12, elements[kind] }
  add("add", kind, given(wide, { 8, 13, mixed }))
  add("sub", kind, given(wide, wide))
  add("mulnum", kind, given(wide, 3))
  add("divnum", kind, given(wide, 4))
  add("round", kind, given(wide, 2))
  add("copy", kind, given(m))
  add("subm", kind, given(wide, 2, 3, 6, 12))
  add("concath", kind, given(wide, { 7, 3, mixed }))
  add("concatv", kind, given(wide, { 2, 12, mixed }))
  for _, call in ipairs { "normf", "transpose", "rotl", "rotr" } do
    add(call, kind, given(wide))
  end
  add("normmax", kind, edited(function(rows) rows[1][1] = 0 end, wide))
  if kind ~= "huge_integers" then
    add("det", kind, given(m))
    add("dogauss", kind, given(wide))
    add("invert", kind, given(m))
  end
  local exact = kind:find "integers" and 0
  add("mul", kind, given(wide, { 12, 5, elements[kind] }), { tolerance = exact or 1e-14 })
  if kind ~= "unbounded" then
    for _, exponent in ipairs { 2, 3, 7.0 } do
      add("pow", kind .. " to " .. exponent, given(m, exponent), { tolerance = exact or 1e-13 })
    end
  end
end

add("round", "halves", given { 5, 5, mixed })
add("normmax", "zeros", given { 4, 4, function() return -0.0 end })
add("mulnum", "integers by a float", given({ 4, 4, integers }, 2.0))
add(
  "mul",
  "integers by floats",
  given({ 13, 17, integers }, { 17, 11, floats }),
  { tolerance = 1e-14 }
)
add("mul", "mostly integers", given({ 13, 17, mostly_integers }, { 17, 11, mostly_integers }))
add("mul", "a row by a column", given({ 1, 600, integers }, { 600, 1, integers }))
add("pow", "mostly integers", given({ 10, 10, mostly_integers }, 2))
add("det", "a triangle of integers", given { 30, 30, tame_integers })
add("det", "a large matrix", given { 60, 60, floats })
add("dogauss", "a large system", given { 60, 61, floats })
add("dogauss", "a triangle of integers", given { 8, 9, tame_integers })

for _, n in ipairs { 8, 40 } do
  local singular, regular, rounded = { n, n, rank_two }, { n, n, tame }, 1e-12
  for _, call in ipairs { "det", "dogauss", "invert" } do
    add(call, "rank 2 in " .. n, given(singular))
  end
  add("div", "rank 2 in " .. n, given(regular, singular))
  add("pow", "rank 2 in " .. n, given(singular, -2))
  add(
    "invert",
    "a repeated row in " .. n,
    edited(function(m) table.move(m[2], 1, n, 1, m[5]) end, { n, n, floats })
  )
  add(
    "invert",
    "tiny cells in " .. n,
    given { n, n, function(random) return random.float() * 1e-170 end }
  )
  add("invert", "size " .. n, given(regular), { tolerance = rounded })
  add("invert", "integers in " .. n, given { n, n, tame_integers }, { tolerance = rounded })
  add("div", "size " .. n, given({ 5, n, mixed }, regular), { tolerance = rounded })
  add("pow", "size " .. n .. " to -1", given(regular, -1), { tolerance = rounded })
  add("pow", "size " .. n .. " to -3", given(regular, -3), { tolerance = rounded })
  add("sqrt", "size " .. n, given(regular), { tolerance = rounded })
  add(
    "sqrt",
    "size " .. n .. " in 2 steps",
    given({ n, n, tame_integers }, 2),
    { tolerance = rounded }
  )
  for degree = 2, 4 do
    add(
      "root",
      ("degree %d in %d, 3 steps"):format(degree, n),
      given(regular, degree, 3),
      { tolerance = rounded }
    )
  end
  add("root", "size " .. n, given(regular, 3), { tolerance = 1e-9 })
end

local function declines(reason, call, about, arguments, tolerance)
  add(call, about, arguments, { declines = reason, tolerance = tolerance })
end

local square, wide = { 8, 8, floats }, { 6, 8, floats }
local function truths() return true end
local function with_length(m)
  setmetatable(m[1], { __len = function() return 7 end })
end

for _, call in ipairs { "mul", "add", "div", "concath" } do
  declines(
    "an element is not a number",
    call,
    "strings",
    given({ 8, 8, elements.strings }, { 8, 8, tame }),
    1e-12
  )
end
for _, call in ipairs { "det", "invert", "dogauss", "sqrt", "normf", "round" } do
  declines("an element is not a number", call, "booleans", given { 8, 8, truths })
end
declines(
  "the rows differ in length",
  "mul",
  "ragged rows",
  edited(function(m) m[5][9] = 1 end, square, square)
)
declines("a table has a __len metamethod", "transpose", "a proxy", edited(with_length, square))
declines("a table is empty", "transpose", "no columns", given { 3, 0, floats })
declines("a table is missing", "invert", "nothing", given())
declines("the shapes do not match", "mul", "too many rows", given(square, { 9, 8, floats }))
declines("the shapes do not match", "mul", "too few rows", given(square, wide))
declines("the shapes do not match", "sub", "too few rows", given(square, wide))
declines("the shapes do not match", "concath", "too few rows", given(square, wide))
declines("the shapes do not match", "subm", "too many rows", given(square, 1, 1, 9, 8))
declines("the matrix is not square", "invert", "a wide matrix", given(wide))
declines("the matrix is not square", "copy", "a tall matrix", given { 8, 6, floats })
declines(
  "the matrix has more rows than columns",
  "dogauss",
  "a tall matrix",
  given { 8, 6, floats }
)
declines(
  "two rows are the same table",
  "dogauss",
  "a shared row",
  edited(function(m) m[2] = m[1] end, square)
)
declines("the library has a formula for this size", "det", "size 3", given { 3, 3, integers })
declines(
  "an element is NaN",
  "normmax",
  "a leading NaN",
  edited(function(m) m[1][1] = 0 / 0 end, square)
)
declines("an argument is of another kind", "mulnum", "a string", given(square, "2"))
declines("an argument is of another kind", "round", "a string", given(square, "2"))
declines("an argument is of another kind", "subm", "float bounds", given(square, 1.0, 1, 8, 8))
declines("an argument is out of range", "pow", "a fraction", given(square, 2.5))
declines("an argument is out of range", "pow", "exponent 0", given(square, 0))
declines("an argument is out of range", "root", "degree 1", given({ 8, 8, tame }, 1, 1), 1e-12)
declines("an argument is out of range", "sqrt", "no steps", given(square, 0), 1e-12)
declines("a step is singular", "sqrt", "rank 2", given { 8, 8, rank_two })
declines(
  "a value is not finite",
  "pow",
  "an overflow",
  edited(function(m) m[1][1] = 1e200 end, square, 4),
  1e-12
)
declines(
  "the integers are too large for floats",
  "det",
  "huge integers",
  given { 8, 8, elements.huge_integers }
)
declines(
  "the integers are too large for floats",
  "transpose",
  "huge integers and a float",
  edited(function(m) m[2][2] = 0.5 end, { 8, 8, elements.huge_integers })
)
declines(
  "the integers are too large for floats",
  "mul",
  "products that wrap among floats",
  edited(
    function(m) m[2][2] = 0.5 end,
    { 8, 8, function() return 1 << 40 end },
    { 8, 8, function() return 1 << 40 end }
  )
)

return cases
