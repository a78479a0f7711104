type start_error = Stubs.start_error = Already_running | Bad_setting | Failed of string

type stats = Stubs.stats = {
  events : int;
  drops : int;
  repairs : int;
  bytes : int;
  history_bytes : int;
}

(* The settings are in the order in which life_stubs.c takes them. *)
external start_with : string option array -> start_error option = "zcml_start"
external save_to : string option -> float -> int = "zcml_save"
external set_limit : bool -> string option -> float -> int = "zcml_set_limit"
external explain : int -> string = "zcml_explain"

let start ?listen ?history ?spill ?crash ?sample_hz ?file ?save_file ?save_seconds ?save_max () =
  let crash = Option.map (fun on -> if on then "1" else "0") crash
  and sample_hz = Option.map string_of_int sample_hz
  and save_seconds = Option.map (Printf.sprintf "%.9f") save_seconds
  and save_max = Option.map string_of_int save_max in
  match
    start_with
      [| listen; history; spill; crash; sample_hz; file; save_file; save_seconds; save_max |]
  with
  | None -> Ok ()
  | Some error -> Error error

let checked answer = if answer >= 0 then Ok answer else Error (explain (-answer))

let save ?(seconds = 0.) ?path () =
  Gc_events.catch_up ();
  checked (save_to path seconds)

let save_on_slow_frame ?name seconds = Result.map ignore (checked (set_limit true name seconds))
let save_on_slow_zone ?name seconds = Result.map ignore (checked (set_limit false name seconds))

let flush () =
  Gc_events.catch_up ();
  Stubs.flush ()

let stop () =
  Gc_events.catch_up ();
  Stubs.stop ()

let pause = Stubs.pause
let resume = Stubs.resume
let is_recording = Stubs.is_recording
let is_connected = Stubs.is_connected
let port () = match Stubs.port () with 0 -> None | port -> Some port
let stats = Stubs.stats
