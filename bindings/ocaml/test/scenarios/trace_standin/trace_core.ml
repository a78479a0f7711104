(* As much of the interface of trace.core 0.11 as the collector and traced.ml use. *)

type span = ..
type metric = ..
type extension_event = ..
type extension_parameter = ..
type user_data = [ `Int of int | `String of string | `Bool of bool | `Float of float | `None ]

module Level = struct
  type t = Error | Warning | Info | Debug1 | Debug2 | Debug3 | Trace

  let to_string level =
    List.assoc level
      [
        (Error, "error");
        (Warning, "warning");
        (Info, "info");
        (Debug1, "debug1");
        (Debug2, "debug2");
        (Debug3, "debug3");
      ]
end

module Core_ext = struct
  type metric += Metric_int of int | Metric_float of float
  type extension_event += Extension_set_thread_name of string | Extension_set_process_name of string
  type extension_parameter += Extension_span_flavor of [ `Sync | `Async ]
end

type data = (string * user_data) list
type 'rest event = level:Level.t -> params:extension_parameter list -> data:data -> 'rest

type callbacks = {
  enter :
    __FUNCTION__:string option -> __FILE__:string -> __LINE__:int -> (string -> span) event;
  exit : span -> unit;
  add : span -> data -> unit;
  say : (span:span option -> string -> unit) event;
  count : (string -> metric -> unit) event;
  other : extension_event -> unit;
  close : unit -> unit;
}

module Collector = struct
  type t = C_some : 'state * ('state -> callbacks) -> t

  module Callbacks = struct
    let make ~enter_span ~exit_span ~add_data_to_span ~message ~metric ~extension ~shutdown () state
        =
      {
        enter =
          (fun ~__FUNCTION__ ~__FILE__ ~__LINE__ ~level ~params ~data ->
            enter_span state ~__FUNCTION__ ~__FILE__ ~__LINE__ ~level ~params ~data ~parent:());
        exit = exit_span state;
        add = add_data_to_span state;
        say = message state;
        count = metric state;
        other = extension state ~level:Level.Trace;
        close = (fun () -> shutdown state);
      }
  end
end

type collector = Collector.t

let installed = ref None
let setup_collector (Collector.C_some (state, callbacks)) = installed := Some (callbacks state)
let current () = Option.get !installed

let enter_span ?(level = Level.Trace) ?__FUNCTION__ ~__FILE__ ~__LINE__ ?flavor
    ?(data = Fun.const []) name =
  let params = List.map (fun x -> Core_ext.Extension_span_flavor x) (Option.to_list flavor) in
  (current ()).enter ~__FUNCTION__ ~__FILE__ ~__LINE__ ~level ~params ~data:(data ()) name

let exit_span span = (current ()).exit span
let add_data_to_span span data = (current ()).add span data

let message ~level ?span ?(data = Fun.const []) text =
  (current ()).say ~level ~params:[] ~data:(data ()) ~span text

let count name = (current ()).count ~level:Trace ~params:[] ~data:[] name
let counter_int name n = count name (Core_ext.Metric_int n)
let counter_float name x = count name (Core_ext.Metric_float x)
let set_thread_name name = (current ()).other (Core_ext.Extension_set_thread_name name)
let set_process_name name = (current ()).other (Core_ext.Extension_set_process_name name)
let shutdown () = (current ()).close ()
