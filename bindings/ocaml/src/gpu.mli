(** A GPU's timeline, from timestamps that the program queries itself.

    Each begin and each end of a span takes a [query] number that is not waiting for its {!time}. It
    is 0 to 65,535; any other raises [Invalid_argument]. *)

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

type t
type span

val create : ?calibrated:bool -> api -> now:int64 -> period:float -> string -> t
(** [now] is the GPU's clock at this moment, in ticks of [period] nanoseconds. [calibrated] promises
    calls of {!calibrate}. Past 256 timelines, every call on a new one does nothing. *)

val enter :
  ?cs_depth:int ->
  __FILE__:string ->
  __LINE__:int ->
  ?__FUNCTION__:string ->
  t ->
  query:int ->
  string ->
  span
(** Begins a span. They nest on each thread. *)

val exit : span -> query:int -> unit
(** Ends it. *)

val time : t -> query:int -> int64 -> unit
(** The GPU's timestamp for a query, whenever it is known. Give a span's begin before its end. *)

val calibrate : t -> now:int64 -> elapsed:int64 -> unit
(** The GPU's clock at this moment, and the CPU's nanoseconds since the last such reading. *)

val sync : t -> now:int64 -> unit
(** The GPU's clock at this moment, for a timeline that is not calibrated. *)
