//! Every build gives the bits that the commands give.
//!
//! The workspace's tests build glam with scalar maths and `libm`, as the commands do. `scripts/test`
//! runs this file once more with glam's default features, as a user's program has them. The digests
//! only show that builds agree: other tests say whether the results are right.

use std::hash::Hasher;

use anydown::motion::{
    Button, CameraRig, CameraSettings, Character, Input, Settings, Skater, Walker,
};
use anydown::worldgen::{Chain, Islands, Rules, digest};
use anydown::{Level, Pose};
use fnv::FnvHasher;

/// Continues an FNV-1a hash with the bits of each number, a word at a time.
fn mix(mut hash: u64, numbers: impl IntoIterator<Item = f32>) -> u64 {
    for number in numbers {
        let mut hasher = FnvHasher::with_key(hash ^ u64::from(number.to_bits()));
        hasher.write_u8(0);
        hash = hasher.finish();
    }
    hash
}

fn of_pose(hash: u64, pose: Pose) -> u64 {
    mix(
        mix(hash, pose.position.to_array()),
        pose.rotation.to_array(),
    )
}

/// A run of 20 s over a tumbling planet, with jumps and shifts, and the camera that follows it.
fn trace(step: impl Fn(&mut Character, &Input, &anydown::motion::Surroundings<'_>)) -> u64 {
    let text = "[[source]]\nname = 'home'\nshape = { type = 'box', size = [20, 14, 18], rounding = 5 }\n\
        rotation = [10, 20, 30]\nmotion = { spin = [3, 7, 2], orbit = { center = [9, 0, 0], axis = [1, 2, 0], period = 200 } }";
    let level = Level::new(
        anydown::formats::parse(text, anydown::formats::Syntax::Toml)
            .unwrap()
            .scene,
    )
    .unwrap();
    let mut character = Character::new([0.0, 12.0, 0.0], [1.0, 0.0, 0.0]);
    let mut camera = CameraRig::new(CameraSettings::default()).unwrap();
    let mut hash = 1;
    for tick in 0..1200 {
        let running = Input::default()
            .moving([0.2, 1.0])
            .turning(17.0)
            .aiming([0.3, 0.2, -1.0]);
        let input = match tick % 400 {
            100 => running.press(Button::Jump),
            200 => running.press(Button::Directional),
            230 => running.press(Button::ResetGravity),
            _ => running,
        };
        let around = level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0);
        step(&mut character, &input, &around);
        camera.look(0.3, 0.01);
        hash = of_pose(hash, Pose::new(character.position, character.rotation()));
        hash = of_pose(
            hash,
            camera.follow(&character, &Settings::default(), &around),
        );
    }
    hash
}

#[test]
fn controllers_and_the_camera() {
    let walker =
        trace(|character, input, around| _ = Walker::default().step(character, input, around));
    let skater =
        trace(|character, input, around| _ = Skater::default().step(character, input, around));
    assert_eq!(
        [walker, skater],
        [1719165638338325756, 12550799051581191710]
    );
}

#[test]
fn generated_worlds() {
    let sphere = Chain::new(7, 3, 200.0, Rules::default())
        .unwrap()
        .sphere(1)
        .unwrap();
    let islands = Islands::new(7, 3, 80.0, &Rules::default()).unwrap();
    assert_eq!(
        [digest(1, &sphere.scene), digest(1, &islands.scene)],
        [16198810057361054574, 12480092669452186296]
    );
}

#[test]
fn scene_files_and_gltf_nodes() {
    let scene = anydown::formats::load("tests/stored/format-1/scene.toml")
        .unwrap()
        .scene;
    assert_eq!(digest(1, &scene), 14834245841302149168);
}
