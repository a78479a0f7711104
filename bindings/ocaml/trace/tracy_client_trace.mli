(** A collector for the [trace] library, 0.11 and later.

    - A span's data are typed arguments. Those that are added later arrive when it ends, and a level
      other than [Trace] is an argument too.
    - A span of flavor [`Async] is a {!Zonecast.Probe.Async} span. Any other is on the track of its
      thread or fiber, where it has to nest.
    - A message has its level as its severity, and its data in its text. If its span is async, it is
      an instant in that span, with the text, the level and the data as arguments.
    - Integer and float metrics are counters. *)

val collector : unit -> Trace_core.collector
(** A new collector. Shutting it down flushes the profiler, which goes on running. *)

val setup : unit -> unit
(** Installs {!collector}.

    @raise Invalid_argument if a collector is installed already. *)
