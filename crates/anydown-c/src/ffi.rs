//! Converts and validates the values that cross the C boundary.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use crate::status::Error;

/// The longest tick that a character may be stepped by, in seconds.
const MAX_DT: f64 = 1.0;

/// Returns the argument called `name`, or an error if it is null.
pub(crate) fn non_null<T>(name: &str, pointer: Option<T>) -> Result<T, Error> {
    pointer.ok_or_else(|| Error::argument(format!("`{name}` is null")))
}

/// Returns the output parameter called `name`, or an error if it is null.
///
/// # Safety
/// `pointer` must be null, or valid for writing one value. It need not be initialised.
pub(crate) unsafe fn out_param<'a, T>(
    name: &str,
    pointer: *mut T,
) -> Result<&'a mut MaybeUninit<T>, Error> {
    // SAFETY: the caller guarantees that a pointer that is not null is valid for writes.
    let reference = unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() };
    non_null(name, reference)
}

/// Returns the array argument called `name`, or an error if it is null.
///
/// # Safety
/// `pointer` must be null, or hold `count` values that outlive the call.
pub(crate) unsafe fn array<'a, T>(
    name: &str,
    pointer: *const T,
    count: usize,
) -> Result<&'a [T], Error> {
    let pointer = non_null(name, NonNull::new(pointer.cast_mut()))?;
    // SAFETY: the caller guarantees that a pointer that is not null holds `count` values.
    Ok(unsafe { std::slice::from_raw_parts(pointer.as_ptr(), count) })
}

/// Returns the string argument called `name`, `None` if it is null, or an error if it is not UTF-8.
///
/// # Safety
/// `pointer` must be null, or a C string that outlives the call.
pub(crate) unsafe fn optional_str<'a>(
    name: &str,
    pointer: *const c_char,
) -> Result<Option<&'a str>, Error> {
    if pointer.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller guarantees that this is a C string.
    match unsafe { CStr::from_ptr(pointer) }.to_str() {
        Ok(text) => Ok(Some(text)),
        Err(_) => Err(Error::argument(format!("`{name}` is not UTF-8"))),
    }
}

/// Returns the string argument called `name`, or an error if it is null or not UTF-8.
///
/// # Safety
/// `pointer` must be null, or a C string that outlives the call.
pub(crate) unsafe fn required_str<'a>(
    name: &str,
    pointer: *const c_char,
) -> Result<&'a str, Error> {
    // SAFETY: the caller gives the same guarantee.
    non_null(name, unsafe { optional_str(name, pointer) }?)
}

/// Returns `time`, or an error if it is not finite.
pub(crate) fn finite_time(time: f64) -> Result<f64, Error> {
    if time.is_finite() {
        Ok(time)
    } else {
        Err(Error::argument(format!("the time is {time}")))
    }
}

/// Returns `dt`, or an error if it cannot be the length of a tick.
pub(crate) fn tick_length(dt: f64) -> Result<f64, Error> {
    if (0.0..=MAX_DT).contains(&dt) {
        Ok(dt)
    } else {
        Err(Error::argument(format!(
            "`dt` is {dt}; give from 0 to {MAX_DT} second"
        )))
    }
}

/// Converts `text` to a C string, with a space in place of each zero byte.
pub(crate) fn to_c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// Moves `value` to the heap, and returns the handle by which the C caller owns it.
pub(crate) fn into_handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}
