//! Saving and restoring the rig, and what it makes of bad input.

use anydown::Pose;
use anydown::glam::{Quat, Vec2, Vec3};
use anydown::motion::{Button, CameraRig, CameraTarget};
use rand::RngExt;

use crate::stage::{FLAT, STILL, block, stages};
use crate::support::{assert_near, random};
use crate::walk::action_camera;

#[test]
fn a_rig_that_is_saved_and_restored_in_every_frame_gives_the_same_bits() {
    let text = [
        FLAT,
        &block([-99.0, 5.0, -99.0], [99.0, 6.0, 99.0]),
        &block([0.5, 0.0, 1.0], [3.0, 5.0, 4.0]),
        "[[camera_zone]]\nshape = { type = 'sphere', radius = 4 }\nposition = [4, 2, -4]\nside_on = [0, 0, 1]\n",
        "[[camera_zone]]\nshape = { type = 'sphere', radius = 4 }\nposition = [-4, 2, 0]\nviewpoint = [0, 2, 6]\nfield_of_view = 30\n",
    ]
    .concat();
    let stages = || stages(&text, [0.0; 3], action_camera()).skip(4).take(3);
    for (mut original, mut restored) in stages().zip(stages()) {
        let mut rng = random(2);
        let mut stick = Vec2::X;
        for frame in 0..900 {
            restored.rig = if frame % 2 == 0 {
                serde_json::from_str(&serde_json::to_string(&restored.rig).unwrap()).unwrap()
            } else {
                postcard::from_bytes(&postcard::to_allocvec(&restored.rig).unwrap()).unwrap()
            };
            if frame % 50 == 49 {
                stick = Vec2::from_angle(rng.random_range(0.0..6.3));
            }
            let look = if frame % 200 < 30 { 2.0 } else { 0.0 };
            let [expected, found] = [&mut original, &mut restored].map(|stage| {
                stage.press = (frame % 170 == 100).then_some(Button::Flip);
                stage.rig.look(look, 0.0);
                stage.step(stick).camera
            });
            assert_eq!(expected, found);
            assert_eq!(original.rig, restored.rig);
        }
    }
}

#[test]
fn a_damaged_save_is_refused_with_its_cause() {
    let mut stage = stages(FLAT, [0.0; 3], action_camera()).next().unwrap();
    stage.step(STILL);
    let cases = [
        ("/format", serde_json::json!(7), "format 7"),
        ("/settings/lag", serde_json::json!(-1), "`lag` is -1"),
        (
            "/state/view",
            serde_json::json!([0, 0, 0, 0]),
            "not a valid pose",
        ),
    ];
    for (pointer, value, phrase) in cases {
        let mut saved = serde_json::to_value(&stage.rig).unwrap();
        *saved.pointer_mut(pointer).unwrap() = value;
        let error = serde_json::from_value::<CameraRig>(saved).unwrap_err();
        assert!(error.to_string().contains(phrase), "{error}");
    }
}

#[test]
fn the_rig_recovers_from_numbers_that_are_not_finite_or_are_huge() {
    let text = FLAT.to_owned() + &block([2.0, 0.0, -2.0], [3.0, 3.0, 2.0]);
    for bad in [f32::NAN, f32::INFINITY, -1e30, 1e-40, 0.0] {
        let mut stage = stages(&text, [0.0; 3], action_camera()).next().unwrap();
        stage.step(STILL);
        stage.rig.look(bad, bad);
        assert!(stage.rig.steer([bad, 1.0]).movement.is_finite());
        let level = stage.level.clone();
        let targets = [
            CameraTarget::new(Pose::at([bad; 3]), 1.0),
            CameraTarget::new(Pose::new(Vec3::Y, Quat::from_array([bad; 4])), 1.0),
            CameraTarget::new(Pose::at(Vec3::Y), bad),
            CameraTarget::new(Pose::at(Vec3::Y), 0.5).velocity([bad; 3]),
        ];
        for target in targets {
            for dt in [0.016, f64::from(bad)] {
                let pose = stage
                    .rig
                    .follow_target(&target, &level.surroundings(0.0, dt));
                assert!(
                    pose.position.is_finite() && pose.rotation.is_normalized(),
                    "{target:?}"
                );
            }
        }
        stage.rig.cut();
        stage.character.facing = Vec3::NEG_Z;
        stage.rig.follow(
            &stage.character,
            stage.walker.settings(),
            &level.surroundings(0.0, 0.0),
        );
        assert_near(stage.after(1.0, STILL).boom(), [0.6, 0.8, 6.0], 0.01);
    }
}
