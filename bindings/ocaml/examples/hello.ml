(* Two threads, through the interface of tracy-client. TRACY_NO_EXIT=1 makes it wait for a
   viewer. *)

module T = Tracy_client

let rec collatz steps = function
  | 1 -> steps
  | n -> collatz (steps + 1) (if n mod 2 = 0 then n / 2 else (3 * n) + 1)

let search name first =
  T.name_thread name;
  T.with_ ~__FILE__ ~__LINE__ ~__FUNCTION__ "search" @@ fun _ ->
  for n = first to first + 99 do
    T.with_ ~cs_depth:8 ~__FILE__ ~__LINE__ ~__FUNCTION__ "collatz" @@ fun span ->
    T.add_text_f span (fun k -> k "from %d" n);
    T.plot ("steps of " ^ name) (float (collatz 0 n))
  done;
  T.message_f (fun k -> k "%s is done" name)

let () =
  T.set_app_info ("OCaml " ^ Sys.ocaml_version);
  let other = Thread.create (search "high") 1_000_000 in
  search "low" 1;
  Thread.join other
