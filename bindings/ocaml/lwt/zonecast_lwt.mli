(** Lwt promises on tracks of their own.

    {[
      open Zonecast_lwt.Syntax

      let serve client =
        Zonecast_lwt.with_ ~__FILE__ ~__LINE__ "serve" @@ fun _ ->
        let* request = read client in
        let reply = Zonecast.with_ ~__FILE__ ~__LINE__ "answer" (fun _ -> answer request) in
        write client reply
    ]} *)

val with_ :
  ?track:string ->
  __FILE__:string ->
  __LINE__:int ->
  ?__FUNCTION__:string ->
  string ->
  (Zonecast.Async.t -> 'a Lwt.t) ->
  'a Lwt.t
(** Runs the function in a {!Zonecast.Async} span, which ends when the promise is fulfilled,
    rejected or cancelled. Promises that are pending together get a track each.

    @param track names the tracks. The default is the span's name; give one if that is computed. *)

val resume : (unit -> 'a) -> 'a
(** Lwt does not say when it runs a callback, so what a callback records goes wherever the thread
    is. Within this function it goes into the {!with_} under which the callback was attached; or,
    if there is none or it has ended, to the current track. *)

val bind : 'a Lwt.t -> ('a -> 'b Lwt.t) -> 'b Lwt.t
(** [Lwt.bind], with the callback in {!resume}. *)

val map : ('a -> 'b) -> 'a Lwt.t -> 'b Lwt.t
(** [Lwt.map], with the callback in {!resume}. *)

(** Open this in place of [Lwt.Syntax] and [Lwt.Infix] to use {!bind} and {!map} throughout. *)
module Syntax : sig
  val ( let* ) : 'a Lwt.t -> ('a -> 'b Lwt.t) -> 'b Lwt.t
  val ( and* ) : 'a Lwt.t -> 'b Lwt.t -> ('a * 'b) Lwt.t
  val ( let+ ) : 'a Lwt.t -> ('a -> 'b) -> 'b Lwt.t
  val ( and+ ) : 'a Lwt.t -> 'b Lwt.t -> ('a * 'b) Lwt.t
  val ( >>= ) : 'a Lwt.t -> ('a -> 'b Lwt.t) -> 'b Lwt.t
  val ( >|= ) : 'a Lwt.t -> ('a -> 'b) -> 'b Lwt.t
end
