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

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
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
            let said =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Failure(
                AnydownStatus::Panic,
                format!("a fault in anydown: {}", said.unwrap_or("it has no message")),
            )
        }
    };
    _ = MESSAGE.try_with(|kept| kept.replace(c_text(&message)));
    status
}

pub(crate) fn given<T>(name: &str, pointer: Option<T>) -> Result<T, Failure> {
    pointer.ok_or_else(|| Failure::argument(format!("`{name}` is null")))
}

/// `pointer` must be null, or point to room for one value. What is there need not be one yet.
pub(crate) unsafe fn out<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut MaybeUninit<T>, Failure> {
    // SAFETY: the caller's promise.
    let place = unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() };
    given(name, place)
}

pub(crate) fn seconds(time: f64) -> Result<f64, Failure> {
    time.is_finite().then_some(time).ok_or_else(|| Failure::argument(format!("the time is {time}")))
}

/// None for null. Otherwise `pointer` must be a C string that lasts for the call.
pub(crate) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<Option<&'a str>, Failure> {
    // SAFETY: the caller's promise.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    text.transpose().map_err(|_| Failure::argument(format!("`{name}` is not UTF-8")))
}

/// Why this thread's last call that failed did so. It is never null, and lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_error() -> *const c_char {
    MESSAGE.try_with(|kept| kept.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_with_its_message() {
        assert_eq!(guarded(|| panic!("on {}", "purpose")), AnydownStatus::Panic);
        assert_eq!(MESSAGE.take().to_str(), Ok("a fault in anydown: on purpose"));
    }
}
