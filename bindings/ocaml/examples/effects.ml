(* Six tasks that two domains pass between them. The scheduler knows nothing of the profiler.
   TRACY_NO_EXIT=1 makes it wait for a viewer. *)

type _ Effect.t += Yield : unit Effect.t

let ready : (unit -> unit) Queue.t = Queue.create ()
let guard = Mutex.create ()
let schedule job = Mutex.protect guard (fun () -> Queue.add job ready)

let spawn task =
  let effc (type a) (request : a Effect.t) : ((a, unit) Effect.Deep.continuation -> unit) option =
    match request with
    | Yield -> Some (fun rest -> schedule (Effect.Deep.continue rest))
    | _ -> None
  in
  schedule (fun () -> Effect.Deep.try_with task () { effc })

let rec work () =
  match Mutex.protect guard (fun () -> Queue.take_opt ready) with
  | None -> ()
  | Some job ->
    Zonecast.with_ ~__FILE__ ~__LINE__ "turn" (fun _ -> job ());
    work ()

let task number () =
  Zonecast.Fiber.with_ "task" @@ fun () ->
  Zonecast.with_ ~__FILE__ ~__LINE__ "task" @@ fun span ->
  Zonecast.add_value span (Int64.of_int number);
  for _ = 1 to 10 do
    Zonecast.with_ ~__FILE__ ~__LINE__ "step" (fun span ->
        Zonecast.add_value span (Int64.of_int number);
        Unix.sleepf 0.0005);
    Effect.perform Yield
  done

let () =
  List.iter (fun number -> spawn (task number)) [ 1; 2; 3; 4; 5; 6 ];
  let worker name () =
    Zonecast.name_thread name;
    work ()
  in
  let other = Domain.spawn (worker "second") in
  worker "first" ();
  Domain.join other
