(** What the scenarios have in common. *)

val play : (string * (unit -> unit)) list -> unit
(** Waits for a viewer, and runs the scenario that the first argument names. *)

val span : string -> (unit -> 'a) -> 'a
(** Runs the function in a span of that name. *)
