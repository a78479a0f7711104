(** The collector's phases, from [Runtime_events] where the compiler has it. *)

val start : unit -> (unit, string) result
(** Starts copying them to the timeline, unless that is being done already. *)

val catch_up : unit -> unit
(** Copies those that are waiting, if {!start} has succeeded. *)
