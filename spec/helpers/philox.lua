-- Philox4x32-10 from the paper, as a reference. random_spec checks it against known answers.
local MASK = 0xffffffff

-- Takes and gives 64-bit halves, the low words first.
return function(key, low, high)
  local c, k =
    { low & MASK, low >> 32, high & MASK, high >> 32 },
    { key & MASK, key >> 32 }
  for _ = 1, 10 do
    local first, second = 0xD2511F53 * c[1], 0xCD9E8D57 * c[3]
    c = {
      second >> 32 ~ c[2] ~ k[1],
      second & MASK,
      first >> 32 ~ c[4] ~ k[2],
      first & MASK,
    }
    k = { k[1] + 0x9E3779B9 & MASK, k[2] + 0xBB67AE85 & MASK }
  end
  return c[2] << 32 | c[1], c[4] << 32 | c[3]
end
