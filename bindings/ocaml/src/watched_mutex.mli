(** The standard mutex, with its waits and holds on the timeline. *)

type t

val create : __FILE__:string -> __LINE__:int -> string -> t
(** An unlocked mutex with that name. *)

val lock : t -> unit
(** As the standard [Mutex.lock]. *)

val try_lock : t -> bool
(** As the standard [Mutex.try_lock]. Only a success shows. *)

val unlock : t -> unit
(** As the standard [Mutex.unlock]. *)

val protect : t -> (unit -> 'a) -> 'a
(** Holds the mutex while the function runs, and no longer if it raises. *)

val wait : Condition.t -> t -> unit
(** [Condition.wait] for this kind of mutex, which shows as free in the meantime. *)

val as_lock : t -> Lock.t
(** For {!Lock.set_name} and {!Lock.mark}. *)
