type 'a t = { cell : Stubs.parameter; of_int : int -> 'a }

let int name first =
  { cell = Stubs.parameter name Integer (Int32.to_int first); of_int = Int32.of_int }

let checkbox name first =
  { cell = Stubs.parameter name Checkbox (Bool.to_int first); of_int = ( <> ) 0 }

let button name = { cell = Stubs.parameter name Button 0; of_int = Fun.id }
let get { cell; of_int } = of_int (Stubs.parameter_get cell)
