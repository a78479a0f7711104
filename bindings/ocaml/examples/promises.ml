(* Twelve requests under Lwt, three at a time, on three tracks. TRACY_NO_EXIT=1 makes it wait for a
   viewer. *)

open Zonecast_lwt.Syntax

let compute name =
  Zonecast.with_ ~__FILE__ ~__LINE__ name @@ fun _ ->
  ignore (List.sort compare (List.init 5000 Hashtbl.hash) : int list)

let request number =
  Zonecast_lwt.with_ ~__FILE__ ~__LINE__ "request" @@ fun span ->
  Zonecast.Async.add_text span (Printf.sprintf "number %d" number);
  compute "parse";
  let* () = Lwt_unix.sleep (0.002 *. float (1 + (number mod 4))) in
  compute "render";
  let+ () = Lwt.pause () in
  Zonecast.message_f (fun k -> k "answered %d" number)

let client first = Lwt_list.iter_s request (List.init 4 (( + ) first))
let () = Lwt_main.run (Lwt_list.iter_p client [ 0; 10; 20 ])
