//! Messages on stderr, the exit code, and SIGTERM.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::prelude::*;
use signal_hook::consts::SIGTERM;

/// The exit code for bad input or a failed write.
const FAILURE: u8 = 2;
/// The exit code by which a shell knows that SIGTERM ended a program.
const TERMINATED: u8 = 128 + SIGTERM as u8;

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

/// Writes a line on stderr. Unlike `eprintln!`, it does not panic if that fails.
pub(crate) fn eprint(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}

/// Reports an error. The program may go on, but it will exit with a failure.
pub(crate) fn fail(error: impl Display) {
    eprint(format!("error: {error}"));
    HAS_FAILED.store(true, Ordering::Relaxed);
}

/// Reports the error if a write to stdout failed, and returns whether it did.
pub(crate) fn report_stdout_error(result: io::Result<()>) -> bool {
    if let Err(error) = &result {
        fail(format!("stdout cannot be written: {error}"));
    }
    result.is_err()
}

/// Ends the process. An error reported through [`fail`] overrides Bevy's result.
///
/// It skips the C library's exit handlers. Bevy's threads may still be compiling shaders, and
/// they crash if the graphics driver is torn down under them.
pub(crate) fn end_process(exit: &AppExit) -> ! {
    if !HAS_FAILED.load(Ordering::Relaxed) {
        report_stdout_error(io::stdout().flush());
    }
    let code = match exit {
        _ if HAS_FAILED.load(Ordering::Relaxed) => FAILURE,
        AppExit::Success => 0,
        AppExit::Error(code) => code.get(),
    };
    signal_hook::low_level::exit(code.into())
}

/// Makes SIGTERM close the window as Ctrl-C does, so that a host tells its guests and finishes its
/// recording. A second SIGTERM ends the program at once.
pub(crate) fn close_on_sigterm(app: &mut App) -> io::Result<()> {
    let has_received_signal = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register_conditional_default(SIGTERM, has_received_signal.clone())?;
    signal_hook::flag::register(SIGTERM, has_received_signal.clone())?;
    app.add_systems(Update, move |mut exit: MessageWriter<AppExit>| {
        if has_received_signal.load(Ordering::Relaxed) {
            exit.write(AppExit::from_code(TERMINATED));
        }
    });
    Ok(())
}
