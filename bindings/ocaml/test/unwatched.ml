(* Allocation, exceptions, formatting and the life cycle. Nothing here listens on a port. *)

module T = Tracy_client

type 'a printer = (('a, Format.formatter, unit, unit) format4 -> 'a) -> unit

module type Stock = sig
  type span = int

  val enter :
    ?cs_depth:int -> __FILE__:string -> __LINE__:int -> ?__FUNCTION__:string -> string -> span

  val with_ :
    ?cs_depth:int ->
    __FILE__:string ->
    __LINE__:int ->
    ?__FUNCTION__:string ->
    string ->
    (span -> 'a) ->
    'a

  val exit : span -> unit
  val add_text : span -> string -> unit
  val add_text_f : span -> 'a printer -> unit
  val add_value : span -> int64 -> unit
  val set_color : span -> int -> unit
  val name_thread : string -> unit
  val message : string -> unit
  val message_f : 'a printer -> unit
  val plot : string -> float -> unit
  val set_app_info : string -> unit
end

(* Each signature includes the other. *)
module _ : Stock = T
module _ (Other : Stock) : module type of T = Other

let failures = ref 0

let check what holds =
  if not holds then (
    incr failures;
    prerr_endline ("failed: " ^ what))

let events_of f =
  let events () =
    Zonecast.flush ();
    (Zonecast.stats ()).events
  in
  let before = events () in
  f ();
  events () - before

let words_of f =
  let before = Gc.minor_words () in
  f ();
  Gc.minor_words () -. before

let spans_allocate_nothing () =
  let computed = String.make 5 'x' and place = Zonecast.location ~__FILE__ ~__LINE__ "declared" in
  let spans () =
    for _ = 1 to 1000 do
      T.exit (T.enter ~__FILE__ ~__LINE__ ~__FUNCTION__ "literal");
      T.exit (T.enter ~__FILE__ ~__LINE__ computed);
      Zonecast.exit (Zonecast.enter_at place)
    done
  in
  check "the spans are recorded" (events_of spans = 6000);
  check "spans allocate nothing" (words_of spans = words_of ignore)

let a_span_counts_nothing () =
  let one () = T.with_ ~__FILE__ ~__LINE__ "again" Fun.id in
  let first = one () in
  check "a span is the same number each time"
    (first > 0 && List.for_all (( = ) first) (List.init 1000 (fun _ -> one ())))

let[@inline never] thrower _ = if Sys.opaque_identity true then raise Exit

let with_keeps_the_backtrace () =
  Printexc.record_backtrace true;
  let check_origin what f =
    let origin = ref None in
    let run () =
      try f ()
      with Exit ->
        let slots = Printexc.backtrace_slots (Printexc.get_raw_backtrace ()) in
        origin := Option.bind slots (fun slots -> Printexc.Slot.name slots.(0))
    in
    check (what ^ " ends its span") (events_of run = 2);
    check (what ^ " keeps the backtrace") (!origin = Some "Dune__exe__Unwatched.thrower")
  in
  check_origin "with_" (fun () -> T.with_ ~__FILE__ ~__LINE__ "raises" thrower);
  check_origin "with_at" (fun () ->
      Zonecast.with_at (Zonecast.location ~__FILE__ ~__LINE__ "raises") thrower)

let times_formatted () =
  let count = ref 0 in
  let print k =
    incr count;
    k ("text" : _ format4)
  in
  T.message_f print;
  T.with_ ~__FILE__ ~__LINE__ "formats" (fun span -> T.add_text_f span print);
  !count

let formats_only_while_recording () =
  check "formats while recording" (times_formatted () = 2 && Zonecast.is_recording ());
  Zonecast.pause ();
  check "does not format in a pause" (times_formatted () = 0 && not (Zonecast.is_recording ()));
  Zonecast.resume ();
  check "formats after a pause" (times_formatted () = 2);
  Zonecast.stop ();
  check "does not format once stopped" (times_formatted () = 0);
  check "starts again" (Zonecast.start ~listen:"off" ~history:"0" () = Ok ());
  check "does not format without a history or a viewer" (times_formatted () = 0)

let writes_files () =
  let reserve () = Filename.temp_file "zonecast" ".zcast" in
  let file = reserve () and path = reserve () and save_file = reserve () in
  check "has no history to save" (Zonecast.save ~path () = Error "There is no history");
  Zonecast.stop ();
  check "starts a recording" (Zonecast.start ~listen:"off" ~file ~save_file ~save_max:1 () = Ok ());
  check "saves" (Zonecast.save ~seconds:5. ~path () = Ok 0);
  check "refuses a negative limit" (Result.is_error (Zonecast.save_on_slow_frame (-1.)));
  check "takes a limit" (Zonecast.save_on_slow_zone ~name:"slow" 1e-9 = Ok ());
  T.with_ ~__FILE__ ~__LINE__ "slow" (fun _ -> Gc.full_major ());
  Zonecast.stop ();
  [ file; path; save_file ]
  |> List.iter (fun name ->
         let channel = open_in_bin name in
         check "writes a recording" (really_input_string channel 6 = "\x89ZCAST");
         close_in channel;
         Sys.remove name)

let () =
  check "starts" (Zonecast.start ~listen:"off" ~history:"1M" ~spill:"1M" () = Ok ());
  check "starts only once" (Zonecast.start () = Error Already_running);
  check "does not listen" (Zonecast.port () = None && not (Zonecast.is_connected ()));
  spans_allocate_nothing ();
  a_span_counts_nothing ();
  with_keeps_the_backtrace ();
  check "a negative size is refused"
    (match Zonecast.Memory.alloc 1n ~size:(-1) with
    | () -> false
    | exception Invalid_argument _ -> true);
  let { Zonecast.drops; repairs; history_bytes; _ } = Zonecast.stats () in
  check "nothing was lost or mended" (drops = 0 && repairs = 0 && history_bytes > 0);
  formats_only_while_recording ();
  writes_files ();
  exit (min !failures 1)
