let show_collections = Gc_events.start
let heap = "OCaml heap"
let plotting = Atomic.make false
let add_point () = Plot.plot_int heap ((Gc.quick_stat ()).heap_words * (Sys.word_size / 8))

let plot_heap () =
  Plot.configure_plot ~format:`Bytes ~step:true heap;
  (* OCaml 5 has no figure until a collection has sampled one. *)
  Gc.minor ();
  add_point ();
  if not (Atomic.exchange plotting true) then ignore (Gc.create_alarm add_point : Gc.alarm)
