let alloc ?pool ?cs_depth address ~size =
  if size < 0 then invalid_arg "Zonecast.Memory.alloc: negative size";
  Stubs.alloc pool address size (Callstack.capture cs_depth)

let free ?pool ?cs_depth address = Stubs.free pool address (Callstack.capture cs_depth)
let discard ?pool () = Stubs.discard pool

let bigarray ?pool ?cs_depth array =
  let address = Stubs.bigarray_address array in
  alloc ?pool ?cs_depth address ~size:(Bigarray.Genarray.size_in_bytes array);
  (* Not [finalise_last]: by then another array may have the address. *)
  Gc.finalise (fun _ -> free ?pool address) array
