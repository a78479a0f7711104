(** Controls in the viewer's connection panel. A new one replaces any of the same name. Past 256, a
    control is not shown and keeps its first value. *)

type 'a t

val int : string -> int32 -> int32 t
(** A number, with its first value. *)

val checkbox : string -> bool -> bool t
(** A switch, with its first value. *)

val button : string -> int t
(** A button, whose value is how often it was pressed. Before Tracy 0.14 it is a checkbox. *)

val get : 'a t -> 'a
(** The latest value. This is cheap enough for every frame. *)
