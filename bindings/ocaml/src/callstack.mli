(** OCaml's call stack, by function name, file and line. *)

val capture : int option -> Stubs.callstack
(** That many of the caller's innermost frames, without this package's own. The result is 0, which
    is no stack, for [None], for a depth under 1 and while nothing records. *)
