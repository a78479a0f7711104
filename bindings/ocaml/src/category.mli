(** Categories, which switch probes and counters off at run time. Every one starts on. *)

type t

val create : string -> t
(** The category of that name. That does not start the profiler. *)

val name : t -> string

val is_enabled : t -> bool
(** In native code this is a load and no call, so it can guard the making of arguments. *)

val enable : string -> bool -> unit
(** Switches the category of that name, or all of them for ["*"]. What has begun still ends. *)
