(** Spans, which Tracy calls zones. They nest, and each ends on the thread or fiber that began it.
    For one that does not, see {!Async}. *)

type span = int
(** An open span. It names a location and counts nothing, so it cannot overflow. It is 0 if nothing
    was recording when the span began, and every call on it then does nothing. *)

val enter :
  ?cs_depth:int -> __FILE__:string -> __LINE__:int -> ?__FUNCTION__:string -> string -> span
(** [enter ~__FILE__ ~__LINE__ name] begins a span. The name may be computed; statistics group spans
    by name, function, file and line. Without [cs_depth] it allocates nothing.

    @param cs_depth records up to that many frames of the OCaml stack, and 256 at most. *)

val exit : span -> unit
(** Ends the span. Spans inside it that are still open end too, and the capture says so. *)

val with_ :
  ?cs_depth:int ->
  __FILE__:string ->
  __LINE__:int ->
  ?__FUNCTION__:string ->
  string ->
  (span -> 'a) ->
  'a
(** Runs a function in a span. An exception ends the span, and keeps its backtrace. *)

val within : span -> (span -> 'a) -> 'a
(** Runs a function in a span that has just begun, and then ends that as {!with_} does. *)

(** {2 Locations declared once} *)

type location
(** A span's name and place. *)

val location :
  ?color:int -> __FILE__:string -> __LINE__:int -> ?__FUNCTION__:string -> string -> location
(** Declares a location, usually at the top of a module. That does not start the profiler. *)

val enter_at : location -> span
(** {!enter} at about the cost of a zone in C, even for a computed name or in bytecode. *)

val with_at : location -> (span -> 'a) -> 'a
(** {!with_} for a declared location. *)

val next : span -> location -> span
(** Ends a span and begins the next, on one reading of the clock. *)

(** {2 Annotations}

    These apply to the innermost open span. *)

val add_text : span -> string -> unit
(** Adds a line of text. *)

val add_text_f : span -> ((('a, Format.formatter, unit, unit) format4 -> 'a) -> unit) -> unit
(** [add_text_f span (fun k -> k "%d rows" n)] calls the function only if the span is recorded. *)

val add_args : span -> Args.t -> unit
(** Adds typed arguments. *)

val add_value : span -> int64 -> unit
(** Adds a number, which is taken as unsigned. *)

val set_color : span -> int -> unit
(** Colours this one span. *)

val set_name : span -> string -> unit
(** Changes the label of this one span. Statistics still group it by its location. *)
