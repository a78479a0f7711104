(** State that threads and domains share. It takes no lock, so finalisers and signal handlers may
    use it too. *)

val update : 'a Atomic.t -> ('a -> 'a * 'b) -> 'b
(** [update state f] stores the first result of [f] and returns the second. [f] may run again. *)

val change : 'a Atomic.t -> ('a -> 'a) -> unit
(** {!update} without a second result. *)
