//! A scene's own pool of worker threads.
//!
//! Unlike rayon's global pool, its threads have all ended once the scene is freed, so an editor can
//! then unload the library.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::thread::Thread;

/// The number of flushes that free all of crossbeam's garbage. Each advances its epoch by one.
const EPOCH_FLUSHES: usize = 4;

pub(crate) struct WorkerPool {
    /// The rayon pool, or `None` if its threads could not be started.
    pool: Option<ThreadPool>,
    threads: Vec<Thread>,
}

impl WorkerPool {
    pub(crate) fn new() -> Self {
        let mut threads = Vec::new();
        let spawn_worker = |worker: rayon::ThreadBuilder| {
            threads.push(Thread::spawn(|| worker.run())?);
            Ok(())
        };
        let pool = ThreadPoolBuilder::new()
            .spawn_handler(spawn_worker)
            .build()
            .ok();
        Self { pool, threads }
    }

    /// Runs `work`, so that its parallel iterators use this pool's threads.
    pub(crate) fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

impl Drop for WorkerPool {
    fn drop(&mut self) {
        // Dropping the pool tells its threads to end.
        self.pool = None;
        for thread in self.threads.drain(..) {
            thread.join();
        }
        // Rayon's queues keep a record of each thread until another thread collects the garbage, and
        // a leak checker would report those records.
        if let Ok(thread) = Thread::spawn(collect_epoch_garbage) {
            thread.join();
        }
    }
}

fn collect_epoch_garbage() {
    for _ in 0..EPOCH_FLUSHES {
        crossbeam_epoch::pin().flush();
    }
}
