type t = { raw : Stubs.probe; category : Category.t }

let no_category = Category.create ""

let create ?(category = no_category) ?(color = 0) ~__FILE__:file ~__LINE__:line
    ?__FUNCTION__:(function_ = "<fun>") name =
  { raw = Stubs.probe (Category.name category) { name; function_; file; line } color; category }

let[@inline] is_enabled probe = Category.is_enabled probe.category
let[@inline] is_on probe = is_enabled probe && Stubs.is_recording ()
let[@inline] listed = function Some args -> args | None -> []

let[@inline] enter ?args probe =
  if is_enabled probe then Stubs.probe_enter probe.raw (listed args) else 0

let with_ ?args probe f = Span.within (enter ?args probe) f

let[@inline] instant ?scope ?args probe =
  if is_enabled probe then
    (* enum zc_scope *)
    let scope = match scope with Some `Global -> 2 | Some `Process -> 1 | _ -> 0 in
    Stubs.instant probe.raw scope (listed args)

let now = Stubs.now

let[@inline] complete ?args probe ~start ~stop =
  if is_enabled probe then Stubs.complete probe.raw start stop (listed args)

module Async = struct
  type span = Stubs.async option

  let[@inline] enter ?id ?args probe =
    if is_enabled probe then
      Some (Stubs.async_begin probe.raw (Option.value id ~default:0) (listed args))
    else None

  let[@inline] instant ?args span probe =
    match span with Some span -> Stubs.async_instant span probe.raw (listed args) | None -> ()

  let[@inline] exit ?args = function Some span -> Stubs.async_end span (listed args) | None -> ()
end

module Flow = struct
  let new_id = Stubs.new_id

  let[@inline] emit phase args probe id =
    if is_enabled probe then Stubs.flow probe.raw phase id (listed args)

  let[@inline] start ?args probe ~id = emit Begins args probe id
  let[@inline] step ?args probe ~id = emit Steps args probe id
  let[@inline] finish ?args probe ~id = emit Ends args probe id
end
