(* Scenarios for what Zonecast has beyond Tracy_client. *)

module Z = Zonecast

let span = Stage.span
let tick name = span name ignore

let locations () =
  let declare i = Z.location ~color:0x102030 ~__FILE__:"f.ml" ~__LINE__:i (string_of_int i) in
  let kept = declare 0 in
  for i = 1 to 3 do
    Gc.compact ();
    Z.with_at kept (fun _ -> Z.exit (Z.enter_at (declare i)))
  done;
  Z.with_at kept (fun span -> Z.set_name span "renamed")

let frames_plots_and_logs () =
  Z.Frame.mark ();
  Z.Frame.mark ~name:"marks" ();
  Z.Frame.mark ~name:"marks" ();
  (try Z.Frame.with_ "spans" (fun () -> raise Exit) with Exit -> ());
  Z.configure_plot ~format:`Percent ~step:true ~fill:false "load";
  Z.plot_int "load" (-3);
  [ `Trace; `Debug; `Info; `Warning; `Error; `Fatal ] |> List.iter (fun level -> Z.log level "log");
  Z.log ~color:0x445566 ~cs_depth:1 `Info "with a stack";
  Z.flush ()

let fibers () =
  let a = Z.Fiber.create "job" and b = Z.Fiber.create "job" in
  Z.Fiber.enter a;
  let long = Z.enter ~__FILE__ ~__LINE__ "long" in
  Z.Fiber.run b (fun () -> tick "in b");
  tick "back in a";
  Z.Fiber.leave ();
  Z.Fiber.leave ();
  tick "outside";
  Thread.join (Thread.create (Z.Fiber.run a) (fun () -> Z.exit long));
  Z.Fiber.finish a;
  Z.Fiber.finish a;
  (try Z.Fiber.with_ "job" (fun () -> span "raises" (fun () -> raise Exit)) with Exit -> ());
  Z.Fiber.run a (fun () -> tick "finished")

let async () =
  let enter name = Z.Async.enter ~__FILE__ ~__LINE__ name in
  let first = enter "first" in
  let second = enter "second" in
  Z.Async.add_text first "one";
  Z.Async.run first (fun () -> span "inside" (fun () -> Z.Async.add_text first "two"));
  Thread.join (Thread.create Z.Async.exit first);
  Z.Async.exit first;
  let third = enter "third" in
  Z.Async.run first (fun () -> tick "too late");
  Z.Async.run second (fun () -> span "ends it" (fun () -> Z.Async.exit second));
  Z.Async.exit third

let mutex () =
  let mutex = Z.Mutex.create ~__FILE__ ~__LINE__ "guard" and all_done = Condition.create () in
  let left = ref 300 in
  let work () =
    for _ = 1 to 100 do
      Z.Mutex.protect mutex (fun () ->
          Thread.yield ();
          decr left;
          if !left = 0 then Condition.signal all_done)
    done
  in
  assert (Z.Mutex.try_lock mutex);
  Z.Lock.mark ~__FILE__ ~__LINE__ ~__FUNCTION__ (Z.Mutex.as_lock mutex);
  Thread.join (Thread.create (fun () -> assert (not (Z.Mutex.try_lock mutex))) ());
  let threads = List.init 3 (fun _ -> Thread.create work ()) in
  Z.Mutex.wait all_done mutex;
  Z.Mutex.unlock mutex;
  List.iter Thread.join threads

let[@inline never] read_once () =
  let lock = Z.Lock.create ~shareable:true ~__FILE__ ~__LINE__ (String.make 3 'x') in
  Gc.compact ();
  Z.Lock.set_name lock "table";
  Z.Lock.wait ~shared:true lock;
  Z.Lock.obtain ~shared:true lock;
  Z.Lock.release ~shared:true lock

let shared_lock () =
  read_once ();
  Gc.full_major ()

let[@inline never] make_array () =
  Z.Memory.bigarray ~pool:"arrays" (Bigarray.Genarray.create Float64 C_layout [| 10; 10 |])

let memory () =
  Z.Memory.alloc ~cs_depth:1 16n ~size:100;
  Z.Memory.alloc 32n ~size:200;
  Z.Memory.free 16n;
  Z.Memory.alloc ~pool:"arena" 16n ~size:300;
  Z.Memory.discard ~pool:"arena" ();
  make_array ();
  Gc.full_major ()

let images_sections_and_gpus () =
  let channel i = [| 255; 0; 0; 255 |].(i mod 4) in
  let red = Bigarray.Array1.init Int8_unsigned C_layout (8 * 4 * 4) channel in
  Z.Frame.image ~bottom_up:true ~width:8 ~height:4 red;
  Z.Frame.mark ();
  Z.Section.name_category 3 "passes";
  Z.Section.exit (Z.Section.enter ~category:3 "typing");
  let gpu = Z.Gpu.create Vulkan ~now:1000L ~period:2. "card" in
  Z.Gpu.exit (Z.Gpu.enter ~__FILE__ ~__LINE__ gpu ~query:1 "draw") ~query:2;
  Z.Gpu.time gpu ~query:1 1100L;
  Z.Gpu.time gpu ~query:2 1200L;
  Z.Gpu.sync gpu ~now:2000L;
  let steady = Z.Gpu.create ~calibrated:true Webgpu ~now:0L ~period:1. "steady" in
  Z.Gpu.calibrate steady ~now:500L ~elapsed:400L;
  [
    (fun () -> Z.Frame.image ~width:8 ~height:5 red);
    (fun () -> Z.Frame.image ~width:(-8) ~height:(-4) red);
    (fun () -> Z.Section.name_category 65536 "too high");
    (fun () -> Z.Gpu.time gpu ~query:(-1) 0L);
  ]
  |> List.iter (fun f -> try f () with Invalid_argument _ -> Z.message "refused")

let parameters () =
  let open Z.Parameter in
  let size = int "size" 5l in
  let on = checkbox "on" true in
  let go = button "go" in
  while get go < 2 do
    Z.plot_int "waiting" 1;
    Thread.delay 0.002
  done;
  Z.message_f (fun k -> k "%ld %b" (get size) (get on))

let heap () =
  Z.Runtime.plot_heap ();
  let large = Bytes.create 50_000_000 in
  Gc.full_major ();
  ignore (Sys.opaque_identity large : bytes)

let collections () = Result.iter_error Z.message (Z.Runtime.show_collections ())

let options () =
  Z.stop ();
  let holder = Unix.socket PF_INET SOCK_STREAM 0 in
  Unix.bind holder (ADDR_INET (Unix.inet_addr_loopback, 9000));
  Unix.listen holder 1;
  assert (Z.start ~history:"much" () = Error Bad_setting);
  assert (Z.start ~listen:"127.0.0.1:9000" () = Error (Failed (Unix.error_message EADDRINUSE)));
  assert (Z.start ~listen:"127.0.0.1:9001" ~crash:true () = Ok () && Z.port () = Some 9001)

let () =
  Stage.play
    [
      ("locations", locations);
      ("frames_plots_and_logs", frames_plots_and_logs);
      ("fibers", fibers);
      ("async", async);
      ("mutex", mutex);
      ("shared_lock", shared_lock);
      ("memory", memory);
      ("images_sections_and_gpus", images_sections_and_gpus);
      ("parameters", parameters);
      ("heap", heap);
      ("collections", collections);
      ("options", options);
    ]
