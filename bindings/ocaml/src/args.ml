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
  | `Koid of int
  | `Bool of bool
  | `Blob of string ]

type t = (string * value) list
