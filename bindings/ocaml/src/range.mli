(** Arguments that C takes in fewer bits than OCaml has. *)

val unsigned : bits:int -> string -> int -> int
(** [unsigned ~bits what n] is [n].

    @raise Invalid_argument if it does not fit, with [what] in the text. *)
