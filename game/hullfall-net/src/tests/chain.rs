//! Co-op in a chain of spheres.

use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Input};
use hullfall_sim::tuning::{self, DT};

use super::link;
use crate::simulated::SimulatedNetwork;
use crate::{Host, World};

/// The path along which one guest draws one player.
struct DrawnPath {
    guest: usize,
    seat: u8,
    expected_speed: f32,
    /// Each time, with the position in the first sphere's frame.
    points: Vec<(f64, Vec3)>,
}

impl DrawnPath {
    fn new(guest: usize, seat: u8, expected_speed: f32) -> Self {
        Self {
            guest,
            seat,
            expected_speed,
            points: Vec::new(),
        }
    }

    fn sample(&mut self, game: &mut SimulatedNetwork) {
        let frame = game.frame(self.guest).unwrap();
        let position = game.drawn_position(self.guest, self.seat).unwrap();
        let zone_offset = frame.arena.offset_from(0).unwrap();
        self.points.push((frame.later.time, position - zone_offset));
    }

    /// Checks that each step is within half a tick of walking of where it should be.
    fn assert_steady(&self, direction: Vec3) {
        let tolerance = tuning::player().walk_speed * DT as f32 * 0.5;
        for pair in self.points.windows(2) {
            let (start_time, start) = pair[0];
            let (end_time, end) = pair[1];
            let expected = direction * self.expected_speed * (end_time - start_time) as f32;
            assert!((end - start).distance(expected) < tolerance, "{pair:?}");
        }
    }
}

#[test]
fn a_guest_makes_the_world_from_its_seed_and_watches_a_friend_cross_a_bridge_without_a_jolt() {
    let world = World::generate("spheres", 3).unwrap().unwrap();
    let to_next = world.arena.offset_from(1).unwrap();
    let along = to_next.normalize();
    let before_the_middle = to_next * 0.5 - along * 8.0;
    let to_wall = along.any_orthonormal_vector() * 6.5;
    let mut game = SimulatedNetwork::new(Host::new(world.clone()), link(120), 1);
    for (name, cached, side) in [("Walker", Some(&world), 1.0), ("Watcher", None, -1.0)] {
        let character = Character::new(before_the_middle + to_wall * side, along);
        game.server
            .host
            .set_start_state(ControllerKind::Walker, character, tuning::player());
        let guest = game.add_guest(name, cached);
        game.wait_until(|game| game.drawn_position(guest, 0).is_some());
    }
    game.run_for(2.0);

    let corrections = game.client(0).stats().corrections;
    game.set_controls(0, Input::default().moving([0.0, 1.0]));
    game.run_for(0.6);
    let walk_speed = tuning::player().walk_speed;
    let mut paths = [
        DrawnPath::new(0, 0, walk_speed),
        DrawnPath::new(1, 0, walk_speed),
        DrawnPath::new(0, 1, 0.0),
    ];
    for _ in 0..80 {
        game.run_for(0.05);
        for path in &mut paths {
            path.sample(&mut game);
        }
    }
    for path in &paths {
        path.assert_steady(along);
    }
    assert_eq!(game.frame(0).unwrap().arena.zone(), 1);
    assert_eq!(game.frame(1).unwrap().arena.zone(), 0);
    assert_eq!(game.client(0).stats().corrections, corrections);
}
