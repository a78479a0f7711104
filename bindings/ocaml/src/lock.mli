(** Reports about a lock of any kind. For the standard one, {!Zonecast.Mutex} makes them. *)

type t

val create : ?shareable:bool -> __FILE__:string -> __LINE__:int -> string -> t
(** A lock in the viewer, which lives until this value is collected.

    @param shareable lets the calls below take [~shared:true], for readers. Default [false]. *)

val wait : ?shared:bool -> t -> unit
(** Call it before locking, but not before an attempt that may fail. *)

val obtain : ?shared:bool -> t -> unit
(** Call it once the lock is held. *)

val release : ?shared:bool -> t -> unit
(** Call it before unlocking. *)

val set_name : t -> string -> unit
(** Tells this lock from others that were created at the same place. *)

val mark : __FILE__:string -> __LINE__:int -> ?__FUNCTION__:string -> t -> unit
(** Notes where the calling thread took the lock that it holds. *)
