(* Scenarios for Lwt. Every promise is resolved by hand, so the order is fixed. *)

open Zonecast_lwt.Syntax

let tick name = Stage.span name ignore
let task name f = Zonecast_lwt.with_ ~track:"task" ~__FILE__ ~__LINE__ name (fun _ -> f ())

let interleaved () =
  let a, wake_a = Lwt.wait () and b, wake_b = Lwt.wait () and late, wake_late = Lwt.wait () in
  let first =
    task "first" @@ fun () ->
    tick "starts";
    Lwt.async (fun () -> late >|= fun () -> tick "outlives");
    let* () = a in
    Lwt.wakeup wake_b ();
    tick "wakes";
    Lwt.return 1
  in
  let second =
    task "second" @@ fun () ->
    let+ () = b in
    tick "woken";
    2
  in
  tick "scheduler";
  Lwt.wakeup wake_a ();
  Lwt.wakeup wake_late ();
  assert (Lwt.state first = Return 1 && Lwt.state second = Return 2)

let failures () =
  assert (Lwt.state (task "raises" (fun () -> raise Exit)) = Fail Exit);
  assert (Lwt.state (task "rejected" (fun () -> Lwt.fail Exit)) = Fail Exit);
  let pending = task "cancelled" (fun () -> fst (Lwt.task ())) in
  Lwt.cancel pending;
  assert (Lwt.state pending = Fail Lwt.Canceled)

let long_loop () =
  let rec loop n = if n = 0 then Lwt.return_unit else Lwt.return (n - 1) >>= loop in
  assert (Lwt.state (task "loop" (fun () -> loop 1_000_000)) = Return ())

let () =
  Stage.play [ ("interleaved", interleaved); ("failures", failures); ("long_loop", long_loop) ]
