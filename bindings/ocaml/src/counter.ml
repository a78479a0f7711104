type t = { raw : Stubs.counter; switch : Category.t }
type parent = Process | Thread of int | Global | Track of t
type unit_ = Nanoseconds | Count | Bytes
type builtin = Thread_time | Thread_instructions

(* By their numbers in <zonecast/tracks.h>. *)
let units = [ (0, None); (1, Some Nanoseconds); (2, Some Count); (3, Some Bytes) ]
let builtins = [ (0, None); (1, Some Thread_time); (2, Some Thread_instructions) ]
let number_of table choice = fst (List.find (fun (_, each) -> each = choice) table)
let of_raw raw = { raw; switch = Category.create (Stubs.counter_spec raw).category }

let make ~is_group ?(id = 0) ?(parent = Process) ?unit ?(unit_name = "") ?(multiplier = 1) ?category
    ?builtin ?(incremental = false) ?(static_name = false) counter_name =
  let parent, thread, track =
    match parent with
    | Process -> (0, 0, None)
    | Thread id -> (1, id, None)
    | Global -> (2, 0, None)
    | Track track -> (3, 0, Some track.raw)
  in
  of_raw
    (Stubs.counter
       {
         counter_name;
         id;
         parent;
         thread;
         track;
         unit = number_of units unit;
         unit_name;
         multiplier;
         category = Option.fold category ~none:"" ~some:Category.name;
         builtin = number_of builtins builtin;
         incremental;
         static_name;
       }
       is_group)

let create = make ~is_group:false
let group ?id ?parent ?static_name name = make ~is_group:true ?id ?parent ?static_name name
let[@inline] is_on counter = Category.is_enabled counter.switch
let[@inline] set counter total = if is_on counter then Stubs.counter_int counter.raw false total
let[@inline] add counter amount = if is_on counter then Stubs.counter_int counter.raw true amount

let[@inline] set_float counter total =
  if is_on counter then Stubs.counter_float counter.raw false total

let[@inline] add_float counter amount =
  if is_on counter then Stubs.counter_float counter.raw true amount

let spec counter = Stubs.counter_spec counter.raw
let name counter = (spec counter).counter_name
let id counter = (spec counter).id

let parent counter =
  match spec counter with
  | { track = Some raw; _ } -> Track (of_raw raw)
  | { parent = 1; thread; _ } -> Thread thread
  | { parent = 2; _ } -> Global
  | _ -> Process

let unit counter = List.assoc (spec counter).unit units
let unit_name counter = (spec counter).unit_name
let multiplier counter = (spec counter).multiplier
let category counter = Category.name counter.switch
let builtin counter = List.assoc (spec counter).builtin builtins
let is_incremental counter = (spec counter).incremental
let has_static_name counter = (spec counter).static_name
let uuid ~process_uuid counter = Stubs.counter_uuid counter.raw process_uuid
let serialize ~process_uuid counter = Stubs.counter_serialize counter.raw process_uuid
