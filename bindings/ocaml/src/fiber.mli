(** Fibers: tracks for work that is suspended and resumed, perhaps on another thread or domain.

    While a thread is in a fiber, its spans and messages go to the fiber's track. Those that are
    open when it leaves stay open. A fiber runs on one thread at a time. *)

val with_ : string -> (unit -> 'a) -> 'a
(** [with_ name f] runs [f] in a new fiber. On OCaml 5 the fiber is left whenever [f] performs an
    effect that it does not handle, and entered where [f] is resumed. So this is all that the body
    of a task needs, under any scheduler that is built on effects. *)

(** {1 For schedulers} *)

type t

val create : string -> t
(** A fiber on a track called ["NAME #N"], where [N] is the lowest number that no unfinished fiber
    of that name has. Name a kind of work and not an instance, and there will be few tracks. *)

val enter : t -> unit
(** Moves the calling thread to the fiber, from its own track or from another fiber. *)

val leave : unit -> unit
(** Moves the calling thread to its own track, unless it is there. *)

val run : t -> (unit -> 'a) -> 'a
(** Enters the fiber, calls the function, and goes back to where the thread was, even if the
    function raises. It does not follow effects. *)

val finish : t -> unit
(** Frees the track for another fiber, and leaves it if the calling thread is in it. End its spans
    first. Entering a finished fiber is the same as {!leave}. *)
