(* Scenarios for OCaml 5. *)

module Z = Zonecast

type _ Effect.t += Ask : int Effect.t | Refuse : unit Effect.t | Unknown : unit Effect.t

let span = Stage.span
let tick name = span name ignore

let effects () =
  let body () =
    Z.Fiber.with_ "outer" @@ fun () ->
    Z.Fiber.with_ "inner" (fun () ->
        span "asks" (fun () -> tick (string_of_int (Effect.perform Ask)));
        (try Effect.perform Refuse with Exit -> tick "refused");
        try Effect.perform Unknown with Effect.Unhandled Unknown -> tick "unhandled");
    tick "between"
  in
  let effc (type a) (request : a Effect.t) : ((a, unit) Effect.Deep.continuation -> unit) option =
    match request with
    | Ask ->
      Some
        (fun rest ->
          tick "handler";
          Domain.join @@ Domain.spawn
          @@ fun () ->
          Z.name_thread "other";
          Effect.Deep.continue rest 42;
          tick "returned")
    | Refuse -> Some (fun rest -> Effect.Deep.discontinue rest Exit)
    | _ -> None
  in
  Effect.Deep.try_with body () { effc }

let show_collections () = Result.iter_error failwith (Z.Runtime.show_collections ())

let collect () =
  ignore (Sys.opaque_identity (ref 0) : int ref);
  Gc.minor ()

let collections () =
  show_collections ();
  show_collections ();
  (* The pauses are far longer than any difference between the two clocks. *)
  span "collects" (fun () ->
      Unix.sleepf 0.02;
      for _ = 1 to 5 do
        collect ()
      done;
      Unix.sleepf 0.02);
  ignore (Gc.major_slice 1000 : int);
  Domain.join (Domain.spawn collect);
  Gc.full_major ()

let many_collections () =
  show_collections ();
  for _ = 1 to 5000 do
    collect ()
  done;
  Z.flush ();
  Gc.compact ()

let fork () =
  show_collections ();
  match Unix.fork () with
  | 0 ->
    collect ();
    Z.flush ();
    exit 7
  | child -> if snd (Unix.waitpid [] child) = WEXITED 7 then Gc.compact ()

let () =
  Stage.play
    [
      ("effects", effects);
      ("collections", collections);
      ("many_collections", many_collections);
      ("fork", fork);
    ]
