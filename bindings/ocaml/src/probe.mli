(** A name, a place and a category, declared once, and the events that can happen there.

    {[
      let send = Probe.create ~category:net ~__FILE__ ~__LINE__ "send"
      let transmit data = Probe.with_ send ~args:[ ("bytes", `Int (String.length data)) ] @@ ...
    ]} *)

type t

val create :
  ?category:Category.t ->
  ?color:int ->
  __FILE__:string ->
  __LINE__:int ->
  ?__FUNCTION__:string ->
  string ->
  t
(** That does not start the profiler. *)

val is_on : t -> bool
(** Whether an event here would be recorded now. *)

val enter : ?args:Args.t -> t -> Span.span
(** Begins a span, for [Zonecast.exit] to end. *)

val with_ : ?args:Args.t -> t -> (Span.span -> 'a) -> 'a
(** Runs a function in a span. *)

val instant : ?scope:[ `Thread | `Process | `Global ] -> ?args:Args.t -> t -> unit
(** Marks a moment. The default scope is [`Thread]. *)

val now : unit -> int
(** Nanoseconds of [CLOCK_MONOTONIC]. *)

val complete : ?args:Args.t -> t -> start:int -> stop:int -> unit
(** A span of this thread that is over, between two such times. It need not nest with anything. *)

(** Spans that need not nest, and may end on any thread. Unlike those of {!Zonecast.Async}, they
    have no fiber, so other spans cannot be inside them, and they cost far less. *)
module Async : sig
  type span

  val enter : ?id:int -> ?args:Args.t -> t -> span
  (** @param id is the program's number for the span. By default one is chosen. *)

  val instant : ?args:Args.t -> span -> t -> unit
  (** Marks a moment in the span. *)

  val exit : ?args:Args.t -> span -> unit
  (** Ends the span. A second call is a mistake, and the capture says so. *)
end

(** Arrows through the spans that are open at each event of a flow. Those share an id. *)
module Flow : sig
  val new_id : unit -> int
  (** One that this process has not been given before. *)

  val start : ?args:Args.t -> t -> id:int -> unit
  val step : ?args:Args.t -> t -> id:int -> unit
  val finish : ?args:Args.t -> t -> id:int -> unit
end
