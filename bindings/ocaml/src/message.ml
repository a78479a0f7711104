type severity = [ `Trace | `Debug | `Info | `Warning | `Error | `Fatal ]

(* enum zc_severity *)
let[@inline] number : severity -> int = function
  | `Trace -> 0
  | `Debug -> 1
  | `Info -> 2
  | `Warning -> 3
  | `Error -> 4
  | `Fatal -> 5

let[@inline] message text = Stubs.log (number `Info) 0 text 0

let message_f print =
  if Stubs.is_recording () then print (fun format -> Format.kasprintf message format)

let log ?(color = 0) ?cs_depth severity text =
  Stubs.log (number severity) color text (Callstack.capture cs_depth)

let name_thread = Stubs.thread_name
let set_app_info = Stubs.app_info
let blob = Stubs.blob
