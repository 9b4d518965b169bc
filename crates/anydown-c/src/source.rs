//! Finding, moving and switching a scene's gravity sources.

use std::ffi::c_char;

use anydown::Placement;

use crate::ffi::{finite_time, non_null, out_param, required_str};
use crate::scene::AnydownScene;
use crate::space::AnydownPose;
use crate::status::{AnydownStatus, Error, ffi_call};

/// The name of a source, counted from zero in the order of the file; null past the last. It lasts as long as the scene.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_source_name(
    scene: Option<&AnydownScene>,
    source: usize,
) -> *const c_char {
    scene
        .and_then(|scene| scene.sources.get(source))
        .map_or(std::ptr::null(), |source| source.name.as_ptr())
}

/// Finds the source with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_source_find(
    scene: Option<&AnydownScene>,
    name: *const c_char,
    source: *mut usize,
) -> AnydownStatus {
    ffi_call(|| {
        // SAFETY: the header requires text to be null or a C string.
        let name = unsafe { required_str("name", name) }?;
        // SAFETY: the header requires an output to be null or writable.
        let output = unsafe { out_param("source", source) }?;
        let index = non_null("scene", scene)?
            .sources
            .iter()
            .position(|source| source.name.as_bytes() == name.as_bytes())
            .ok_or_else(|| Error::not_found(format!("no source is named `{name}`")))?;
        output.write(index);
        Ok(())
    })
}

/// Where a source is at `time`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_source_pose(
    scene: Option<&AnydownScene>,
    source: usize,
    time: f64,
    pose: *mut AnydownPose,
) -> AnydownStatus {
    ffi_call(|| {
        let scene = non_null("scene", scene)?;
        // SAFETY: the header requires an output to be null or writable.
        let output = unsafe { out_param("pose", pose) }?;
        let time = finite_time(time)?;
        // This checks the index.
        scene.source_id(source)?;
        let placement = &scene.level.scene.sources[source].placement;
        output.write(scene.space.pose_to_host(placement.at_time(time).pose));
        Ok(())
    })
}

/// Switches a source's pull on or off. Its ground stays solid.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_source_enable(
    scene: Option<&mut AnydownScene>,
    source: usize,
    enabled: bool,
) -> AnydownStatus {
    ffi_call(|| {
        let scene = non_null("scene", scene)?;
        let id = scene.source_id(source)?;
        scene.level.field.set_enabled(id, enabled);
        Ok(())
    })
}

/// Moves a source and its ground from where they are at `time` to `pose`, `dt` seconds later, carrying whoever stands
/// there. They keep that speed until the next call, so call it before each tick. With a `dt` of zero, they are put there
/// and stay still. Either way, they lose the motion and the parent that the file gave them, and their children stay behind.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_source_move(
    scene: Option<&mut AnydownScene>,
    source: usize,
    pose: Option<&AnydownPose>,
    time: f64,
    dt: f64,
) -> AnydownStatus {
    ffi_call(|| {
        let scene = non_null("scene", scene)?;
        if dt < 0.0 {
            return Err(Error::argument(format!(
                "`dt` is {dt}; give zero seconds or more"
            )));
        }
        let id = scene.source_id(source)?;
        let end_pose = scene.space.pose_from_host(*non_null("pose", pose)?)?;
        let time = finite_time(time)?;
        let dt = finite_time(dt)?;
        let level = &mut scene.level;
        let source = &mut level.scene.sources[source];
        let start_pose = source.placement.at_time(time).pose;
        let placement = Placement::between(start_pose, end_pose, time..time + dt);
        level.field.place(id, placement.clone())?;
        source.placement = placement.clone();
        // A source's ground is the solid that has its name.
        let solids = &level.scene.solids;
        if let Some(ground) = solids.iter().position(|solid| solid.name == source.name) {
            level.place_solid(ground, placement)?;
        }
        Ok(())
    })
}
