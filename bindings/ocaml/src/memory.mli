(** Allocations that the program knows about, such as buffers outside the OCaml heap. For the heap
    itself, see {!Runtime}. Without [pool], they count in the default pool. *)

val alloc : ?pool:string -> ?cs_depth:int -> nativeint -> size:int -> unit
(** [alloc address ~size] reports an allocation, after it is made. Any number but 0 will do for an
    address, if no live allocation of the pool has it.

    @raise Invalid_argument if [size] is negative. *)

val free : ?pool:string -> ?cs_depth:int -> nativeint -> unit
(** Reports a free, before it is made. *)

val discard : ?pool:string -> unit -> unit
(** Reports that everything in the pool was freed. *)

val bigarray : ?pool:string -> ?cs_depth:int -> _ Bigarray.Genarray.t -> unit
(** Reports the array's data as allocated now, and as freed when this very value is collected. Pass
    an array once, and none of its slices. *)
