---@meta accel.native
--- The types of the C module in bindings/. Its functions raise accel.Failure tables.

---@class accel.DeviceDetails: accel.Device
---@field has_f64 boolean
---@field is_accelerator boolean false for the CPU, also when it poses as an OpenCL device
---@field can_manage boolean
---@field loss string? why it is lost
---@field limit integer
---@field pooled_bytes integer
---@field managed_bytes integer
---@field managed_allocations integer ever
---@field live_bytes integer
---@field live_buffers integer
---@field allocations integer since the last set_fault
---@field launches integer since the last set_fault

---@alias accel.Fault "allocation"|"launch"|"loss"

---@class accel.CpuSettings
---@field threads integer
---@field isa string
---@field isas string[]
---@field blas string
---@field blas_advice string?

---@class accel.Native
---@field version string
---@field none accel.None
---@field ops table<string, function> the operations declared in native/ops
---@field declarations fun(): table[]
---@field failure_metatable table
---@field array_metatable table
---@field complex_metatable table
---@field array_methods table<string, function>
---@field now fun(): number seconds on a steady clock
---@field working_folder fun(): string
---@field is_terminal fun(): boolean of standard error
---@field entropy fun(): integer
---@field set_trace fun(sink: fun(lines: string)?)
---@field is_array fun(value: any): boolean
---@field empty fun(shape: integer[], dtype: accel.Dtype, device: string): accel.Array
---@field view fun(a: accel.Array, at: integer, shape: integer[], steps: integer[], as: string?): accel.Array
---@field layout fun(a: accel.Array): integer, integer[], boolean offset, strides, contiguous
---@field storage fun(a: accel.Array): lightuserdata, integer the buffer's identity and version
---@field copy_to fun(a: accel.Array, device: string): accel.Array
---@field release fun(a: accel.Array)
---@field read_bytes fun(a: accel.Array): string
---@field write_bytes fun(a: accel.Array, offset: integer, bytes: string)
---@field from_table fun(values: table, name: string, dtype: accel.Dtype?): accel.Array, integer, integer
---@field to_table fun(a: accel.Array): table
---@field device fun(name: string): accel.DeviceDetails
---@field synchronize fun(device: string)
---@field set_fault fun(device: string, kind: accel.Fault, first: integer?, last: integer?)
---@field set_threads fun(threads: integer)
---@field set_repeatable fun(repeatable: boolean)
---@field set_isa fun(name: string)
---@field cpu_settings fun(): accel.CpuSettings
---@field set_memory_limit fun(device: string, bytes: integer) 0 for none
---@field set_allocator fun(device: string, allocator: lightuserdata)
---@field allow_managed fun(allowed: boolean)
---@field bytes_moved fun(): integer
---@field read_cache fun(key: string): string?
---@field write_cache fun(key: string, contents: string)
---@field watch_lines fun(source: string, lines: integer)
---@field watched_line fun(): integer 0 before the first
---@field stop_watching fun(): number[], integer[] each line's seconds and visits
local native = {}

return native
