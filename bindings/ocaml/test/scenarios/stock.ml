(* Scenarios that use only Tracy_client. *)

module T = Tracy_client

let everything () =
  T.set_app_info "version 1";
  T.with_ ~__FILE__ ~__LINE__ ~__FUNCTION__ "outer" @@ fun outer ->
  T.add_text outer "text";
  T.add_text_f outer (fun k -> k "%s %d" "formatted" 7);
  T.add_value outer (-1L);
  T.set_color outer 0x123456;
  T.exit (T.enter ~__FILE__ ~__LINE__ "inner");
  T.message "plain";
  T.message_f (fun k -> k "%a" Format.pp_print_float 1.5);
  T.plot "plot" 2.5

(* The same texts in every combination, twice: a wrong guess at a site would merge two. *)
let places () =
  for _ = 1 to 2 do
    [ "a"; "b"; String.make 1 'c'; String.make 1 'd' ] |> List.iter @@ fun name ->
    [ "f"; "g" ] |> List.iter @@ fun function_ ->
    [ "x.ml"; "y.ml" ] |> List.iter @@ fun file ->
    for line = 1 to 2000 do
      T.exit (T.enter ~__FILE__:file ~__LINE__:line ~__FUNCTION__:function_ name)
    done
  done

(* After a collection, each name is made where the one before it was. *)
let computed_names () =
  for round = 1 to 3 do
    for i = 0 to 9 do
      T.plot (Printf.sprintf "plot %d" i) (float round);
      T.exit (T.enter ~__FILE__ ~__LINE__ (Printf.sprintf "span %d" i));
      Gc.minor ()
    done;
    Gc.compact ()
  done

let long_text () =
  for shift = 0 to 3 do
    let text = String.make shift 'x' ^ String.concat "" (List.init 20_000 (fun _ -> "🦀")) in
    T.message text;
    T.with_ ~__FILE__ ~__LINE__ "long" (fun span -> T.add_text span text)
  done

let threads () =
  let work name =
    T.name_thread name;
    T.with_ ~__FILE__ ~__LINE__ name @@ fun _ ->
    for _ = 1 to 100 do
      T.with_ ~__FILE__ ~__LINE__ "step" (fun _ -> Thread.yield ())
    done
  in
  List.iter Thread.join (List.map (Thread.create work) [ "one"; "two"; "three" ])

let overflow_in f =
  try ignore (f () : int)
  with Stack_overflow -> T.message "caught"

let rec plain n = 1 + plain (n + 1)
let rec in_spans () = T.with_ ~__FILE__ ~__LINE__ "deep" (fun _ -> 1 + in_spans ())

let rec plotting n =
  T.plot "depth" (float n);
  1 + plotting (n + 1)

let stack_overflow () =
  overflow_in (fun () -> plain 0);
  overflow_in in_spans;
  overflow_in (fun () -> plotting 0);
  T.exit (T.enter ~__FILE__ ~__LINE__ "after")

let fork () =
  T.with_ ~__FILE__ ~__LINE__ "parent" @@ fun span ->
  match Unix.fork () with
  | 0 ->
    T.with_ ~__FILE__ ~__LINE__ "child" (fun _ -> T.message "child");
    T.exit span;
    exit 7
  | child -> if snd (Unix.waitpid [] child) = WEXITED 7 then T.message "the child exited"

let forged_spans () =
  [ -1; 1; 60_000; 1 lsl 20; (1 lsl 32) - 1; 1 lsl 32; max_int; min_int ]
  |> List.iter (fun span ->
         T.add_text span "text";
         T.add_value span 1L;
         T.set_color span (-1);
         T.exit span);
  T.exit (T.enter ~__FILE__ ~__LINE__ "after")

let[@inline never] leaf cs_depth =
  T.exit (T.enter ~cs_depth ~__FILE__ ~__LINE__ (string_of_int cs_depth));
  1

let[@inline never] branch depth = T.with_ ~__FILE__ ~__LINE__ "branch" (fun _ -> 1 + leaf depth)
let[@inline never] rec trunk n depth = 1 + if n = 0 then branch depth else trunk (n - 1) depth
let call_stacks () = List.iter (fun depth -> ignore (trunk 300 depth : int)) [ -1; 0; 1; 4; 1000 ]

let () =
  Stage.play
    [
      ("everything", everything);
      ("places", places);
      ("computed_names", computed_names);
      ("long_text", long_text);
      ("threads", threads);
      ("stack_overflow", stack_overflow);
      ("fork", fork);
      ("forged_spans", forged_spans);
      ("call_stacks", call_stacks);
    ]
