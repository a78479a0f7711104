(** Profile an OCaml program with Tracy's viewer.

    {[
      let parse text =
        Zonecast.with_ ~__FILE__ ~__LINE__ "parse" @@ fun span ->
        Zonecast.add_text_f span (fun k -> k "%d bytes" (String.length text));
        really_parse text
    ]}

    Any thread or domain may call any function at any time, and the first event starts the profiler.
    Text is UTF-8 and is copied. Past 65,535 bytes it is cut between two characters, and a name ends
    at its first NUL. Colours are 0xRRGGBB, and 0 means none. *)

(** {1 Spans} *)

include module type of struct
  include Span
end

(** {1 Messages} *)

include module type of Message

(** {1 Plots} *)

include module type of Plot

(** {1 Starting and stopping} *)

include module type of struct
  include Life
end

(** {1 Other kinds of event} *)

module Args = Args
module Async = Async
module Category = Category
module Counter = Counter
module Cpu_profile = Cpu_profile
module Fiber = Fiber
module Frame = Frame
module Gpu = Gpu
module Lock = Lock
module Memory = Memory
module Mutex = Watched_mutex
module Parameter = Parameter
module Probe = Probe
module Runtime = Runtime
module Section = Section
