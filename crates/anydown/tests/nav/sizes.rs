//! Agents from 0.1 m to 10 m tall, in levels of their own scale.

use anydown::glam::Vec3;

use anydown::nav::Agent;
use anydown::{Pose, Scene};

use crate::{Course, block, scaled_settings, turned};

/// A wall with a doorway, then four stairs up to a terrace, then a gap of 2 m to a platform.
fn obstacle_course(scale: f32, door_width: f32) -> Scene {
    let jamb = |side: f32| {
        (
            [0.0, 2.0, side * (door_width * 0.5 + 5.0)],
            [0.1, 4.0, 10.0],
        )
    };
    let stairs = (1..=4).map(|step| {
        (
            [6.0 + step as f32 * 0.15, 0.1 * step as f32, 3.0],
            [4.0 - step as f32 * 0.3, 0.2 * step as f32, 2.0],
        )
    });
    let others = [
        ([-1.0, -0.5, 0.0], [18.0, 1.0, 20.0]),
        jamb(-1.0),
        jamb(1.0),
        ([12.0, 0.4, 3.0], [4.0, 0.8, 4.0]),
    ];
    let solids = stairs.chain(others).map(|(center, size)| {
        block(
            center.map(|part| part * scale),
            size.map(|part| part * scale),
        )
    });
    solids.fold(
        Scene::default().ambient([0.0, -10.0 * scale, 0.0]),
        Scene::solid,
    )
}

#[test]
fn every_size_of_agent_fits_the_doors_steps_and_jumps_of_its_own_scale() {
    for (index, scale) in [0.1 / 1.8, 0.4, 10.0 / 1.8].into_iter().enumerate() {
        let pose = Pose::IDENTITY.turned([50.0, 20.0, 110.0].map(|degrees| degrees * index as f32));
        let [from, to] = [Vec3::new(-6.0, 0.0, -5.0), Vec3::new(12.0, 0.8, 3.0)]
            .map(|point| pose.to_world(point * scale));
        let agent = Agent::walker().settings(scaled_settings(scale));
        let course =
            |door_width: f32| Course::new(turned(obstacle_course(scale, door_width), pose), agent);
        let open = course(0.7);
        let (_, character) = open.follow(open.request(from, to), 15.0);
        assert!(character.position.distance(to) < 0.5 * scale);
        let shut = course(0.55);
        let route = shut.route(from, to);
        assert!(
            route.is_none_or(|route| route.length > 28.0 * scale),
            "it can only jump round the wall's end"
        );
    }
}
