type api = Stubs.gpu_api =
  | Opengl
  | Vulkan
  | Opencl
  | Direct3d12
  | Direct3d11
  | Metal
  | Custom
  | Cuda
  | Rocm
  | Webgpu

type t = int
type span = int

let checked query = Range.unsigned ~bits:16 "a query" query

let create ?(calibrated = false) api ~now ~period name =
  Stubs.gpu_new name api now period calibrated

let enter ?cs_depth ~__FILE__:file ~__LINE__:line ?__FUNCTION__:(function_ = "<fun>") gpu ~query
    name =
  Stubs.gpu_begin gpu (checked query) { name; function_; file; line } (Callstack.capture cs_depth)

let exit span ~query = Stubs.gpu_end span (checked query)
let time gpu ~query ticks = Stubs.gpu_time gpu (checked query) ticks
let calibrate gpu ~now ~elapsed = Stubs.gpu_calibrate gpu now elapsed
let sync gpu ~now = Stubs.gpu_sync gpu now
