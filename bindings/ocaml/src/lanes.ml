module By_name = Map.Make (String)
module Numbers = Set.Make (Int)

type lanes = { highest : int; taken : int; free : Numbers.t }

let all = Atomic.make By_name.empty

let take name =
  Shared.update all @@ fun all ->
  let { highest; taken; free } =
    Option.value (By_name.find_opt name all)
      ~default:{ highest = 0; taken = 0; free = Numbers.empty }
  in
  let number = Option.value (Numbers.min_elt_opt free) ~default:(highest + 1) in
  let free = Numbers.remove number free in
  (By_name.add name { highest = max highest number; taken = taken + 1; free } all, number)

let give_back name number =
  Shared.change all
  @@ By_name.update name (function
       | None | Some { taken = 1; _ } -> None
       | Some lanes ->
         Some { lanes with taken = lanes.taken - 1; free = Numbers.add number lanes.free })
