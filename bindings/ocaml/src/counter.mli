(** Counter tracks, with all that Perfetto's [CounterTrack] has. Tracy's viewers show plots. *)

type t

type parent =
  | Process
  | Thread of int  (** The kernel's id for it, or 0 for the calling thread. *)
  | Global
  | Track of t  (** A group, or another counter. *)

type unit_ = Nanoseconds | Count | Bytes
type builtin = Thread_time | Thread_instructions

val create :
  ?id:int ->
  ?parent:parent ->
  ?unit:unit_ ->
  ?unit_name:string ->
  ?multiplier:int ->
  ?category:Category.t ->
  ?builtin:builtin ->
  ?incremental:bool ->
  ?static_name:bool ->
  string ->
  t
(** Name, id and parent identify a counter: creating it again gives the first, attributes and all.
    That does not start the profiler.

    @param parent is [Process] by default.
    @param unit_name is for any other unit.
    @param multiplier is how many units a value of 1 stands for.
    @param incremental makes Perfetto's files hold differences. The calls below mean the same.
    @param static_name tells Perfetto that the name is a constant, and no secret. *)

val group : ?id:int -> ?parent:parent -> ?static_name:bool -> string -> t
(** A track that has no values, and is only a parent. *)

(** {2 Updates}

    A total starts at 0, and is exact across threads and pauses. It is an integer until a float is
    added to it. While its category is off, updates are ignored. *)

val set : t -> int -> unit
val add : t -> int -> unit
val set_float : t -> float -> unit
val add_float : t -> float -> unit

(** {2 Attributes} *)

val name : t -> string
val id : t -> int
val parent : t -> parent
val unit : t -> unit_ option
val unit_name : t -> string
val multiplier : t -> int
val category : t -> string
val builtin : t -> builtin option
val is_incremental : t -> bool
val has_static_name : t -> bool

val uuid : process_uuid:int64 -> t -> int64
(** The uuid that Perfetto's SDK gives the track, in a process whose own track has that one. *)

val serialize : process_uuid:int64 -> t -> string
(** The track's [TrackDescriptor] message. *)
