(** Spans that may overlap without nesting, and end on any thread. Each has a {!Fiber} to itself
    while it is open. *)

type t

val enter :
  ?track:string -> __FILE__:string -> __LINE__:int -> ?__FUNCTION__:string -> string -> t
(** Begins a span, and leaves the calling thread where it was.

    @param track names the fiber. Default ["async"]. *)

val run : t -> (unit -> 'a) -> 'a
(** Calls the function on the span's track, so that its spans and messages show inside this one.
    Once the span has ended, it calls the function where the thread is. *)

val add_text : t -> string -> unit
(** Adds a line of text, which the viewer gets when the span ends. *)

val exit : t -> unit
(** Ends the span; during a {!run}, when that returns. Calling it again does nothing. *)
