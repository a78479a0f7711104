include Span
include Message
include Plot
include Life
module Async = Async
module Fiber = Fiber
module Frame = Frame
module Gpu = Gpu
module Lock = Lock
module Memory = Memory
module Mutex = Watched_mutex
module Parameter = Parameter
module Runtime = Runtime
module Section = Section
