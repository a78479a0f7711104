(** The interface of the tracy-client package, version 0.7. These are the functions of the same
    names in {!Zonecast}, which says more about them, and a program may use both modules. *)

type span = int
(** An open span; 0 if it is not being recorded. *)

val enter :
  ?cs_depth:int -> __FILE__:string -> __LINE__:int -> ?__FUNCTION__:string -> string -> span
(** Begins a span of that name, with [cs_depth] frames of the OCaml stack if that is given. *)

val exit : span -> unit
(** Ends a span, on the thread or fiber that began it. *)

val with_ :
  ?cs_depth:int ->
  __FILE__:string ->
  __LINE__:int ->
  ?__FUNCTION__:string ->
  string ->
  (span -> 'a) ->
  'a
(** {!enter}, the function, then {!exit}. An exception ends the span, and keeps its backtrace. *)

val add_text : span -> string -> unit
(** Adds a line of text to the innermost open span. *)

val add_text_f : span -> ((('a, Format.formatter, unit, unit) format4 -> 'a) -> unit) -> unit
(** [add_text_f span (fun k -> k "%d rows" n)] calls the function only if the span is recorded. *)

val add_value : span -> int64 -> unit
(** Adds an unsigned number to the innermost open span. *)

val set_color : span -> int -> unit
(** Colours the innermost open span 0xRRGGBB. *)

val name_thread : string -> unit
(** Names the track of the calling thread or domain. *)

val message : string -> unit
(** Puts a message on the timeline. *)

val message_f : ((('a, Format.formatter, unit, unit) format4 -> 'a) -> unit) -> unit
(** [message_f (fun k -> k "got %d" n)] calls the function only while something records. *)

val plot : string -> float -> unit
(** Adds a point to the plot of that name, which may be computed. *)

val set_app_info : string -> unit
(** Adds a line about the program, such as its version. *)
