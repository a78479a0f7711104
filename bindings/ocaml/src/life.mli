(** The profiler's life. The first event starts it and exit stops it, so none of this is needed. *)

(** Why {!start} failed. The last two also put a line on standard error. *)
type start_error = Stubs.start_error =
  | Already_running  (** The options were not applied. *)
  | Bad_setting  (** An option or an environment variable has a bad value. *)
  | Failed of string  (** It could not listen, open its file or get its resources, for this reason. *)

val start :
  ?listen:string ->
  ?history:string ->
  ?spill:string ->
  ?crash:bool ->
  ?sample_hz:int ->
  ?file:string ->
  ?save_file:string ->
  ?save_seconds:float ->
  ?save_max:int ->
  unit ->
  (unit, start_error) result
(** Starts the profiler: for the first time, after {!stop}, or in a forked child. An option that is
    left out comes from its environment variable.

    @param listen ["HOST[:PORT]"] or ["off"], as [ZONECAST_LISTEN].
    @param history the size of the history, such as ["64M"], as [ZONECAST_HISTORY].
    @param spill the most disk that a slow viewer's backlog takes, as [ZONECAST_SPILL].
    @param crash
      delivers everything on a fatal signal that has no handler, as [ZONECAST_CRASH]. Native code
      has one for SIGSEGV.
    @param sample_hz call stack samples a second, or [0] for none, as [ZONECAST_SAMPLE_HZ].
    @param file records to this file, in which [%p] is the process id, as [ZONECAST_FILE].
    @param save_file where the flight recorder saves, as [ZONECAST_SAVE_FILE].
    @param save_seconds how far back it saves, as [ZONECAST_SAVE_SECONDS].
    @param save_max how many files slow frames and zones may cause, as [ZONECAST_SAVE_MAX]. *)

val save : ?seconds:float -> ?path:string -> unit -> (int, string) result
(** Writes the history, or its last [seconds], to [path] or else where the flight recorder saves.
    Other threads and domains run meanwhile. It gives [Ok 0]; or [Ok n] if ["a.zcast"] existed, and
    the file is ["a-n.zcast"]. *)

val save_on_slow_frame : ?name:string -> float -> (unit, string) result
(** Has the history saved whenever a frame of that set, or of the default one, takes over so many
    seconds. [0.] removes the limit. *)

val save_on_slow_zone : ?name:string -> float -> (unit, string) result
(** The same for the spans of that name, or for all that have no limit of their own. *)

val flush : unit -> unit
(** Returns when all earlier events are in the history and the file, and have been sent to every
    viewer. Other threads and domains run meanwhile. *)

val stop : unit -> unit
(** Delivers everything, disconnects and frees the history. *)

val pause : unit -> unit
(** Ignores new spans, messages, plots and frames until {!resume}. Open spans still end. *)

val resume : unit -> unit
(** Ends a pause. Pauses do not nest. *)

val is_recording : unit -> bool
(** Whether an event would be kept now. Use it to skip work that only the profile needs. *)

val is_connected : unit -> bool
(** Whether a viewer, or [zonecast record], is attached. *)

val port : unit -> int option
(** The TCP port that viewers can dial. *)

type stats = Stubs.stats = {
  events : int;  (** Recorded. A span is two. *)
  drops : int;  (** Not recorded: they interrupted another, or there was no room. *)
  repairs : int;  (** Mistakes in the instrumentation that were mended. *)
  bytes : int;  (** Sent to viewers. *)
  history_bytes : int;  (** Held now for the next viewer. *)
}

val stats : unit -> stats
(** Totals since the start. They trail the program by a few milliseconds, or not after {!flush}. *)
