(** OCaml's garbage collector on the timeline. *)

val show_collections : unit -> (unit, string) result
(** From now on, shows minor collections and the work of major ones, on a track for each domain.
    Calling it again does nothing more.

    It starts [Runtime_events], which keeps a file [PID.events] in [OCAML_RUNTIME_EVENTS_DIR] or the
    current directory until the program exits. The error says why it could not: that directory is
    not writable, or this is OCaml 4. *)

val plot_heap : unit -> unit
(** Plots the size of the major heap as ["OCaml heap"]: now, and at the end of each major cycle for
    as long as the calling domain lives. Calling it again only adds a point. *)
