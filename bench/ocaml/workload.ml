(* Plays one job for each line of input, as ../driver/main.c does on one thread.

     run client|floor CASE empty|varied COUNT

   It answers with the thread's CPU time, the time that passed, and the process's CPU clock at the
   start. `words CASE SHAPE COUNT` answers with the words that the job takes from the OCaml heap.
   The floor is a loop in C, so the cost of calling C counts as overhead. *)

type clock = Thread | Process | Wall

external now : clock -> int = "bench_now" [@@noalloc]
external floor : int -> unit = "bench_floor" [@@noalloc]

let order = Array.init 4096 (fun _ -> Random.int (Array.length Places.names))
let computed = Array.map (fun name -> name ^ "!") Places.names

(* A mask of 0 stays at one place. *)
let spans names ~mask count =
  for i = 1 to count do
    let place = order.(i land mask) in
    Client.exit (Client.enter ~__FILE__ ~__LINE__:(100 + place) ~__FUNCTION__ names.(place))
  done

let job case shape =
  let mask = if shape = "varied" then Array.length order - 1 else 0 in
  match case with
  | "literal" -> spans Places.names ~mask
  | "computed" -> spans computed ~mask
  | other -> Client.own_case other ~order ~mask

let time play count =
  let process = now Process and wall = now Wall and thread = now Thread in
  play count;
  let thread = now Thread - thread in
  Printf.printf "%d %d %d\n%!" thread (now Wall - wall) process

let count_words play count =
  let before = Gc.minor_words () in
  play count;
  Printf.printf "%.0f\n%!" (Gc.minor_words () -. before)

let () =
  try
    while true do
      match String.split_on_char ' ' (read_line ()) with
      | [ "run"; "floor"; _; _; count ] -> time floor (int_of_string count)
      | [ "run"; "client"; case; shape; count ] -> time (job case shape) (int_of_string count)
      | [ "words"; case; shape; count ] -> count_words (job case shape) (int_of_string count)
      | _ -> failwith "not a job"
    done
  with End_of_file -> ()
