type t = { mutex : Mutex.t; lock : Lock.t }

let create ~__FILE__ ~__LINE__ name =
  { mutex = Mutex.create (); lock = Lock.create ~__FILE__ ~__LINE__ name }

let lock t =
  Lock.wait t.lock;
  Mutex.lock t.mutex;
  Lock.obtain t.lock

let try_lock t =
  let obtained = Mutex.try_lock t.mutex in
  if obtained then Lock.obtain t.lock;
  obtained

let unlock t =
  Lock.release t.lock;
  Mutex.unlock t.mutex

let protect t f =
  lock t;
  Fun.protect f ~finally:(fun () -> unlock t)

let wait condition t =
  Lock.release t.lock;
  Condition.wait condition t.mutex;
  Lock.obtain t.lock

let as_lock t = t.lock
