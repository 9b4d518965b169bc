//! Co-op in a chain of spheres.

use std::time::Duration;

use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Input};
use hullfall_sim::tuning::{self, DT};

use super::link;
use crate::rehearsal::Rehearsal;
use crate::{Host, World};

#[test]
fn a_guest_makes_the_world_from_its_seed_and_watches_a_friend_cross_a_bridge_without_a_jolt() {
    let world = World::generate("spheres", 3).unwrap().unwrap();
    let to_next = world.arena.offset_from(1).unwrap();
    let (along, mut game) = (
        to_next.normalize(),
        Rehearsal::new(Host::new(world.clone()), link(120), 1),
    );
    let in_bridge = |side: f32| {
        Character::new(
            to_next * 0.5 - along * 8.0 + along.any_orthonormal_vector() * 6.5 * side,
            along,
        )
    };
    for (index, (name, at_hand, side)) in [("Walker", Some(&world), 1.0), ("Watcher", None, -1.0)]
        .into_iter()
        .enumerate()
    {
        game.server
            .host
            .open_with(ControllerKind::Walker, in_bridge(side), tuning::player());
        game.add(&game.server.invite(), name, at_hand);
        game.wait_until(|game| game.drawn(index, 0).is_some());
    }
    game.wait(2.0);

    let corrections = game.client(0).stats().corrections;
    game.steer(0, Input::default().moving([0.0, 1.0]));
    game.wait(0.6);
    // Where each of them draws each, in the first sphere's frame, and when.
    let mut seen = [(0, 0), (1, 0), (0, 1)].map(|pair| (pair, Vec::<(f64, Vec3)>::new()));
    for _ in 0..80 {
        game.wait(0.05);
        for ((index, seat), track) in &mut seen {
            let frame = game.client(*index).frame(Duration::ZERO).unwrap();
            track.push((
                frame.later.time,
                game.drawn(*index, *seat).unwrap() - frame.arena.offset_from(0).unwrap(),
            ));
        }
    }
    for ((_, seat), track) in &seen {
        let speed = if *seat == 0 {
            tuning::player().walk_speed
        } else {
            0.0
        };
        for pair in track.windows(2) {
            let expected = along * speed * (pair[1].0 - pair[0].0) as f32;
            assert!(
                (pair[1].1 - pair[0].1).distance(expected) < 6.0 * DT as f32 * 0.5,
                "{pair:?}"
            );
        }
    }
    assert_eq!(
        [0, 1].map(|index| game
            .client(index)
            .frame(Duration::ZERO)
            .unwrap()
            .arena
            .zone()),
        [1, 0]
    );
    assert_eq!(game.client(0).stats().corrections, corrections);
}
