external start_reader : unit -> bool = "zcml_gc_start"
external read : last:bool -> unit = "zcml_gc_read"

let catch_up () = read ~last:false

(* Registered first, so that it runs after the program's own functions. *)
let () = at_exit (fun () -> read ~last:true)

(* The runtime aborts if it cannot create its file. *)
let check_directory () =
  let directory = Option.value (Sys.getenv_opt "OCAML_RUNTIME_EVENTS_DIR") ~default:"." in
  match Sys.remove (Filename.temp_file ~temp_dir:directory "zonecast" ".events") with
  | () -> Ok ()
  | exception Sys_error reason ->
    Error (reason ^ "; set OCAML_RUNTIME_EVENTS_DIR to a directory for the runtime's events")

let start () =
  Result.bind (check_directory ()) @@ fun () ->
  (* Starts the profiler, so that no collection is older than the timeline. *)
  ignore (Stubs.port () : int);
  Runtime_events.start ();
  if start_reader () then Ok () else Error "cannot read the runtime's events"
