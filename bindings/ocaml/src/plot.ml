let[@inline] plot name point = Stubs.plot name point
let[@inline] plot_int name point = Stubs.plot_int name point

let configure_plot ?(format = `Number) ?(step = false) ?(fill = true) ?(color = 0) name =
  (* enum zc_plot_format *)
  let format = match format with `Number -> 0 | `Bytes -> 1 | `Percent -> 2 | `Watts -> 3 in
  Stubs.plot_config name format step fill color
