type t = Stubs.lock

let create ?(shareable = false) ~__FILE__:file ~__LINE__:line name =
  Stubs.lock { name; function_ = ""; file; line } shareable

let wait ?(shared = false) lock = Stubs.lock_wait lock shared
let obtain ?(shared = false) lock = Stubs.lock_obtain lock shared
let release ?(shared = false) lock = Stubs.lock_release lock shared
let set_name = Stubs.lock_name

let mark ~__FILE__:file ~__LINE__:line ?__FUNCTION__:(function_ = "<fun>") lock =
  Stubs.lock_mark lock function_ file line
