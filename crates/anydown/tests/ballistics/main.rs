//! Projectiles, their previews and the solver, in several rotations of the world and at three tick rates.

mod bouncing;
mod flight;
mod landing;
mod pads;
mod slowest;
mod solver;
#[path = "../support/mod.rs"]
mod support;

use anydown::ballistics::{Impact, Projectile};
use anydown::glam::Vec3;
use anydown::motion::Surroundings;
use anydown::{Level, Pose, Scene, Shape, Solid};

const DOWN: Vec3 = Vec3::new(0.0, -10.0, 0.0);

/// A scene that has been rotated as a whole, and a tick rate.
struct Range {
    level: Level,
    /// The transform from scene space to world space.
    turn: Pose,
    dt: f64,
}

fn ranges(scene: &Scene) -> impl Iterator<Item = Range> {
    support::world_turns().flat_map(move |rotation| {
        [30.0, 60.0, 240.0].map(|rate: f64| {
            let turn = Pose::new(Vec3::ZERO, rotation);
            Range {
                level: Level::new(support::moved(scene.clone(), turn)).unwrap(),
                turn,
                dt: rate.recip(),
            }
        })
    })
}

impl Range {
    fn at(&self, time: f64) -> Surroundings<'_> {
        self.level.surroundings(time, self.dt)
    }

    fn to_world(&self, vector: impl Into<Vec3>) -> Vec3 {
        self.turn.to_world(vector.into())
    }

    fn to_scene(&self, vector: Vec3) -> Vec3 {
        self.turn.to_local(vector)
    }

    /// Creates a projectile from values in scene space.
    fn projectile(&self, position: impl Into<Vec3>, velocity: impl Into<Vec3>) -> Projectile {
        println!("turned by {}, dt {}", self.turn.rotation, self.dt);
        Projectile::new(self.to_world(position), self.to_world(velocity))
    }

    /// Steps a projectile through `time`, and returns its impacts.
    fn fly(&self, projectile: &mut Projectile, time: std::ops::Range<f64>) -> Vec<Impact> {
        let ticks = ((time.end - time.start) / self.dt).round() as u32;
        (0..ticks)
            .filter_map(|tick| projectile.step(&self.at(time.start + self.dt * f64::from(tick))))
            .collect()
    }
}

/// Returns a scene with an endless floor at y = 0, and gravity of 10 m/s².
fn flat() -> Scene {
    Scene::default()
        .ambient(DOWN)
        .solid(Solid::new(Shape::Plane))
}

/// Returns a ship with this motion. Its cabin is 8 by 4 by 16 m, with its deck at y = 0.
fn ship(motion: &str) -> Scene {
    support::scene(&format!(
        r#"
        frame = [{{ name = "ship", motion = {motion} }}]
        source = [{{ name = "deck", parent = "ship", shape = "plane", solid = false, area_only = true, strength = 10 }}]
        area = [{{ parent = "ship", shape = {{ type = "box", size = [9, 5, 17] }}, position = [0, 2, 0], sources = ["deck"] }}]
        solid = [{{ parent = "ship", shape = {{ type = "box", size = [8, 4, 16] }}, position = [0, 2, 0], inside = true, thickness = 0.05 }}]
        "#
    ))
}

/// The motions of a ship that cruises, one that is very fast, one that accelerates and one that turns.
const VOYAGES: [&str; 4] = [
    "{ velocity = [0, 0, -30] }",
    "{ velocity = [100, 200, -200] }",
    "{ shuttle = { offset = [0, 60, -200], period = 12 } }",
    "{ orbit = { center = [60, 0, 0], period = 12 }, spin = [0, 30, 0] }",
];

/// Returns the pose and velocity of the ship of [`ship`].
fn hull(range: &Range, time: f64) -> anydown::space::Moving {
    range.level.scene.areas[0].placement.at_time(time)
}
