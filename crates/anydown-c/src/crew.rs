//! A scene's own threads. They have all ended once it is freed, so an editor can then unload the library.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::thread::Thread;

pub(crate) struct Crew {
    /// None if no thread could be started.
    pool: Option<ThreadPool>,
    threads: Vec<Thread>,
}

impl Crew {
    pub(crate) fn new() -> Self {
        let mut threads = Vec::new();
        let start = |worker: rayon::ThreadBuilder| {
            Thread::spawn(|| worker.run()).map(|thread| threads.push(thread))
        };
        Self {
            pool: ThreadPoolBuilder::new().spawn_handler(start).build().ok(),
            threads,
        }
    }

    /// What `work` gives to rayon goes to these threads.
    pub(crate) fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.pool = None;
        self.threads.drain(..).for_each(Thread::join);
        // Rayon's queues leave a record of each thread until some other thread tidies up, which a leak checker would report.
        let tidy = || (0..4).for_each(|_| crossbeam_epoch::pin().flush());
        _ = Thread::spawn(tidy).map(Thread::join);
    }
}
