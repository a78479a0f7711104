(** Where the CPU's time goes, as a tree of calls that the program can read, print or save.

    {[
      let (), profile = Cpu_profile.measure ~title:"load" load_level in
      Cpu_profile.print stdout profile;
      Cpu_profile.save "load.cpuprofile" profile
    ]}

    Samples of native code have OCaml's and C's functions. Those of bytecode have only the
    interpreter's. Times are nanoseconds of [CLOCK_MONOTONIC]. *)

(** {1 Samples in the capture} *)

val begin_sampling : unit -> bool
(** Puts samples in the capture from now on, watched or not; with timers and a signal if perf events
    are refused. The result is false if there will be none. *)

val end_sampling : unit -> unit
(** The capture gets no more samples until the next {!begin_sampling}. *)

(** {1 Running} *)

type running

type t
(** A profile that has been stopped. *)

val start :
  ?title:string ->
  ?samples:bool ->
  ?sampled:[ `All_threads | `This_thread | `Nothing ] ->
  unit ->
  running
(** Several may run at once. With [~samples:true] it keeps each sample, and not only the counts.
    Raises [Invalid_argument] if one is running with this title, unless that is empty. *)

val find : string -> running option
(** The running profile with this title, or the newest for [""]; of those started from OCaml. *)

type frame = { function_ : string; file : string; line : int }

val add_path : running -> frame list -> unit
(** Adds one tick for an interpreter's frames, innermost first. After {!stop} it does nothing. *)

val stop : running -> t
(** Names the functions and sums the ticks. Raises [Invalid_argument] the second time. *)

val measure : ?title:string -> ?samples:bool -> (unit -> 'a) -> 'a * t
(** Runs a function between {!start} and {!stop}. *)

(** {1 Reading} *)

val title : t -> string
val start_time : t -> int
val end_time : t -> int
val total_ticks : t -> int

val lost_ticks : t -> int
(** They are not in the tree. *)

val period : t -> int
(** The CPU time between samples, or 0 if none could be taken. *)

val ticks_per_ms : t -> float
(** As measured: the total over the time from start to end. *)

val ms_per_tick : t -> float
(** Its inverse, or 1 if there are no ticks. *)

(** A path of calls. *)
module Node : sig
  type t

  val id : t -> int
  (** The root's is 0, and a parent's is below its children's. *)

  val frame : t -> frame
  (** The line is where the function starts. *)

  val self_ticks : t -> int
  val total_ticks : t -> int
  val parent : t -> t option
  val children : t -> t list
end

val top_down : t -> Node.t
(** The root, whose function is ["(root)"]. *)

val nodes : t -> Node.t Seq.t
(** In order of {!Node.id}. Unlike recursion, this suits a tree of any depth. *)

val samples_count : t -> int
(** 0 without [~samples:true]. *)

val sample : t -> int -> Node.t

val sample_time : t -> int -> int
(** These two raise [Invalid_argument] for an index that is not below the count. *)

val print : out_channel -> t -> unit
(** Prints the tree as [zonecast report] does. *)

val save : string -> t -> unit
(** Writes a .cpuprofile for DevTools or speedscope, in place of any such file.
    Raises [Sys_error]. *)
