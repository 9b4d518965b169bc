//! Error reporting: status codes, the thread's last error message, and the barrier that stops
//! panics.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anydown::Invalid;
use anydown::formats::Problem;

/// How a call ended.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnydownStatus {
    /// It was done.
    Ok = 0,
    /// A pointer is null, or a value has no meaning.
    Argument = 1,
    /// A scene cannot be read.
    File = 2,
    /// There is no such source or solid, or no route.
    NotFound = 3,
    /// A fault in anydown. Free the handles that the call was changing.
    Panic = 4,
}

/// Why a call failed.
pub(crate) struct Error {
    status: AnydownStatus,
    message: String,
}

/// The size of the buffer for an error message, in bytes, including its terminating zero.
const MESSAGE_CAPACITY: usize = 8192;

thread_local! {
    // This must have no destructor: glibc does not unload a library while a thread has one of its
    // destructors to run.
    static LAST_ERROR: RefCell<[u8; MESSAGE_CAPACITY]> = const { RefCell::new([0; MESSAGE_CAPACITY]) };
}

/// Stores `message` for [`anydown_error`]. A message that is too long loses its middle, because it
/// begins with the error's location and ends with its fix.
fn set_last_error(message: &str) {
    const ELLIPSIS: &str = " ... ";
    let mut message = message.replace('\0', " ");
    if message.len() >= MESSAGE_CAPACITY {
        let kept_at_each_end = (MESSAGE_CAPACITY - 1 - ELLIPSIS.len()) / 2;
        let start = message.floor_char_boundary(kept_at_each_end);
        let end = message.ceil_char_boundary(message.len() - kept_at_each_end);
        message.replace_range(start..end, ELLIPSIS);
    }
    LAST_ERROR.with_borrow_mut(|buffer| {
        buffer[..message.len()].copy_from_slice(message.as_bytes());
        buffer[message.len()] = 0;
    });
}

impl Error {
    pub(crate) fn argument(message: impl Into<String>) -> Self {
        Self {
            status: AnydownStatus::Argument,
            message: message.into(),
        }
    }

    pub(crate) fn not_found(message: impl Into<String>) -> Self {
        Self {
            status: AnydownStatus::NotFound,
            message: message.into(),
        }
    }

    fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let message = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref::<&str>().copied())
            .unwrap_or("it has no message");
        Self {
            status: AnydownStatus::Panic,
            message: format!("a fault in anydown: {message}"),
        }
    }
}

impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        Self::argument(invalid.to_string())
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self {
            status: AnydownStatus::File,
            message: problem.to_string(),
        }
    }
}

/// Runs the body of an exported function, and returns its status.
///
/// A panic is caught, so that it does not unwind into C. The message of an error or a panic is
/// stored for [`anydown_error`].
pub(crate) fn ffi_call(body: impl FnOnce() -> Result<(), Error>) -> AnydownStatus {
    let error = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return AnydownStatus::Ok,
        Ok(Err(error)) => error,
        Err(payload) => Error::from_panic(&*payload),
    };
    set_last_error(&error.message);
    error.status
}

/// Why this thread's last call that failed did so. It is never null, and lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_error() -> *const c_char {
    LAST_ERROR.with(|buffer| buffer.as_ptr().cast_const().cast())
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    fn last_error() -> String {
        LAST_ERROR.with_borrow(|buffer| {
            CStr::from_bytes_until_nul(buffer)
                .unwrap()
                .to_str()
                .unwrap()
                .to_owned()
        })
    }

    #[test]
    fn a_long_message_keeps_both_ends_and_stays_utf8() {
        for padding in 0..3 {
            set_last_error(&format!(
                "place{}{} fix",
                " ".repeat(padding),
                "€".repeat(MESSAGE_CAPACITY)
            ));
            let kept = last_error();
            assert!(kept.starts_with("place") && kept.ends_with("€ fix"));
        }
        set_last_error("short");
        assert_eq!(last_error(), "short");
    }

    #[test]
    fn a_panic_becomes_a_status_with_its_message() {
        assert_eq!(
            ffi_call(|| panic!("on {}", "purpose")),
            AnydownStatus::Panic
        );
        assert_eq!(last_error(), "a fault in anydown: on purpose");
    }
}
