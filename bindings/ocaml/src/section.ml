type t = int

let checked = Range.unsigned ~bits:16 "a category"
let enter ?(category = 0) name = Stubs.section_begin (checked category) name
let exit = Stubs.section_end
let name_category category name = Stubs.section_category (checked category) name
