--- The element types: their kinds and sizes, and which one a mix of them is worked in.
local dtypes = {}

---@alias accel.Kind "bool"|"integer"|"real"|"complex"

---@type table<accel.Dtype, accel.Kind>
dtypes.kind = {
  bool = "bool",
  u8 = "integer",
  i32 = "integer",
  i64 = "integer",
  f32 = "real",
  f64 = "real",
  c64 = "complex",
  c128 = "complex",
}

--- In bytes.
---@type table<accel.Dtype, integer>
dtypes.size = { bool = 1, u8 = 1, i32 = 4, i64 = 8, f32 = 4, f64 = 8, c64 = 8, c128 = 16 }

--- The type of each half of a complex type.
---@type table<accel.Dtype, accel.Dtype?>
dtypes.part = { c64 = "f32", c128 = "f64" }

--- Each kind can stand for those before it.
---@type table<accel.Kind, integer>
dtypes.kind_rank = { bool = 1, integer = 2, real = 3, complex = 4 }

---@type table<accel.Dtype, integer[]?>
dtypes.limits = { u8 = { 0, 255 }, i32 = { -1 << 31, (1 << 31) - 1 } }

local rank = { bool = 1, u8 = 2, i32 = 3, i64 = 4, f32 = 5, f64 = 6, c64 = 7, c128 = 8 }
local fits_f32 = { bool = true, u8 = true, f32 = true, c64 = true }

--- The type of a mix of two, as in NumPy: the narrowest that holds both.
---@param a accel.Dtype
---@param b accel.Dtype
---@return accel.Dtype
function dtypes.common(a, b)
  local higher = rank[a] > rank[b] and a or b
  if fits_f32[a] and fits_f32[b] then return higher end
  return higher == "f32" and "f64" or higher == "c64" and "c128" or higher
end

--- The type itself if it is real or complex, and otherwise f64.
---@param dtype accel.Dtype
---@return accel.Dtype
function dtypes.floating(dtype) return rank[dtype] >= rank.f32 and dtype or "f64" end

--- The complex type of the same precision.
---@param dtype accel.Dtype
---@return accel.Dtype
function dtypes.complex(dtype) return (dtype == "f32" or dtype == "c64") and "c64" or "c128" end

return dtypes
