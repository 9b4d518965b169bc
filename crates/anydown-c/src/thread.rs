//! Threads that can be started without pinning the library in memory.
//!
//! `std::thread::spawn` gives the calling thread a thread-local destructor, and glibc does not
//! unload a library while any thread has one of its destructors to run. So with glibc, threads are
//! started through `pthread_create`.

pub(crate) use platform::Thread;

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod platform {
    use std::ffi::c_void;
    use std::io;
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::ptr::{null, null_mut};

    type Work = Box<dyn FnOnce() + Send>;

    pub(crate) struct Thread(libc::pthread_t);

    extern "C" fn run(work: *mut c_void) -> *mut c_void {
        // SAFETY: `spawn` made the pointer from this type of box, and gave up ownership. The name
        // is a C string within the limit of 15 bytes.
        let work = unsafe {
            libc::pthread_setname_np(libc::pthread_self(), c"anydown".as_ptr());
            Box::from_raw(work.cast::<Work>())
        };
        _ = catch_unwind(AssertUnwindSafe(work));
        null_mut()
    }

    impl Thread {
        pub(crate) fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<Self> {
            let work = Box::into_raw(Box::<Work>::new(Box::new(work)));
            let mut id = 0;
            // SAFETY: `run` takes the box over, or if no thread starts, it is still ours to free.
            unsafe {
                match libc::pthread_create(&mut id, null(), run, work.cast()) {
                    0 => Ok(Self(id)),
                    error => {
                        drop(Box::from_raw(work));
                        Err(io::Error::from_raw_os_error(error))
                    }
                }
            }
        }

        pub(crate) fn join(self) {
            // SAFETY: the thread is joinable, and this consumes its only handle.
            unsafe { libc::pthread_join(self.0, null_mut()) };
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod platform {
    pub(crate) struct Thread(std::thread::JoinHandle<()>);

    impl Thread {
        pub(crate) fn spawn(work: impl FnOnce() + Send + 'static) -> std::io::Result<Self> {
            std::thread::Builder::new()
                .name("anydown".into())
                .spawn(work)
                .map(Self)
        }

        pub(crate) fn join(self) {
            _ = self.0.join();
        }
    }
}
