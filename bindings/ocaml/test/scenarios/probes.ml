(* Scenarios for probes and counters. *)

open Zonecast

let net = Category.create "net"
let probe ?category name = Probe.create ?category ~__FILE__ ~__LINE__ name

let arguments () =
  let args =
    [
      ("none", `None);
      ("int", `Int (-1));
      ("int32", `Int32 (-2l));
      ("uint32", `Uint32 (-1l));
      ("int64", `Int64 Int64.min_int);
      ("uint64", `Uint64 (-1L));
      ("float", `Float 0.25);
      ("string", `String ("te" ^ "xt"));
      ("pointer", `Pointer 255n);
      ("koid", `Koid 7);
      ("bool", `Bool true);
      ("blob", `Blob "\000\255");
    ]
  in
  Probe.with_ (probe "typed") ~args @@ fun span ->
  add_args span (List.init 40 (fun i -> ("n", `Int i)))

let events () =
  let request = probe "request" and job = probe "job" in
  let first = Probe.Async.enter ~id:5 ~args:[ ("path", `String "/") ] request in
  let second = Probe.Async.enter request in
  Probe.Async.instant first (probe "parsed");
  Thread.join (Thread.create (Probe.Async.exit ~args:[ ("status", `Int 200) ]) first);
  Probe.Async.exit second;
  assert (Probe.Flow.new_id () <> Probe.Flow.new_id ());
  Probe.Flow.start job ~id:1;
  Probe.Flow.step job ~id:1;
  Probe.Flow.finish job ~id:1;
  Probe.instant ~scope:`Global (probe "tick");
  let stop = Probe.now () in
  Probe.complete (probe "past") ~start:(stop - 1000) ~stop;
  blob "state" "abc";
  let at name = location ~__FILE__ ~__LINE__ name in
  let one = at "one" and two = at "two" in
  for _ = 1 to 2 do
    exit (next (enter_at one) two)
  done

let categories () =
  let send = probe ~category:net "send" and sent = Counter.create ~category:net "sent" in
  let work () =
    Probe.with_ send ignore;
    Probe.Async.(exit (enter send));
    Counter.add sent 1
  in
  work ();
  Category.enable "net" false;
  assert (not (Probe.is_on send || Category.is_enabled net));
  work ();
  Category.enable "*" true;
  assert (Probe.is_on send);
  work ()

let counters () =
  let open Counter in
  let heap = group "heap" in
  let pages =
    create ~id:2 ~parent:(Track heap) ~unit:Bytes ~multiplier:4096 ~category:net ~incremental:true
      "pages"
  in
  assert ((name pages, id pages, parent pages, unit pages) = ("pages", 2, Track heap, Some Bytes));
  assert ((multiplier pages, category pages, is_incremental pages) = (4096, "net", true));
  let time = create ~parent:(Thread 9) ~builtin:Thread_time ~unit_name:"u" "time" in
  assert ((parent time, builtin time, unit_name time) = (Thread 9, Some Thread_time, "u"));
  let rate = create ~parent:Global ~static_name:true "Framerate" in
  assert (has_static_name rate && uuid ~process_uuid:1L rate = 0xe1340abe531e04daL);
  assert (String.ends_with ~suffix:"\x52\x09Framerate\x42\x00" (serialize ~process_uuid:1L rate));
  set pages 2;
  Gc.compact ();
  add pages 1;
  set_float rate 59.5;
  add_float rate 0.5

let () =
  Stage.play
    [
      ("arguments", arguments);
      ("events", events);
      ("categories", categories);
      ("counters", counters);
    ]
