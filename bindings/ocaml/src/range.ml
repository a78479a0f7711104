let unsigned ~bits what n =
  if n lsr bits = 0 then n
  else invalid_arg (Printf.sprintf "Zonecast: %s is %d, not 0 to %d" what n ((1 lsl bits) - 1))
