//! Planting feet on slopes, steps and stairs.

use anydown::animation::{FootIk, Skeleton};
use anydown::glam::Vec3;
use anydown::motion::Input;
use anydown::{Pose, Scene, Shape, Solid};

use crate::rigs::{person, ragdoll};
use crate::support::{assert_about, assert_near};
use crate::walk::{Walk, flat, walks};

/// The height of the test rig's ankles, in metres.
const ANKLE_HEIGHT: f32 = 0.08;

struct Feet {
    skeleton: Skeleton,
    ik: FootIk,
    /// The pose after the last tick, in scene space.
    pose: Vec<Pose>,
}

impl Feet {
    fn new() -> Self {
        let skeleton = person().skeleton(3);
        Self {
            ik: FootIk::new(&skeleton, ragdoll(&skeleton).legs()).unwrap(),
            pose: Vec::new(),
            skeleton,
        }
    }

    fn update(&mut self, walk: &Walk) {
        let character = &walk.character;
        self.pose = self.skeleton.rest().to_vec();
        let around = walk.surroundings();
        (self.ik).apply(
            &self.skeleton,
            &mut self.pose,
            character,
            &walk.settings,
            &around,
        );
        let frame = Pose::new(character.position, character.rotation());
        for joint in &mut self.pose {
            joint.position = walk.frame.to_local(frame.to_world(joint.position));
        }
    }

    fn at(&self, name: &str) -> Vec3 {
        self.pose[self.skeleton.find(name).unwrap()].position
    }
}

fn block(min: Vec3, max: Vec3) -> Solid {
    Solid::new(Shape::cuboid(max - min)).placed(Pose::at(min.midpoint(max)))
}

fn slope(degrees: [f32; 3]) -> (Scene, Vec3) {
    let pose = Pose::IDENTITY.turned(degrees);
    let ground = Solid::new(Shape::Plane).placed(pose);
    let scene = Scene::default().ambient([0.0, -10.0, 0.0]).solid(ground);
    (scene, pose.rotation * Vec3::Y)
}

#[test]
fn both_soles_lie_on_a_slope_whether_standing_or_running_up_it() {
    let (scene, normal) = slope([15.0, 0.0, 20.0]);
    for input in [Input::default(), Input::default().moving([0.0, 1.0])] {
        for mut walk in walks(&scene, Vec3::ZERO) {
            let mut feet = Feet::new();
            walk.run(1.5, input, |walk| feet.update(walk));
            for side in ["Left", "Right"] {
                let ankle = feet.at(&format!("{side}Foot"));
                assert_about(ankle.dot(normal), ANKLE_HEIGHT, 0.005);
                assert_about(feet.at(&format!("{side}ToeBase")).dot(normal), 0.02, 0.005);
            }
        }
    }
}

#[test]
fn astride_a_kerb_the_pelvis_drops_and_each_foot_has_its_own_level() {
    let kerb = block(Vec3::new(-5.0, 0.0, -0.02), Vec3::new(5.0, 0.2, 5.0));
    for mut walk in walks(&flat().solid(kerb), Vec3::Y * 0.2) {
        let mut feet = Feet::new();
        walk.run(1.0, Input::default(), |walk| feet.update(walk));
        assert_near(feet.at("RightFoot"), [0.0, 0.2 + ANKLE_HEIGHT, 0.1], 0.005);
        assert_near(feet.at("LeftFoot"), [0.0, ANKLE_HEIGHT, -0.1], 0.005);
        assert_about(feet.at("Hips").y, 0.98, 0.005);
    }
}

#[test]
fn on_stairs_the_pelvis_glides_up_and_down() {
    const RISER: f32 = 0.25;
    let mut scene = flat();
    for step in [0.0, 1.0, 2.0, 3.0] {
        let min = Vec3::new(1.0 + 0.5 * step, 0.0, -3.0);
        scene = scene.solid(block(
            min,
            Vec3::new(6.0 - 0.5 * step, RISER * (step + 1.0), 3.0),
        ));
    }
    for mut walk in walks(&scene, Vec3::ZERO) {
        walk.settings.walk_speed = 2.0;
        let mut feet = Feet::new();
        let mut heights = Vec::new();
        walk.run(4.0, Input::default().moving([0.0, 1.0]), |walk| {
            feet.update(walk);
            heights.push(feet.at("Hips").y);
        });
        assert_about(heights.iter().copied().fold(0.0, f32::max), 1.98, 0.01);
        assert_about(*heights.last().unwrap(), 0.98, 0.01);
        // The stairs rise at 1 m/s on average. A pop would be a riser in one tick: 7.5 to 60 m/s.
        let speeds = heights
            .windows(2)
            .map(|h| (h[1] - h[0]).abs() / walk.dt as f32);
        let fastest = speeds.fold(0.0, f32::max);
        assert!(fastest < 3.5, "{fastest} m/s with ticks of {}", walk.dt);
    }
}

#[test]
fn in_the_air_the_animation_is_left_alone() {
    let (scene, _) = slope([0.0, 0.0, 25.0]);
    for mut walk in walks(&scene, Vec3::ZERO) {
        let mut feet = Feet::new();
        walk.run(0.5, Input::default(), |walk| feet.update(walk));
        walk.character.velocity = walk.character.up * 8.0;
        walk.run(0.6, Input::default(), |walk| feet.update(walk));
        let origin = walk.frame.to_local(walk.character.position);
        assert_near(
            feet.at("RightFoot") - origin,
            [0.0, ANKLE_HEIGHT, 0.1],
            0.002,
        );
    }
}
