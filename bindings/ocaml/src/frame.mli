(** Frames: the iterations of a loop. A set takes either marks, or starts and ends. *)

val mark : ?name:string -> unit -> unit
(** Ends one frame and starts the next, in the default set or in a named one. *)

val start : string -> unit
(** Starts a frame in a set that has pauses between its frames. *)

val finish : string -> unit
(** Ends the frame that {!start} began. *)

val with_ : string -> (unit -> 'a) -> 'a
(** Runs a function between {!start} and {!finish}, even if it raises. *)

val image :
  ?frames_ago:int ->
  ?bottom_up:bool ->
  width:int ->
  height:int ->
  (_, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t ->
  unit
(** A picture of the default set's frame in progress, or of one up to 255 before it: rows of RGBA
    bytes, from the top unless [bottom_up]. It is copied, and scaled down if over 960 x 540.

    @raise Invalid_argument if the array is too short, or a side is over 65,535. *)
