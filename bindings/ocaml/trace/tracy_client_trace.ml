open Trace_core
module Probe = Zonecast.Probe
module By_name = Map.Make (String)

type data = (string * user_data) list

(* Only the innermost span takes arguments, so data that come later wait for the span's end. The
   newest are first. *)
type span +=
  | Sync of { span : Zonecast.span; later : data Atomic.t }
  | Async of { span : Probe.Async.span; later : data Atomic.t }

let args data = (data : data :> Zonecast.Args.t)

let rec change state f =
  let before = Atomic.get state in
  if not (Atomic.compare_and_set state before (f before)) then change state f

let severity : Level.t -> Zonecast.severity = function
  | Error -> `Error
  | Warning -> `Warning
  | Info -> `Info
  | Debug1 | Debug2 | Debug3 -> `Debug
  | Trace -> `Trace

let is_async = function Core_ext.Extension_span_flavor `Async -> true | _ -> false

let with_level level data =
  if level = Level.Trace then data else ("level", `String (Level.to_string level)) :: data

let enter_span () ~__FUNCTION__ ~__FILE__ ~__LINE__ ~level ~params ~data ~parent:_ name =
  let args = args (with_level level data) and later = Atomic.make [] in
  if List.exists is_async params then
    let probe = Probe.create ~__FILE__ ~__LINE__ ?__FUNCTION__ name in
    Async { span = Probe.Async.enter ~args probe; later }
  else
    let span = Zonecast.enter ~__FILE__ ~__LINE__ ?__FUNCTION__ name in
    Zonecast.add_args span args;
    Sync { span; later }

let exit_span () = function
  | Sync { span; later } ->
    Zonecast.add_args span (args (List.rev (Atomic.get later)));
    Zonecast.exit span
  | Async { span; later } -> Probe.Async.exit ~args:(args (List.rev (Atomic.get later))) span
  | _ -> ()

let add_data_to_span () span data =
  match span with
  | Sync { later; _ } | Async { later; _ } -> change later (List.rev_append data)
  | _ -> ()

let shortest_float x =
  let short = Printf.sprintf "%.15g" x in
  if Float.equal (float_of_string short) x then short else Printf.sprintf "%.17g" x

let words_of_datum (key, (datum : user_data)) =
  match datum with
  | `Int n -> key ^ ": " ^ string_of_int n
  | `Float x -> key ^ ": " ^ shortest_float x
  | `Bool b -> key ^ ": " ^ string_of_bool b
  | `String text -> key ^ ": " ^ text
  | `None -> key

let with_data text = function
  | [] -> text
  | data -> Printf.sprintf "%s (%s)" text (String.concat ", " (List.map words_of_datum data))

let in_span = Probe.create ~__FILE__ ~__LINE__ "message"

let message () ~level ~params:_ ~data ~span text =
  if Zonecast.is_recording () then
    match span with
    | Some (Async { span; _ }) ->
      let data = ("text", `String text) :: with_level level data in
      Probe.Async.instant span in_span ~args:(args data)
    | _ -> Zonecast.log (severity level) (with_data text data)

let counters = Atomic.make By_name.empty

let counter name =
  match By_name.find_opt name (Atomic.get counters) with
  | Some counter -> counter
  | None ->
    let counter = Zonecast.Counter.create name in
    change counters (By_name.add name counter);
    counter

let metric () ~level:_ ~params:_ ~data:_ name = function
  | Core_ext.Metric_int n -> Zonecast.Counter.set (counter name) n
  | Core_ext.Metric_float x -> Zonecast.Counter.set_float (counter name) x
  | _ -> ()

let extension () ~level:_ = function
  | Core_ext.Extension_set_thread_name name -> Zonecast.name_thread name
  | Core_ext.Extension_set_process_name name -> Zonecast.set_app_info ("process: " ^ name)
  | _ -> ()

(* There is no [enabled]: it would also turn away the names that are set while nothing records. *)
let collector () =
  Collector.C_some
    ( (),
      Collector.Callbacks.make ~enter_span ~exit_span ~add_data_to_span ~message ~metric ~extension
        ~shutdown:Zonecast.flush () )

let setup () = setup_collector (collector ())
