(** Noticing when effects suspend a computation. *)

val watch : suspended:(unit -> unit) -> resumed:(unit -> unit) -> (unit -> 'a) -> 'a
(** [watch ~suspended ~resumed f] is [f ()]. Each effect that [f] does not handle goes to the
    enclosing handlers, after [suspended ()]. [resumed ()] runs where and when [f] goes on. *)
