//! Other people's levels, with pairs of points that Detour joins, and the length of its path.

use std::path::PathBuf;

use anydown::glam::Vec3;
use anydown::nav::{Agent, Move};
use anydown::{Pose, formats};

use crate::{Course, turned};

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn a_walker_arrives_where_detour_does_at_any_up_by_a_way_as_short() {
    let folder = PathBuf::from(std::env::var("ANYDOWN_TEST_DATA").unwrap()).join("levels");
    for (index, name) in (1..).zip(["dungeon", "nav_test", "undulating", "zdm2"]) {
        let pose = Pose::IDENTITY.turned([37.0, 11.0, 64.0].map(|degrees| degrees * index as f32));
        let scene = formats::load(folder.join(format!("{name}.toml")))
            .unwrap()
            .scene;
        let course = Course::new(turned(scene, pose), Agent::new([Move::Walk, Move::Step]));
        let pairs = std::fs::read_to_string(folder.join(format!("{name}.pairs.csv"))).unwrap();
        let mut ratios = Vec::new();
        for row in pairs.lines().skip(1).step_by(2) {
            let numbers =
                Vec::from_iter(row.split(',').map(|number| number.parse::<f32>().unwrap()));
            let [from, to] = [0, 3].map(|first| pose.to_world(Vec3::from_slice(&numbers[first..])));
            ratios.push(course.travel(from, to).0.length / numbers[6]);
        }
        ratios.sort_by(f32::total_cmp);
        assert!(ratios[ratios.len() * 9 / 10] < 1.03, "{name}: {ratios:?}");
    }
}
