(** Long stretches of a run, such as the passes of a compiler, that belong to no thread. They may
    overlap. A category is 0 to 65,535; any other raises [Invalid_argument]. *)

type t

val enter : ?category:int -> string -> t
(** Begins a section, by default in category 0. *)

val exit : t -> unit
(** Ends it, on any thread. *)

val name_category : int -> string -> unit
(** Gives a category its name in the viewer. *)
