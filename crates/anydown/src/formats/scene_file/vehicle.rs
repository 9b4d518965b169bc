//! Builds a vehicle from its `[[vehicle]]` table.

use super::keys::VehicleKeys;
use crate::invalid::Invalid;
use crate::scene::{Scene, Solid};
use crate::space::{Aabb, FrameId, Placement};
use crate::vehicle::{Handling, Hull, HullCapsule, Vehicle, VehicleKind, VehicleSettings};

/// Builds a vehicle that starts at `start`. Its solids must already be in `scene`.
pub(super) fn build_vehicle(
    keys: &VehicleKeys,
    start: Placement,
    scene: &Scene,
) -> Result<Vehicle, Invalid> {
    let default = VehicleSettings::new(build_handling(keys)?, build_hull(keys, scene)?);
    let ignores = scene.find_groups(&keys.ignores);
    let settings = VehicleSettings {
        mass: keys.mass.unwrap_or(default.mass),
        seat: keys.seat,
        exit: keys.exit,
        reach: keys.reach.unwrap_or(default.reach),
        bounce: keys.bounce.unwrap_or(default.bounce),
        gravity_scale: keys.gravity_scale.unwrap_or(default.gravity_scale),
        channel: keys.channel.clone(),
        ignores: ignores.map_err(|invalid| Invalid::new("ignores", invalid.cause, invalid.fix))?,
        ..default
    };
    Vehicle::new(&keys.name, start, settings)
}

fn build_handling(keys: &VehicleKeys) -> Result<Handling, Invalid> {
    let unused = |key: &'static str| {
        let cause = format!("`{key}` has no effect, because the vehicle is not a {key}");
        Invalid::new(key, cause, "remove it, or change `kind`")
    };
    match keys.kind {
        VehicleKind::Car if keys.ship.is_some() => Err(unused("ship")),
        VehicleKind::Ship if keys.car.is_some() => Err(unused("car")),
        VehicleKind::Car => Ok(Handling::Car(keys.car.unwrap_or_default())),
        VehicleKind::Ship => Ok(Handling::Ship(keys.ship.unwrap_or_default())),
    }
}

fn build_hull(keys: &VehicleKeys, scene: &Scene) -> Result<Hull, Invalid> {
    let bounds = bounds_of_solids(keys, scene)?;
    let Some(capsules) = &keys.capsules else {
        let center = keys.center.unwrap_or(bounds.center());
        let hull = Hull::cuboid(center, keys.size.unwrap_or(bounds.size()));
        return hull.map_err(|mut invalid| {
            if keys.size.is_none() && keys.center.is_none() {
                invalid.cause += ", from the solids that ride on the vehicle";
            }
            invalid
        });
    };
    if keys.size.is_some() || keys.center.is_some() {
        let cause = "`capsules` replaces `size` and `center`";
        return Err(Invalid::new("capsules", cause, "give one or the other"));
    }
    Hull::new(capsules.iter().map(|capsule| HullCapsule {
        a: capsule.a,
        b: capsule.b.unwrap_or(capsule.a),
        radius: capsule.radius,
    }))
}

/// Returns the box round the colliding solids that ride on the vehicle, in its frame.
fn bounds_of_solids(keys: &VehicleKeys, scene: &Scene) -> Result<Aabb, Invalid> {
    let frame = FrameId::named(&keys.name);
    let rides = |solid: &&Solid| solid.collides && solid.placement.rides(frame);
    let bounds_of = |solid: &Solid| {
        let mut bounds = solid.shape.bounds().grown(solid.shell.unwrap_or(0.0));
        let mut placement = &solid.placement;
        while let Some(parent) = &placement.parent {
            bounds = bounds.placed(&placement.local_at(0.0).pose);
            placement = parent;
        }
        bounds
    };
    let each = scene.solids.iter().filter(rides).map(bounds_of);
    each.reduce(|a, b| a.join(&b)).ok_or_else(|| {
        let cause = format!("no solid rides on the vehicle `{}`", keys.name);
        let fix = "give it a `shape`, or make it the `parent` of a solid";
        Invalid::new("name", cause, fix)
    })
}
