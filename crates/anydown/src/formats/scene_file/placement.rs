//! Builds a placement from its keys, and resolves its chain of parents by name.

use std::sync::Arc;

use glam::Vec3;

use super::keys::{MotionKeys, PlacementKeys, SceneKeys};
use crate::invalid::{Invalid, suggest};
use crate::space::{FrameId, Motion, Placement};
use crate::vehicle::Vehicle;

/// A placement may have at most this many ancestors. A cycle of parents always exceeds the limit.
const MAX_ANCESTORS: usize = 32;

/// Builds the placement that `keys` describe. Its ancestors are looked up in `scene`.
pub(super) fn build_placement(
    scene: &SceneKeys,
    keys: PlacementKeys<'_>,
) -> Result<Placement, Invalid> {
    let mut ancestors = Vec::new();
    let mut parent_name = keys.parent;
    while let Some(name) = parent_name {
        let ancestor = find_parent(scene, name)?;
        if ancestors.len() == MAX_ANCESTORS {
            let cause =
                format!("the parents go round in a circle, or are over {MAX_ANCESTORS} deep");
            let fix = format!("remove the `parent` of `{name}`");
            return Err(Invalid::new("parent", cause, fix));
        }
        ancestors.push((name, ancestor));
        parent_name = ancestor.parent;
    }
    let mut parent = None;
    for (name, ancestor) in ancestors.into_iter().rev() {
        let mut placement = placement_under(parent, ancestor);
        if scene.frame.iter().any(|frame| frame.name == name) {
            placement = placement.as_frame(FrameId::named(name));
        } else if scene.vehicle.iter().any(|vehicle| vehicle.name == name) {
            placement = Vehicle::frame_placement(FrameId::named(name), &placement);
        }
        parent = Some(Arc::new(placement));
    }
    Ok(placement_under(parent, keys))
}

pub(super) fn build_motion(keys: &MotionKeys) -> Motion {
    let mut motion = Motion::default().velocity(keys.velocity).spin(keys.spin);
    if let Some(orbit) = &keys.orbit {
        motion = motion.orbit(orbit.center, orbit.axis.unwrap_or(Vec3::Y), orbit.period);
    }
    if let Some(shuttle) = &keys.shuttle {
        motion = motion.shuttle(shuttle.offset, shuttle.period, shuttle.phase);
    }
    motion
}

fn placement_under(parent: Option<Arc<Placement>>, keys: PlacementKeys<'_>) -> Placement {
    Placement {
        pose: keys.pose,
        motion: build_motion(keys.motion),
        parent,
        ..Placement::default()
    }
}

fn find_parent<'a>(scene: &'a SceneKeys, name: &str) -> Result<PlacementKeys<'a>, Invalid> {
    for (candidate, keys) in possible_parents(scene) {
        if candidate == name {
            return Ok(keys);
        }
    }
    let is_body = scene.body.iter().any(|body| body.name == name);
    let known = possible_parents(scene).map(|(name, _)| name);
    Err(no_such_parent(name, is_body, known))
}

/// Returns the error for a `parent` that is none of the `known` names. It may be a body's.
pub(in crate::formats) fn no_such_parent<'a>(
    name: &str,
    is_body: bool,
    known: impl IntoIterator<Item = &'a str>,
) -> Invalid {
    if is_body && !name.is_empty() {
        let cause = format!(
            "`{name}` is a body, which cannot be a parent, because only a physics engine knows where it is"
        );
        let fix = "make it a `[[vehicle]]`, or a `[[solid]]` on a `[[frame]]` that your game moves";
        return Invalid::new("parent", cause, fix);
    }
    let cause = format!("no frame, vehicle, source, solid or area is named `{name}`");
    Invalid::new("parent", cause, suggest(name, known))
}

/// Returns the name and the placement keys of everything that can be a parent, in order of precedence.
fn possible_parents(scene: &SceneKeys) -> impl Iterator<Item = (&str, PlacementKeys<'_>)> {
    let frames = scene.frame.iter();
    let frames = frames.map(|keys| (keys.name.as_str(), keys.placement()));
    let vehicles = scene.vehicle.iter();
    let vehicles = vehicles.map(|keys| (keys.name.as_str(), keys.placement()));
    let sources = scene.source.iter();
    let sources = sources.map(|keys| (keys.name.as_str(), keys.placement()));
    let solids = scene.solid.iter();
    let solids = solids.filter_map(|keys| Some((keys.name.as_deref()?, keys.placement())));
    let areas = scene.area.iter();
    let areas = areas.filter_map(|keys| Some((keys.name.as_deref()?, keys.placement())));
    frames
        .chain(vehicles)
        .chain(sources)
        .chain(solids)
        .chain(areas)
}
