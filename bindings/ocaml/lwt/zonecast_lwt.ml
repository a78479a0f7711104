module Async = Zonecast.Async

let enclosing : Async.t Lwt.key = Lwt.new_key ()

let with_ ?track ~__FILE__ ~__LINE__ ?__FUNCTION__ name f =
  let track = Option.value track ~default:name in
  let span = Async.enter ~track ~__FILE__ ~__LINE__ ?__FUNCTION__ name in
  Lwt.finalize
    (fun () -> Lwt.with_value enclosing (Some span) (fun () -> Async.run span (fun () -> f span)))
    (fun () ->
      Async.exit span;
      Lwt.return_unit)

let resume f = match Lwt.get enclosing with Some span -> Async.run span f | None -> f ()

(* On a fulfilled promise the callback runs at once and in tail position, as loops expect. The
   thread is then where the caller was. *)
let bind promise f =
  if Lwt.is_sleeping promise then Lwt.bind promise (fun x -> resume (fun () -> f x))
  else Lwt.bind promise f

let map f promise = Lwt.map (fun x -> resume (fun () -> f x)) promise

module Syntax = struct
  let ( let* ) = bind
  let ( and* ) = Lwt.both
  let ( let+ ) promise f = map f promise
  let ( and+ ) = Lwt.both
  let ( >>= ) = bind
  let ( >|= ) = ( let+ )
end
