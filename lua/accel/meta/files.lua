---@meta
--- The part of the C module that reads and writes binary files.

---@class accel.Native
---@field begin_replacement fun(path: string): file* closing it discards what was written
---@field commit_replacement fun(handle: file*, path: string)
