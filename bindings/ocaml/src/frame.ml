let mark ?name () = Stubs.frame_mark name
let start = Stubs.frame_start
let finish = Stubs.frame_end

let with_ name f =
  start name;
  Fun.protect f ~finally:(fun () -> finish name)

let image ?(frames_ago = 0) ?(bottom_up = false) ~width ~height pixels =
  let width = Range.unsigned ~bits:16 "an image's width" width
  and height = Range.unsigned ~bits:16 "an image's height" height
  and frames_ago = Range.unsigned ~bits:8 "frames_ago" frames_ago in
  if Bigarray.Array1.dim pixels < 4 * width * height then
    invalid_arg "Zonecast: an image has too few bytes";
  Stubs.frame_image pixels width height frames_ago bottom_up
