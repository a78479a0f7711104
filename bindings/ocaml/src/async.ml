type state = { runs : int; exited : bool; texts : string list (* The newest is first. *) }
type t = { fiber : Fiber.t; span : Span.span; state : state Atomic.t }

let enter ?(track = "async") ~__FILE__ ~__LINE__ ?__FUNCTION__ name =
  let fiber = Fiber.create track in
  let span = Fiber.run fiber (fun () -> Span.enter ~__FILE__ ~__LINE__ ?__FUNCTION__ name) in
  { fiber; span; state = Atomic.make { runs = 0; exited = false; texts = [] } }

let is_over state = state.exited && state.runs = 0

(* Returns whether the span was still open. Exactly one call finds that it has ended it. *)
let step t change =
  let changed =
    Shared.update t.state @@ fun state ->
    if is_over state then (state, None)
    else
      let state = change state in
      (state, Some state)
  in
  (match changed with
  | Some state when is_over state ->
    Fiber.run t.fiber (fun () ->
        List.iter (Span.add_text t.span) (List.rev state.texts);
        Span.exit t.span);
    Fiber.finish t.fiber
  | _ -> ());
  Option.is_some changed

let change t f = ignore (step t f : bool)

let run t f =
  if step t (fun state -> { state with runs = state.runs + 1 }) then
    Fun.protect
      (fun () -> Fiber.run t.fiber f)
      ~finally:(fun () -> change t (fun state -> { state with runs = state.runs - 1 }))
  else f ()

let add_text t text =
  if t.span <> 0 then change t (fun state -> { state with texts = text :: state.texts })

let exit t = change t (fun state -> { state with exited = true })
