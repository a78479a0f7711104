let start () = Error "collections can be shown only on OCaml 5"
let catch_up () = ()
