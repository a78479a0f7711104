(* A scenario for the collector. *)

module Trace = Trace_core

type Trace.span += Foreign

let everything () =
  Tracy_client_trace.setup ();
  Trace.set_thread_name "traced";
  Trace.set_process_name "demo";
  let data () =
    [ ("i", `Int 1); ("f", `Float 0.1); ("b", `Bool true); ("s", `String "x"); ("n", `None) ]
  in
  let outer = Trace.enter_span ~__FUNCTION__ ~__FILE__ ~__LINE__ ~data "outer" in
  let inner = Trace.enter_span ~level:Debug2 ~__FILE__ ~__LINE__ "inner" in
  Trace.add_data_to_span outer [ ("late", `Float (0.1 +. 0.2)) ];
  let async ?data name = Trace.enter_span ~flavor:`Async ~__FILE__ ~__LINE__ ?data name in
  let first = async ~data:(fun () -> [ ("early", `Int 1) ]) "first" in
  let second = async "second" in
  Trace.exit_span inner;
  Trace.exit_span outer;
  Trace.add_data_to_span first [ ("late", `Int 2) ];
  Trace.message ~level:Info ~span:second "on its track";
  Thread.join (Thread.create Trace.exit_span first);
  Trace.exit_span (async "third");
  Trace.exit_span second;
  Trace.exit_span Foreign;
  Trace.message ~level:Error ~data:(fun () -> [ ("code", `Int 5); ("fatal", `None) ]) "failed";
  Trace.message ~level:Warning "odd";
  Trace.counter_int "ints" 3;
  Trace.counter_float "floats" 0.5;
  Trace.shutdown ()

let () = Stage.play [ ("everything", everything) ]
