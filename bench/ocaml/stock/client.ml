(* The least that bindings to the stock client must do, if they make a location for each span. *)

external begin_zone : string -> string -> string -> int -> int = "bench_begin_zone" [@@noalloc]
external exit : int -> unit = "bench_end_zone" [@@noalloc]

let[@inline] enter ~__FILE__:file ~__LINE__:line ~__FUNCTION__:function_ name =
  begin_zone name function_ file line

let own_case case ~order:_ ~mask:_ = invalid_arg case
