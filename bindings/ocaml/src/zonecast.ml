include Span
include Message
include Plot
include Life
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
