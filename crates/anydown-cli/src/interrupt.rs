//! Makes Ctrl-C and other requests to end wait until no file is half written.

/// Call this before any other thread starts, because a thread inherits its blocked signals.
///
/// The signals are blocked everywhere and received by one thread. It waits for the writes in progress,
/// and raises the signal again. So the exit status is the usual one, and `nohup` still works.
#[cfg(unix)]
pub(crate) fn install() -> std::io::Result<()> {
    use nix::sys::signal::{SigSet, Signal, raise};

    let endings = SigSet::from_iter([
        Signal::SIGINT,
        Signal::SIGTERM,
        Signal::SIGHUP,
        Signal::SIGQUIT,
    ]);
    endings.thread_block()?;
    // With this signal blocked, a write past the file size limit fails like any other.
    SigSet::from(Signal::SIGXFSZ).thread_block()?;
    let receive = move || -> nix::Result<()> {
        loop {
            let signal = endings.wait()?;
            let _paused = anydown::formats::pause_writes();
            endings.thread_unblock()?;
            raise(signal)?;
            endings.thread_block()?;
        }
    };
    std::thread::Builder::new()
        .name("signals".into())
        .spawn(receive)?;
    Ok(())
}

/// Handles Ctrl-C and Ctrl-Break.
#[cfg(not(unix))]
pub(crate) fn install() -> std::io::Result<()> {
    /// The exit code that shells give to a program that Ctrl-C ended.
    const INTERRUPTED: i32 = 130;

    let exit = || {
        let _paused = anydown::formats::pause_writes();
        std::process::exit(INTERRUPTED);
    };
    ctrlc::set_handler(exit).map_err(std::io::Error::other)
}
