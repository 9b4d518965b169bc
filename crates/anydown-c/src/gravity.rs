//! Sampling a scene's gravity, at one point or at many.

use std::ffi::c_char;

use anydown::Query;
use anydown::field::Batch;

use crate::ffi::{finite_time, non_null, optional_str};
use crate::scene::AnydownScene;
use crate::space::AnydownVec3;
use crate::status::{AnydownStatus, Error, ffi_call};

/// Fewer points than this are sampled one by one on the caller's thread, without SIMD.
const MIN_BATCH_SIZE: usize = 256;

/// The pull at `point`, in units a second squared. `channel` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_gravity(
    scene: Option<&AnydownScene>,
    point: AnydownVec3,
    time: f64,
    channel: *const c_char,
    gravity: *mut AnydownVec3,
) -> AnydownStatus {
    // SAFETY: `point` is an array of one, and the caller's guarantees cover the other pointers.
    unsafe { anydown_gravity_many(scene, &point, 1, time, channel, gravity) }
}

/// The same for `count` points; `gravity` may be `points`. From 256 up it uses vector instructions and the scene's own threads,
/// and then its last bits depend on the machine. A point that is not finite has no pull.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_gravity_many(
    scene: Option<&AnydownScene>,
    points: *const AnydownVec3,
    count: usize,
    time: f64,
    channel: *const c_char,
    gravity: *mut AnydownVec3,
) -> AnydownStatus {
    ffi_call(|| {
        let scene = non_null("scene", scene)?;
        let time = finite_time(time)?;
        // SAFETY: the header requires text to be null or a C string.
        let channel = unsafe { optional_str("channel", channel) }?;
        if count > 0 && (points.is_null() || gravity.is_null()) {
            return Err(Error::argument("`points` or `gravity` is null"));
        }
        let field = &scene.level.field;
        let space = scene.space;
        // No reference is made to either array, so they may be the same one.
        let read_point = |index: usize| {
            // SAFETY: the header requires `points` to hold `count` values.
            space.vector_from_host(unsafe { points.add(index).read() })
        };
        let write_gravity = |index: usize, value| {
            // SAFETY: the header requires `gravity` to have room for `count` values.
            unsafe { gravity.add(index).write(space.vector_to_host(value)) }
        };
        if count < MIN_BATCH_SIZE {
            for index in 0..count {
                let query = Query::new(read_point(index), time).channel(channel);
                write_gravity(index, field.sample(query).gravity);
            }
        } else {
            let points = Vec::from_iter((0..count).map(read_point));
            let values = scene
                .pool()
                .run(|| Batch::at(time).channel(channel).gravity(field, &points));
            for (index, value) in values.into_iter().enumerate() {
                write_gravity(index, value);
            }
        }
        Ok(())
    })
}
