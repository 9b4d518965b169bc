//! A ship's cabin, for the tests of bodies in moving frames. The avian tests share this file.

use anydown::Pose;
use anydown::glam::{Quat, Vec3};
use anydown::motion::ControllerKind;

use crate::engine::body_poses;
use crate::stage::{Stage, at_each_rate};
use crate::support::scene;

/// The motions of a ship, as keys of its `[[frame]]`.
pub(crate) const STILL: &str = "";
pub(crate) const CRUISING: &str = "motion.velocity = [180, 0, -240]";
/// At 300 m/s, the ship swings by up to 22 m/s², and turns at 33° a second about a tilted axis.
pub(crate) const MANOEUVRING: &str = "motion = { velocity = [180, 0, -240], spin = [10, 30, 10], \
    shuttle = { offset = [20, -30, 17], period = 6 } }";

/// Returns the text of a ship whose cabin is 8 m wide and 16 m long, with its deck at y = 0.
pub(crate) fn cabin(motion: &str) -> String {
    format!(
        r#"
        [[frame]]
        name = "ship"
        {motion}
        [[solid]]
        parent = "ship"
        shape = {{ type = "box", size = [8, 4, 16] }}
        position = [0, 2, 0]
        inside = true
        thickness = 0.1
        [[source]]
        name = "deck"
        parent = "ship"
        shape = {{ type = "plane" }}
        solid = false
        area_only = true
        strength = 10
        [[area]]
        parent = "ship"
        shape = {{ type = "box", size = [9, 5, 17] }}
        position = [0, 2, 0]
        sources = ["deck"]
        "#
    )
}

/// Returns the text of a crate of 1 m and 20 kg that starts in the ship, with more `keys`.
pub(crate) fn cargo(position: [f32; 3], keys: &str) -> String {
    format!(
        "[[body]]\nparent = \"ship\"\nshape = {{ type = \"box\", size = [1, 1, 1] }}\nmass = 20\n\
        position = {position:?}\n{keys}\n"
    )
}

/// Returns a stage for each controller, rotation and rate, with a character who faces −Z.
pub(crate) fn aboard(
    controllers: &'static [ControllerKind],
    text: &str,
    feet: [f32; 3],
) -> Vec<Stage> {
    at_each_rate(controllers, &scene(text), feet, Vec3::NEG_Z)
        .filter(|stage| stage.rate != 144.0)
        .collect()
}

/// Converts a pose in the world to the frame of the scene's first `[[frame]]`.
pub(crate) fn in_ship(stage: &Stage, pose: Pose) -> Pose {
    let placement = &stage.level.scene.frames[0].placement;
    let ship = stage.frame.then(&placement.at_time(stage.time()).pose);
    Pose::new(
        ship.to_local(pose.position),
        ship.rotation.conjugate() * pose.rotation,
    )
}

/// Returns the pose of each loose body in the ship.
pub(crate) fn cargo_poses(stage: &Stage) -> Vec<Pose> {
    println!("{} Hz, turned by {}", stage.rate, stage.rotation());
    let poses = body_poses(stage).into_iter();
    poses.map(|pose| in_ship(stage, pose)).collect()
}

/// Returns the position of the character's feet in the ship.
pub(crate) fn feet(stage: &Stage) -> Vec3 {
    println!("{:?} at {} Hz", stage.controller, stage.rate);
    in_ship(stage, Pose::at(stage.character.position)).position
}

/// Returns the angle of a rotation, in degrees.
pub(crate) fn turned_degrees(rotation: Quat) -> f32 {
    (2.0 * rotation.xyz().length().asin()).to_degrees()
}
