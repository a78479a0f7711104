(** Typed arguments. *)

type value =
  [ `None
  | `Int of int
  | `Int32 of int32
  | `Uint32 of int32
  | `Int64 of int64
  | `Uint64 of int64
  | `Float of float
  | `String of string
  | `Pointer of nativeint
  | `Koid of int  (** The kernel's id for something, such as a pid. *)
  | `Bool of bool
  | `Blob of string ]

type t = (string * value) list
(** An event keeps 65,535 bytes of them: texts are cut, and the rest are left out. *)
