use std::path::Path;

use anydown::glam::Vec3;

use crate::support::{assert_near, moved, world_turns};

#[test]
fn every_worked_case_holds_in_any_turn_of_the_world() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let table = std::fs::read_to_string(folder.join("expected.csv")).unwrap();
    assert_eq!(table.lines().count(), 46);
    for row in table.lines().skip(1) {
        let (file, numbers) = row.split_once(',').unwrap();
        let numbers: Vec<f32> = numbers
            .split(',')
            .map(|number| number.parse().unwrap())
            .collect();
        let point = Vec3::from_slice(&numbers);
        let expected = Vec3::from_slice(&numbers[3..]);
        let scene = anydown::formats::load(folder.join(file)).unwrap().scene;
        println!("{row}");
        assert_near(
            scene.field().unwrap().gravity(point, 0.0),
            expected,
            1e-3 + expected.length() * 1e-5,
        );
        // Some cases lie exactly on a step in the profile, where a turn's rounding could fall either side.
        let steady = |field: &anydown::Field| {
            Vec3::AXES.iter().all(|&axis| {
                field
                    .gravity(point + axis * 1e-3, 0.0)
                    .distance(field.gravity(point - axis * 1e-3, 0.0))
                    < 0.1
            })
        };
        for turn in world_turns().filter(|_| steady(&scene.field().unwrap())) {
            let turned = moved(scene.clone(), anydown::Pose::new(Vec3::ZERO, turn))
                .field()
                .unwrap();
            assert_near(
                turned.gravity(turn * point, 0.0),
                turn * expected,
                5e-3 + expected.length() * 1e-5,
            );
        }
    }
}
