(** Plots. The contents of its name identify a plot, so the name may be computed at each call. *)

val plot : string -> float -> unit
(** Adds a point. Tracy's viewers do not get NaN or infinite ones. *)

val plot_int : string -> int -> unit
(** The same for an integer. *)

val configure_plot :
  ?format:[ `Number | `Bytes | `Percent | `Watts ] ->
  ?step:bool ->
  ?fill:bool ->
  ?color:int ->
  string ->
  unit
(** Sets how the plot is drawn.

    @param step draws a staircase. Default [false].
    @param fill shades the area below. Default [true]. *)
