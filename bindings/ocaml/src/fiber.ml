module By_id = Map.Make (Int)

type t = { id : int; name : string; lane : int; track : string; finished : bool Atomic.t }

let next_id = Atomic.make 1

(* A thread remembers only the id of its fiber, since OCaml has no thread-local values. *)
let unfinished = Atomic.make By_id.empty

let create name =
  let id = Atomic.fetch_and_add next_id 1 and lane = Lanes.take name in
  let track = Printf.sprintf "%s #%d" name lane in
  let fiber = { id; name; lane; track; finished = Atomic.make false } in
  Shared.change unfinished (By_id.add id fiber);
  fiber

let leave = Stubs.fiber_leave

let enter fiber =
  if Atomic.get fiber.finished then leave ()
  else if Stubs.fiber_current () <> fiber.id then Stubs.fiber_enter fiber.track fiber.id

let return_to id =
  match By_id.find_opt id (Atomic.get unfinished) with Some fiber -> enter fiber | None -> leave ()

let finish fiber =
  if Stubs.fiber_current () = fiber.id then leave ();
  if not (Atomic.exchange fiber.finished true) then (
    Shared.change unfinished (By_id.remove fiber.id);
    Lanes.give_back fiber.name fiber.lane)

let run fiber f =
  let outer = Stubs.fiber_current () in
  enter fiber;
  Fun.protect f ~finally:(fun () -> return_to outer)

let with_ name f =
  let fiber = create name and outer = ref 0 in
  let resumed () =
    outer := Stubs.fiber_current ();
    enter fiber
  and suspended () = return_to !outer in
  resumed ();
  Fun.protect
    (fun () -> Suspension.watch ~suspended ~resumed f)
    ~finally:(fun () ->
      suspended ();
      finish fiber)
