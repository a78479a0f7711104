let play scenarios =
  while not (Zonecast.is_connected ()) do
    Thread.delay 0.002
  done;
  Zonecast.name_thread "main";
  List.assoc Sys.argv.(1) scenarios ()

let span name f = Zonecast.with_ ~__FILE__ ~__LINE__ name (fun _ -> f ())
