//! Delays Ctrl-C and other termination signals until no file is half written.

/// Installs the signal handling. Call this before any other thread starts, because a thread
/// inherits its blocked signals.
///
/// The signals are blocked in every thread and received by a dedicated one, which waits for the
/// writes in progress and then raises the signal again. The exit status is therefore the usual
/// one, and `nohup` still works.
#[cfg(unix)]
pub(crate) fn install() -> std::io::Result<()> {
    use nix::sys::signal::{SigSet, Signal, raise};

    let termination_signals = SigSet::from_iter([
        Signal::SIGINT,
        Signal::SIGTERM,
        Signal::SIGHUP,
        Signal::SIGQUIT,
    ]);
    termination_signals.thread_block()?;
    // With this signal blocked, a write past the file size limit fails like any other.
    SigSet::from(Signal::SIGXFSZ).thread_block()?;
    let receive = move || -> nix::Result<()> {
        loop {
            let signal = termination_signals.wait()?;
            let _paused = anydown::formats::pause_writes();
            termination_signals.thread_unblock()?;
            raise(signal)?;
            termination_signals.thread_block()?;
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
    const EXIT_INTERRUPTED: i32 = 130;

    let exit = || {
        let _paused = anydown::formats::pause_writes();
        std::process::exit(EXIT_INTERRUPTED);
    };
    ctrlc::set_handler(exit).map_err(std::io::Error::other)
}
