type start_error = Stubs.start_error = Already_running | Bad_setting | Failed of string

type stats = Stubs.stats = {
  events : int;
  drops : int;
  repairs : int;
  bytes : int;
  history_bytes : int;
}

let start ?listen ?history ?spill ?crash () =
  let crash = Option.map (fun on -> if on then "1" else "0") crash in
  match Stubs.start { listen; history; spill; crash } with
  | None -> Ok ()
  | Some error -> Error error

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
