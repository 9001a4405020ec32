---@meta
--- The part of the C module that reads and writes binary files.

--- A string, or the elements of a contiguous array on the CPU.
---@alias accel.Bytes string|accel.Array

---@class accel.Zlib: userdata

---@class accel.PngEncoder: userdata

--- Gives the output, how much of `bytes` is now used, and whether the stream has ended.
---@alias accel.Inflate
---| fun(z: accel.Zlib, bytes: string, used: integer, most: integer): string?, integer, boolean

---@class accel.Native
---@field begin_replacement fun(path: string): file* closing it discards what was written
---@field commit_replacement fun(handle: file*, path: string)
---@field read_into fun(handle: file*, path: string, a: accel.Array): boolean whether it was filled
---@field map_file fun(handle: file*, path: string, bytes: integer): accel.Array read-only u8
---@field keeping_bus_handler fun(work: function, ...): ... puts back SIGBUS's handler afterwards
---@field write_from fun(handle: file*, path: string, bytes: accel.Bytes)
---@field swap_bytes fun(a: accel.Array, width: integer)
---@field widen fun(a: accel.Array, bytes: accel.Bytes, encoding: string): boolean whether all fit
---@field crc32 fun(so_far: integer, bytes: accel.Bytes): integer
---@field deflater fun(): accel.Zlib
---@field deflate fun(z: accel.Zlib, bytes: accel.Bytes, is_last: boolean?): string
---@field inflater fun(): accel.Zlib
---@field inflate accel.Inflate
---@field png_encoder fun(width: integer, height: integer, per_metre: integer): accel.PngEncoder
---@field png_rows fun(encoder: accel.PngEncoder, rgba: accel.Bytes): string
---@field json_decode fun(text: string, null: any): any
---@field json_encode fun(value: any, null: any): string
