//! What a player was looking at. They see others a little in the past, so that is where it is judged.

use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::motion::{Character, Stance};
use anydown::{Level, Pose, Shape};
use serde::{Deserialize, Serialize};

use crate::PlayerId;

/// Metres round a body's axis that count as the body, standing and lying.
const GIRTH: (f32, f32) = (0.4, 0.6);

/// A line of sight from a player's eyes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    /// A world direction.
    pub aim: Vec3,
    /// How many ticks in the past the player saw everyone else.
    pub ticks_ago: u8,
}

/// A place or a thing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// A point in the frame of the scene's solid with this index.
    Ground(usize, Vec3),
    /// The scene's loose body with this index.
    Body(usize),
    /// A player.
    Player(PlayerId),
}

/// Metres along `ray` to `shape`, which is at `pose`.
fn distance_to(ray: &Ray, shape: &Shape, pose: &Pose) -> Option<f32> {
    let mut travelled = 0.0;
    for _ in 0..64 {
        let gap = shape.distance(pose.to_local(ray.at(travelled))).distance;
        (travelled <= ray.length).then_some(())?;
        if gap < 0.01 {
            return Some(travelled);
        }
        travelled += gap;
    }
    None
}

/// The shape of a character as it was `then`, carried along with its ground to `now`, as a client draws it.
pub(crate) fn outline(
    level: &Level,
    character: &Character,
    height: f32,
    (then, now): (f64, f64),
) -> (Shape, Pose) {
    let (shape, lift) = match character.stance {
        Stance::Ragdoll => (Shape::sphere(GIRTH.1), 0.3),
        _ => (
            Shape::Capsule {
                radius: GIRTH.0,
                height: height.max(GIRTH.0 * 2.0),
            },
            height * 0.5,
        ),
    };
    let mut pose = Pose {
        position: character.position + character.up * lift,
        rotation: character.rotation(),
    };
    let frames = character.ground.and_then(|ground| {
        level
            .world
            .frame(ground.surface, then)
            .zip(level.world.frame(ground.surface, now))
    });
    if let Some((from, to)) = frames {
        pose = to.pose.then(&Pose {
            position: from.pose.to_local(pose.position),
            rotation: from.pose.rotation.conjugate() * pose.rotation,
        });
    }
    (shape, pose)
}

/// Where `ray` ends, and on which of the ground and these `things`.
pub(crate) fn trace(
    level: &Level,
    ray: &Ray,
    time: f64,
    things: impl Iterator<Item = (Target, Shape, Pose)>,
) -> (Vec3, Option<Target>) {
    let ground = level.world.cast(ray, time).and_then(|hit| {
        let point = level
            .world
            .frame(hit.surface, time)?
            .pose
            .to_local(hit.point);
        Some((hit.distance, Target::Ground(hit.surface.0 as usize, point)))
    });
    let met =
        things.filter_map(|(target, shape, pose)| Some((distance_to(ray, &shape, &pose)?, target)));
    let first = met.chain(ground).min_by(|a, b| a.0.total_cmp(&b.0));
    (
        ray.at(first.map_or(ray.length, |(distance, _)| distance)),
        first.map(|(_, target)| target),
    )
}
