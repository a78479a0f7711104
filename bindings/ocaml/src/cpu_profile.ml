type handle
type frame = { function_ : string; file : string; line : int }

(* cpu_profile_stubs.c makes these two, field by field. *)
type summary = {
  start_time : int;
  end_time : int;
  total_ticks : int;
  lost_ticks : int;
  period : int;
  samples_count : int;
  nodes_count : int;
  ticks_per_ms : float;
  ms_per_tick : float;
}

type links = { up : int; first_child : int; next_sibling : int; self : int; total : int }

external set_sampling : bool -> bool = "zcml_set_sampling"
external start_stub : string -> int -> handle option = "zcml_cpu_profile_start"
external add_path_stub : handle -> frame array -> unit = "zcml_cpu_profile_add_path"
external stop_stub : handle -> summary = "zcml_cpu_profile_stop"
external frame_of : handle -> int -> frame = "zcml_cpu_profile_frame"
external links_of : handle -> int -> links = "zcml_cpu_profile_links"
external sample_of : handle -> int -> int * int = "zcml_cpu_profile_sample"
external outline : handle -> string = "zcml_cpu_profile_outline"
external save_stub : handle -> string -> string option = "zcml_cpu_profile_save"

type running = { name : string; profile : handle; is_running : bool Atomic.t }
type t = { title : string; handle : handle; summary : summary }

let begin_sampling () = set_sampling true
let end_sampling () = ignore (set_sampling false)

(* The newest first. It keeps a profile that only [find] can reach from being collected. *)
let all_running = Atomic.make []

let start ?(title = "") ?(samples = false) ?(sampled = `All_threads) () =
  let source = match sampled with `All_threads -> 0 | `This_thread -> 2 | `Nothing -> 4 in
  match start_stub title (source lor Bool.to_int samples) with
  | None -> invalid_arg (Printf.sprintf "Zonecast: the CPU profile %S is running already" title)
  | Some profile ->
    let running = { name = title; profile; is_running = Atomic.make true } in
    Shared.change all_running (List.cons running);
    running

let find title =
  List.find_opt (fun each -> title = "" || each.name = title) (Atomic.get all_running)

let add_path running path = add_path_stub running.profile (Array.of_list path)

let stop running =
  if not (Atomic.exchange running.is_running false) then
    invalid_arg "Zonecast: a CPU profile is stopped twice";
  Shared.change all_running (List.filter (( != ) running));
  { title = running.name; handle = running.profile; summary = stop_stub running.profile }

let measure ?title ?samples work =
  let running = start ?title ?samples () in
  match work () with
  | result -> (result, stop running)
  | exception error ->
    let backtrace = Printexc.get_raw_backtrace () in
    ignore (stop running);
    Printexc.raise_with_backtrace error backtrace

let title t = t.title
let start_time t = t.summary.start_time
let end_time t = t.summary.end_time
let total_ticks t = t.summary.total_ticks
let lost_ticks t = t.summary.lost_ticks
let period t = t.summary.period
let ticks_per_ms t = t.summary.ticks_per_ms
let ms_per_tick t = t.summary.ms_per_tick
let samples_count t = t.summary.samples_count

module Node = struct
  type t = { tree : handle; id : int }

  let id node = node.id
  let links node = links_of node.tree node.id
  let frame node = frame_of node.tree node.id
  let self_ticks node = (links node).self
  let total_ticks node = (links node).total
  let parent node = if node.id = 0 then None else Some { node with id = (links node).up }

  let children node =
    let next id =
      if id = 0 then None else Some ({ node with id }, (links_of node.tree id).next_sibling)
    in
    List.of_seq (Seq.unfold next (links node).first_child)
end

let node t id = { Node.tree = t.handle; id }
let top_down t = node t 0

let nodes t =
  Seq.unfold (fun id -> if id < t.summary.nodes_count then Some (node t id, id + 1) else None) 0

let checked_sample t index =
  if index < 0 || index >= samples_count t then invalid_arg "Zonecast: there is no such sample";
  sample_of t.handle index

let sample t index = node t (snd (checked_sample t index))
let sample_time t index = fst (checked_sample t index)
let print channel t = output_string channel (outline t.handle)

let save path t =
  Option.iter (fun reason -> raise (Sys_error (path ^ ": " ^ reason))) (save_stub t.handle path)
