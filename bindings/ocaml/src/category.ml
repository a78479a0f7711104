type t = { name : string; off : Stubs.switch }

let create name = { name; off = Stubs.category_switch name }
let name category = category.name
let[@inline] is_enabled category = Bigarray.Array1.unsafe_get category.off 0 = 0
let enable = Stubs.category_enable
