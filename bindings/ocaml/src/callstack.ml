module By_entry = Map.Make (Int)

let depth_max = 256
let own_modules = [ "Zonecast."; "Zonecast__"; "Zonecast_lwt."; "Tracy_client." ]

let frame_of_slot slot : Stubs.source option =
  let function_ = Option.value (Printexc.Slot.name slot) ~default:"<fun>" in
  if List.exists (fun prefix -> String.starts_with ~prefix function_) own_modules then None
  else
    Printexc.Slot.location slot
    |> Option.map (fun (at : Printexc.location) ->
           { Stubs.name = ""; function_; file = at.filename; line = at.line_number })

(* An entry is a return address, so the size of the program bounds this. *)
let decoded = Atomic.make By_entry.empty

(* Inlining makes several frames of one entry, and a lack of debugging information none. *)
let frames_of_entry (entry : Printexc.raw_backtrace_entry) =
  match By_entry.find_opt (entry :> int) (Atomic.get decoded) with
  | Some frames -> frames
  | None ->
    let slots = Option.value (Printexc.backtrace_slots_of_raw_entry entry) ~default:[||] in
    let frames = List.filter_map frame_of_slot (Array.to_list slots) in
    Shared.change decoded (By_entry.add (entry :> int) frames);
    frames

(* Our own frames take some of the entries, so it may have to ask again for more. *)
let rec innermost ~depth ~entries =
  let found = Printexc.(raw_backtrace_entries (get_callstack entries)) in
  let frames = List.concat_map frames_of_entry (Array.to_list found) in
  if List.length frames < depth && Array.length found = entries && entries < 8 * depth_max then
    innermost ~depth ~entries:(2 * entries)
  else List.filteri (fun i _ -> i < depth) frames

let capture = function
  | Some depth when depth > 0 && Stubs.is_recording () ->
    let depth = min depth depth_max in
    Stubs.callstack (innermost ~depth ~entries:(depth + 8))
  | _ -> 0
