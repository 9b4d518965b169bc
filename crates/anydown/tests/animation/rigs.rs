//! Skeletons to test with. The rapier and avian tests share this file.
#![allow(dead_code, unreachable_pub, reason = "each test program uses a part")]

use anydown::Pose;
use anydown::animation::{Joint, JointTransform, Ragdoll, RagdollOptions, Skeleton};
use anydown::glam::{Affine3A, Quat, Vec3};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::support::{in_cube, outside_data, random, rotation};

/// A skeleton as the names, parents and rest positions of its joints, in the character's frame.
#[derive(Clone, Default)]
pub struct Sketch(pub Vec<(String, Option<usize>, Vec3)>);

impl Sketch {
    /// Adds joints that each hang from the one before, and returns the index of the last.
    pub fn chain(&mut self, mut parent: Option<usize>, joints: &[(&str, [f32; 3])]) -> usize {
        for &(name, position) in joints {
            self.0.push((name.to_owned(), parent, position.into()));
            parent = Some(self.0.len() - 1);
        }
        self.0.len() - 1
    }

    /// Adds a chain on the right, and its mirror image on the left.
    pub fn pair(&mut self, parent: &str, joints: &[(&str, [f32; 3])]) {
        for (side, sign) in [("Right", 1.0), ("Left", -1.0)] {
            let sided = format!("{side}{parent}");
            let is_parent = |(name, ..): &(String, _, _)| name == parent || *name == sided;
            let mut parent = self.0.iter().position(is_parent);
            for &(name, [x, y, z]) in joints {
                parent = Some(self.chain(parent, &[(&format!("{side}{name}"), [x * sign, y, z])]));
            }
        }
    }

    pub fn scaled(mut self, factor: f32) -> Self {
        for (_, _, position) in &mut self.0 {
            *position *= factor;
        }
        self
    }

    /// Returns the joints with random axes and scales, some of them mirrored, in a random order.
    pub fn joints(&self, seed: u64) -> Vec<Joint> {
        let mut rng = random(seed);
        let mut places: Vec<usize> = (0..self.0.len()).collect();
        places.shuffle(&mut rng);
        let mut frames: Vec<Affine3A> = Vec::new();
        let mut joints = vec![Joint::new("", None, Pose::IDENTITY); places.len()];
        for (index, (name, parent, position)) in self.0.iter().enumerate() {
            let parent_frame = parent.map_or(Affine3A::IDENTITY, |parent| frames[parent]);
            let scale = match parent {
                None => Vec3::splat(0.01),
                Some(_) if rng.random_bool(0.1) => Vec3::new(-1.0, 1.0, 1.0),
                Some(_) => Vec3::splat(rng.random_range(0.8..1.25)),
            };
            let rest = JointTransform {
                translation: parent_frame.inverse().transform_point3(*position),
                rotation: rotation(&mut rng),
                scale,
            };
            frames.push(parent_frame * affine(&rest));
            joints[places[index]] = Joint::new(name, parent.map(|parent| places[parent]), rest);
        }
        joints
    }

    pub fn skeleton(&self, seed: u64) -> Skeleton {
        Skeleton::new(&self.joints(seed)).unwrap()
    }
}

pub fn affine(local: &JointTransform) -> Affine3A {
    Affine3A::from_scale_rotation_translation(local.scale, local.rotation, local.translation)
}

pub fn ragdoll(skeleton: &Skeleton) -> Ragdoll {
    Ragdoll::new(skeleton, &RagdollOptions::default()).unwrap()
}

/// Returns a person of 1.8 m in a T-pose, with a root, collarbones, twist joints, fingers and IK
/// targets.
pub fn person() -> Sketch {
    let mut sketch = Sketch::default();
    sketch.chain(
        None,
        &[
            ("Root", [0.0; 3]),
            ("Hips", [0.0, 0.98, 0.0]),
            ("Spine", [0.0, 1.08, 0.0]),
            ("Spine1", [0.0, 1.2, 0.0]),
            ("Spine2", [0.0, 1.33, 0.0]),
            ("Neck", [0.0, 1.5, 0.0]),
            ("Head", [0.0, 1.6, 0.0]),
            ("HeadTop_End", [0.0, 1.8, 0.0]),
        ],
    );
    let leg = [
        ("UpLeg", [0.1, 0.92, 0.0]),
        ("Leg", [0.1, 0.5, -0.02]),
        ("Foot", [0.1, 0.08, 0.0]),
        ("ToeBase", [0.1, 0.02, -0.12]),
    ];
    sketch.pair("Hips", &leg);
    let arm = [
        ("Shoulder", [0.05, 1.44, 0.0]),
        ("Arm", [0.18, 1.44, 0.0]),
        ("ForeArm", [0.46, 1.44, 0.0]),
        ("Hand", [0.72, 1.44, 0.0]),
    ];
    sketch.pair("Spine2", &arm);
    sketch.pair("Arm", &[("ArmTwist", [0.32, 1.44, 0.0])]);
    for (finger, z) in [("Index", -0.03), ("Pinky", 0.03)] {
        sketch.pair(
            "Hand",
            &[(finger, [0.8, 1.44, z]), (finger, [0.85, 1.44, z])],
        );
    }
    let controls = [("FootIK", [0.1, 0.08, 0.0]), ("KneePole", [0.1, 0.5, -0.7])];
    sketch.pair("Root", &controls);
    sketch
}

/// Returns an animal with four legs and a tail. Its hind knees bend forward, and its front ones
/// backward.
pub fn animal() -> Sketch {
    let mut sketch = Sketch::default();
    let trunk = [
        ("a", [0.0, 0.7, 0.4]),
        ("b", [0.0, 0.72, 0.0]),
        ("c", [0.0, 0.72, -0.35]),
        ("d", [0.0, 0.85, -0.55]),
        ("e", [0.0, 0.95, -0.8]),
    ];
    sketch.chain(None, &trunk);
    let tail = [("t1", [0.0, 0.75, 0.6]), ("t2", [0.0, 0.75, 0.9])];
    sketch.chain(Some(0), &tail);
    for (parent, z, knee_z) in [("a", 0.4, 0.3), ("c", -0.35, -0.27)] {
        let names = ["hip", "knee", "paw"].map(|name| format!("{parent}_{name}"));
        let leg = [
            (&*names[0], [0.14, 0.65, z]),
            (&*names[1], [0.14, 0.35, knee_z]),
            (&*names[2], [0.14, 0.08, z]),
        ];
        sketch.pair(parent, &leg);
    }
    sketch
}

/// Returns a random tree of joints with no names, in the space that a character of 1.8 m fills.
pub fn random_tree(seed: u64) -> Sketch {
    let mut rng = random(seed);
    let mut sketch = Sketch::default();
    sketch.chain(None, &[("", [0.0, 1.0, 0.0])]);
    for index in 1..rng.random_range(2..50) {
        let parent = match rng.random_bool(0.7) {
            true => index - 1,
            false => rng.random_range(0..index),
        };
        let length = match index > 1 && rng.random_bool(0.1) {
            true => 0.0,
            false => 0.35,
        };
        let position = sketch.0[parent].2 + in_cube(&mut rng, 1.0) * length;
        let position = position.clamp(Vec3::new(-0.8, 0.2, -0.8), Vec3::new(0.8, 1.8, 0.8));
        sketch.chain(Some(parent), &[("", position.into())]);
    }
    sketch
}

/// Returns every node of the rogue's file, without its skin, turned to face −Z.
pub fn rogue() -> Vec<Joint> {
    const JSON_START: usize = 20;
    let bytes = std::fs::read(outside_data("characters/Rogue.glb")).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let file: serde_json::Value = serde_json::from_slice(&bytes[JSON_START..][..length]).unwrap();
    let nodes = file["nodes"].as_array().unwrap();
    let mut joints = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let is_parent = |other: &serde_json::Value| {
            let children = other["children"].as_array();
            children.is_some_and(|children| children.contains(&index.into()))
        };
        let parent = nodes.iter().position(is_parent);
        let vector = |key: &str| serde_json::from_value::<Vec3>(node[key].clone());
        let rotation = serde_json::from_value(node["rotation"].clone()).unwrap_or(Quat::IDENTITY);
        let rest = JointTransform {
            translation: vector("translation").unwrap_or(Vec3::ZERO),
            rotation: parent.map_or(Quat::from_xyzw(0.0, 1.0, 0.0, 0.0), |_| rotation),
            scale: vector("scale").unwrap_or(Vec3::ONE),
        };
        joints.push(Joint::new(node["name"].as_str().unwrap(), parent, rest));
    }
    joints
}
