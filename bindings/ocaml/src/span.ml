type span = int
type location = Stubs.site

external reraise : exn -> 'a = "%reraise"

let[@inline] function_or_default = function Some name -> name | None -> "<fun>"

let[@inline never] enter_with_stack cs_depth name function_ file line =
  Stubs.enter_with { name; function_; file; line } (Callstack.capture cs_depth)

let[@inline] enter ?cs_depth ~__FILE__:file ~__LINE__:line ?__FUNCTION__:function_ name =
  match cs_depth with
  | Some depth when depth > 0 ->
    enter_with_stack cs_depth name (function_or_default function_) file line
  | _ -> Stubs.enter name (function_or_default function_) file line

let[@inline] exit span = if span <> 0 then Stubs.exit span

(* No OCaml code runs in the handler, so the backtrace is intact without being copied. *)
let within span f =
  match f span with
  | result ->
    exit span;
    result
  | exception e ->
    exit span;
    reraise e

let with_ ?cs_depth ~__FILE__ ~__LINE__ ?__FUNCTION__ name f =
  within (enter ?cs_depth ~__FILE__ ~__LINE__ ?__FUNCTION__ name) f

let location ?(color = 0) ~__FILE__:file ~__LINE__:line ?__FUNCTION__:function_ name =
  Stubs.site { name; function_ = function_or_default function_; file; line } color

let[@inline] enter_at location = Stubs.enter_at location
let with_at location f = within (enter_at location) f
let[@inline] next span location = Stubs.next span location
let[@inline] add_args span args = if span <> 0 && args != [] then Stubs.span_args span args
let[@inline] add_text span text = Stubs.span_text span text

let add_text_f span print =
  if span <> 0 && Stubs.is_recording () then
    print (fun format -> Format.kasprintf (add_text span) format)

let[@inline] add_value span number = Stubs.span_value span number
let[@inline] set_color span color = Stubs.span_color span color
let[@inline] set_name span name = Stubs.span_name span name
