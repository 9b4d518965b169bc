//! Errors, and the edge at which arguments are checked and panics are stopped.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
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
    /// There is no such source, or no route.
    NotFound = 3,
    /// A fault in anydown. Free the handles that the call was changing.
    Panic = 4,
}

pub(crate) struct Failure(pub(crate) AnydownStatus, pub(crate) String);

/// The most bytes of an error message that are kept, with its terminating zero.
const MESSAGE_CAPACITY: usize = 8192;

thread_local! {
    // This must have no destructor: glibc does not unload a library while a thread has one of its destructors to run.
    static MESSAGE: RefCell<[u8; MESSAGE_CAPACITY]> = const { RefCell::new([0; MESSAGE_CAPACITY]) };
}

/// Stores `message` for [`anydown_error`]. One that is too long loses its middle, since the place
/// of a fault comes first and its fix last.
fn keep_message(message: &str) {
    const ELLIPSIS: &str = " ... ";
    let mut message = message.replace('\0', " ");
    if message.len() >= MESSAGE_CAPACITY {
        let kept_at_each_end = (MESSAGE_CAPACITY - 1 - ELLIPSIS.len()) / 2;
        let start = message.floor_char_boundary(kept_at_each_end);
        let end = message.ceil_char_boundary(message.len() - kept_at_each_end);
        message.replace_range(start..end, ELLIPSIS);
    }
    MESSAGE.with_borrow_mut(|buffer| {
        buffer[..message.len()].copy_from_slice(message.as_bytes());
        buffer[message.len()] = 0;
    });
}

impl Failure {
    pub(crate) fn argument(message: impl Into<String>) -> Self {
        Self(AnydownStatus::Argument, message.into())
    }
}

impl From<Invalid> for Failure {
    fn from(invalid: Invalid) -> Self {
        Self::argument(invalid.to_string())
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self(AnydownStatus::File, problem.to_string())
    }
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// Does `work`, and keeps the message of whatever goes wrong.
pub(crate) fn guarded(work: impl FnOnce() -> Result<(), Failure>) -> AnydownStatus {
    let Failure(status, message) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return AnydownStatus::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let said = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Failure(
                AnydownStatus::Panic,
                format!(
                    "a fault in anydown: {}",
                    said.unwrap_or("it has no message")
                ),
            )
        }
    };
    keep_message(&message);
    status
}

pub(crate) fn given<T>(name: &str, pointer: Option<T>) -> Result<T, Failure> {
    pointer.ok_or_else(|| Failure::argument(format!("`{name}` is null")))
}

/// `pointer` must be null, or point to room for one value. What is there need not be one yet.
pub(crate) unsafe fn out<'a, T>(
    name: &str,
    pointer: *mut T,
) -> Result<&'a mut MaybeUninit<T>, Failure> {
    // SAFETY: the caller's promise.
    let place = unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() };
    given(name, place)
}

pub(crate) fn seconds(time: f64) -> Result<f64, Failure> {
    time.is_finite()
        .then_some(time)
        .ok_or_else(|| Failure::argument(format!("the time is {time}")))
}

/// None for null. Otherwise `pointer` must be a C string that lasts for the call.
pub(crate) unsafe fn text<'a>(
    name: &str,
    pointer: *const c_char,
) -> Result<Option<&'a str>, Failure> {
    // SAFETY: the caller's promise.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    text.transpose()
        .map_err(|_| Failure::argument(format!("`{name}` is not UTF-8")))
}

/// Why this thread's last call that failed did so. It is never null, and lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_error() -> *const c_char {
    MESSAGE.with(|buffer| buffer.as_ptr().cast_const().cast())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept_message() -> String {
        MESSAGE.with_borrow(|buffer| {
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
            keep_message(&format!(
                "place{}{} fix",
                " ".repeat(padding),
                "€".repeat(MESSAGE_CAPACITY)
            ));
            let kept = kept_message();
            assert!(kept.starts_with("place") && kept.ends_with("€ fix"));
        }
        keep_message("short");
        assert_eq!(kept_message(), "short");
    }

    #[test]
    fn a_panic_becomes_a_status_with_its_message() {
        assert_eq!(guarded(|| panic!("on {}", "purpose")), AnydownStatus::Panic);
        assert_eq!(kept_message(), "a fault in anydown: on purpose");
    }
}
