(* zonecast, with the cases that only it has. *)

include Tracy_client

external c_zones : int array -> int -> int -> unit = "bench_c_zones" [@@noalloc]

let locations = Array.map (fun name -> Zonecast.location ~__FILE__ ~__LINE__ name) Places.names

let declared ~order ~mask count =
  for i = 1 to count do
    Zonecast.exit (Zonecast.enter_at locations.(order.(i land mask)))
  done

let own_case case ~order ~mask =
  match case with
  | "declared" -> declared ~order ~mask
  | "c" -> c_zones order mask
  | _ -> invalid_arg case
