--- The fixed part of each record of a zip archive, as string.pack lays it out.
local records = {}

records.STORED, records.DEFLATED = 0, 8

--- In a 32-bit field, this means that the true value is in the zip64 extra field.
records.SEE_ZIP64 = 0xFFFFFFFF
records.ZIP64_EXTRA = 1

--- Signature, version needed, flags, method, time, date, CRC, packed size, size, name and extra
--- lengths.
records.member = { signature = "PK\3\4", layout = "<c4 I2 I2 I2 I2 I2 I4 I4 I4 I2 I2" }

--- Signature, CRC, packed size and size, after a member whose header could not know them.
records.descriptor = { signature = "PK\7\8", layout = "<c4 I4 i8 i8" }

--- As a member, with the version made by after the signature; then comment length, disk, internal
--- and external attributes, and the member's offset.
records.entry =
  { signature = "PK\1\2", layout = "<c4 I2 I2 I2 I2 I2 I2 I4 I4 I4 I2 I2 I2 I2 I2 I4 I4" }

--- Signature, two disks, entries on this disk and in all, the directory's size and offset, and
--- comment length.
records.ending = { signature = "PK\5\6", layout = "<c4 I2 I2 I2 I2 I4 I4 I2" }

--- Signature, length of the rest, two versions, then as the ending without the comment.
records.ending64 = { signature = "PK\6\6", layout = "<c4 i8 I2 I2 I4 I4 i8 i8 i8 i8" }

--- Signature, disk, the offset of ending64, and the number of disks.
records.locator = { signature = "PK\6\7", layout = "<c4 I4 i8 I4" }

return records
