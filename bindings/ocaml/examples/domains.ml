(* Four domains that allocate, with the collector's work beside them. TRACY_NO_EXIT=1 makes it wait
   for a viewer. *)

module Numbers = Set.Make (Int)

let insertion = Zonecast.location ~color:0x3465a4 ~__FILE__ ~__LINE__ "insert"

let batch set number =
  Zonecast.with_ ~__FILE__ ~__LINE__ ~__FUNCTION__ "batch" @@ fun _ ->
  for i = 1 to 250 do
    let span = Zonecast.enter_at insertion in
    set := Numbers.add (Hashtbl.hash (number, i)) !set;
    Zonecast.exit span
  done

let work index () =
  Zonecast.name_thread (Printf.sprintf "domain %d" index);
  let set = ref Numbers.empty in
  for number = 1 to 100 do
    batch set number
  done

let () =
  Result.iter_error prerr_endline (Zonecast.Runtime.show_collections ());
  Zonecast.Runtime.plot_heap ();
  let others = List.map (fun index -> Domain.spawn (work index)) [ 1; 2; 3 ] in
  work 0 ();
  List.iter Domain.join others
