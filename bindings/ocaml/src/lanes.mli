(** Numbers that tell the live fibers of one name apart. A viewer never forgets a track, so they are
    used again: a name has as many as it ever needed at one time. *)

val take : string -> int
(** The lowest number, from 1, that is free for this name. *)

val give_back : string -> int -> unit
(** Frees a number that was taken. *)
