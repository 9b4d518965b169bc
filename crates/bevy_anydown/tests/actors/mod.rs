//! Actors in an app. Both test programs include these, so they run with and without avian.

mod crowds;
mod events;
mod identity;
mod snapshots;
mod surroundings;
mod volumes;

use bevy::prelude::*;
use bevy_anydown::anydown::motion::{Character, ControllerKind, Input};
use bevy_anydown::anydown::{Shape, Solid};
use bevy_anydown::*;

use crate::app::TestApp;
use crate::new_app;

const GRAVITY: Vec3 = Vec3::new(0.0, -10.0, 0.0);
const ON_FOOT: [ControllerKind; 2] = [ControllerKind::Walker, ControllerKind::Hover];

/// Returns an app with gravity, and nothing to stand on.
fn with_gravity() -> App {
    let mut app = new_app();
    app.set_ambient(GRAVITY);
    app
}

/// Returns an app with gravity, and an endless floor at y = 0.
fn with_floor() -> App {
    let mut app = with_gravity();
    app.spawn(Ground(Solid::new(Shape::Plane)));
    app
}

fn block(size: [f32; 3]) -> Ground {
    Ground(Solid::new(Shape::cuboid(size)))
}

/// Returns an actor that goes forward, which is along −Z unless its transform turns it.
fn walking(controller: ControllerKind) -> Actor {
    let mut actor = Actor::new(controller);
    actor.input = Input::default().moving([0.0, 1.0]);
    actor
}

fn character(app: &App, actor: Entity) -> Character {
    app.get::<Actor>(actor).character
}

fn feet(app: &App, actor: Entity) -> Vec3 {
    character(app, actor).position.to_bevy()
}

#[track_caller]
fn assert_at(found: Vec3, expected: [f32; 3], tolerance: f32) {
    let is_near = found.distance(expected.into()) <= tolerance;
    assert!(is_near, "{found} is not within {tolerance} of {expected:?}");
}
