(** Messages, and names for the thread and the program. *)

type severity = [ `Trace | `Debug | `Info | `Warning | `Error | `Fatal ]

val message : string -> unit
(** A message on the current thread or fiber, of severity [`Info]. *)

val message_f : ((('a, Format.formatter, unit, unit) format4 -> 'a) -> unit) -> unit
(** [message_f (fun k -> k "got %d" n)] calls the function only while something records. *)

val log : ?color:int -> ?cs_depth:int -> severity -> string -> unit
(** A message with a severity. A viewer before Tracy 0.14 shows that as a colour. *)

val name_thread : string -> unit
(** Names the track of the calling thread or domain. *)

val set_app_info : string -> unit
(** Adds a line about the program, such as its version. Every viewer gets it, however late. *)

val blob : string -> string -> unit
(** [blob name bytes] keeps up to 64 MiB with the capture. *)
