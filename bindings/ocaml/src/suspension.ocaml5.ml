open Effect.Deep

let watch ~suspended ~resumed f =
  let forward request continuation =
    suspended ();
    match Effect.perform request with
    | answer ->
      resumed ();
      continue continuation answer
    | exception e ->
      let backtrace = Printexc.get_raw_backtrace () in
      resumed ();
      discontinue_with_backtrace continuation e backtrace
  in
  try_with f () { effc = (fun request -> Some (forward request)) }
