open Trace_core

(* Only the innermost span takes text, so data that come later wait for the span's end. *)
type span +=
  | Sync of { span : Zonecast.span; later : string list Atomic.t (* The newest is first. *) }
  | Async of Zonecast.Async.t

let shortest_float x =
  let short = Printf.sprintf "%.15g" x in
  if Float.equal (float_of_string short) x then short else Printf.sprintf "%.17g" x

let line_of_datum (key, (datum : user_data)) =
  match datum with
  | `Int n -> key ^ ": " ^ string_of_int n
  | `Float x -> key ^ ": " ^ shortest_float x
  | `Bool b -> key ^ ": " ^ string_of_bool b
  | `String text -> key ^ ": " ^ text
  | `None -> key

let each_line data add = List.iter (fun datum -> add (line_of_datum datum)) data

let severity : Level.t -> Zonecast.severity = function
  | Error -> `Error
  | Warning -> `Warning
  | Info -> `Info
  | Debug1 | Debug2 | Debug3 -> `Debug
  | Trace -> `Trace

let is_async = function Core_ext.Extension_span_flavor `Async -> true | _ -> false

let enter_span () ~__FUNCTION__ ~__FILE__ ~__LINE__ ~level ~params ~data ~parent:_ name =
  let data =
    if level = Level.Trace then data else ("level", `String (Level.to_string level)) :: data
  in
  if List.exists is_async params then (
    let span = Zonecast.Async.enter ~__FILE__ ~__LINE__ ?__FUNCTION__ name in
    each_line data (Zonecast.Async.add_text span);
    Async span)
  else
    let span = Zonecast.enter ~__FILE__ ~__LINE__ ?__FUNCTION__ name in
    if span <> 0 then each_line data (Zonecast.add_text span);
    Sync { span; later = Atomic.make [] }

let exit_span () = function
  | Sync { span; later } ->
    List.iter (Zonecast.add_text span) (List.rev (Atomic.get later));
    Zonecast.exit span
  | Async span -> Zonecast.Async.exit span
  | _ -> ()

let rec push lines line =
  let before = Atomic.get lines in
  if not (Atomic.compare_and_set lines before (line :: before)) then push lines line

let add_data_to_span () span data =
  match span with
  | Sync { span; later } when span <> 0 -> each_line data (push later)
  | Async span -> each_line data (Zonecast.Async.add_text span)
  | _ -> ()

let with_data text = function
  | [] -> text
  | data -> Printf.sprintf "%s (%s)" text (String.concat ", " (List.map line_of_datum data))

let message () ~level ~params:_ ~data ~span text =
  let log () = Zonecast.log (severity level) (with_data text data) in
  if Zonecast.is_recording () then
    match span with Some (Async span) -> Zonecast.Async.run span log | _ -> log ()

let metric () ~level:_ ~params:_ ~data:_ name = function
  | Core_ext.Metric_int n -> Zonecast.plot_int name n
  | Core_ext.Metric_float x -> Zonecast.plot name x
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
