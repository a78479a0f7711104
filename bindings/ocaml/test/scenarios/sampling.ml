(* CPU profiles. It prints what the tests judge, and asserts the rest. *)

open Zonecast

let[@inline never] burn seconds =
  let until = Sys.time () +. seconds in
  while Sys.time () < until do
    for i = 1 to 200_000 do
      ignore (Sys.opaque_identity (ref i))
    done
  done

let[@inline never] outer () = burn 0.2; Sys.opaque_identity 7
let fails work = match work () with _ -> false | exception (Invalid_argument _ | Sys_error _) -> true

let sampled () =
  assert (Cpu_profile.begin_sampling ());
  Cpu_profile.end_sampling ();
  let result, profile = Cpu_profile.measure ~title:"work" ~samples:true outer in
  let open Cpu_profile in
  assert (result = 7 && title profile = "work" && period profile = 1_000_000);
  assert (total_ticks profile + lost_ticks profile > 50 && samples_count profile = total_ticks profile);
  assert (start_time profile <= sample_time profile 0 && sample_time profile 0 <= end_time profile);
  assert (Float.abs ((ticks_per_ms profile *. ms_per_tick profile) -. 1.) < 1e-9);
  print stdout profile

let by_hand () =
  let open Cpu_profile in
  let frame function_ line = { function_; file = "script.lua"; line } in
  ignore (start ~title:"script" ~samples:true ~sampled:`Nothing ());
  Gc.compact ();
  assert (fails (fun () -> start ~title:"script" ()) && Option.is_none (find "other"));
  let running = Option.get (find "") in
  add_path running [ frame "leaf" 3; frame "top" 1 ];
  add_path running [ frame "other" 5; frame "top" 1 ];
  add_path running (List.init 100_000 (fun _ -> frame "again" 9));
  let profile = stop running in
  assert (fails (fun () -> stop running) && Option.is_none (find "script"));
  Gc.compact ();
  let top = List.hd (Node.children (top_down profile)) in
  assert (Node.total_ticks top = 2 && Node.self_ticks top = 0 && total_ticks profile = 3);
  assert (List.map Node.frame (Node.children top) = [ frame "leaf" 3; frame "other" 5 ]);
  assert (Option.map Node.id (Node.parent (sample profile 1)) = Some (Node.id top));
  assert (Option.is_none (Node.parent (top_down profile)) && fails (fun () -> sample profile 3));
  assert (Seq.fold_left (fun count _ -> count + 1) 0 (nodes profile) = 100_004);
  assert (fails (fun () -> save "no/such/folder" profile));
  save "out.cpuprofile" profile

let () = if Sys.argv.(1) = "sampled" then sampled () else by_hand ()
