let rec update state f =
  let before = Atomic.get state in
  let after, result = f before in
  if Atomic.compare_and_set state before after then result else update state f

let change state f = update state (fun before -> (f before, ()))
