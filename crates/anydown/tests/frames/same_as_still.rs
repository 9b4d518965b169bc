//! Random play with every move, in a level that hurtles and tumbles, against the same play in a still one.

use anydown::actor::Controller;
use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind};
use anydown::space::Motion;
use anydown::{Area, Level, Placement, Pose, Shape, Source};

use crate::playground::{self, HALF_WIDTH, RandomPlayer};
use crate::support::{in_cube, random, rotation};

const PLAYS: u64 = 120;
const SECONDS: f64 = 2.5;

/// Returns the playground, with its gravity, riding on `frame`.
fn playground_on(frame: &Placement) -> Level {
    let mut deck = Source::new("deck", Shape::Plane).strength(10.0);
    deck.area_only = true;
    let cabin = Area::new("cabin", Shape::sphere(HALF_WIDTH * 4.0), ["deck"]);
    let mut scene = playground::scene()
        .ambient(Vec3::ZERO)
        .source(deck)
        .area(cabin);
    macro_rules! hang {
        ($($list:ident),*) => {$(
            for item in &mut scene.$list {
                item.placement = item.placement.within(frame);
            }
        )*};
    }
    hang!(sources, areas, solids, triggers, waters, rails);
    Level::new(scene).unwrap()
}

/// Plays with this seed on `frame`, and returns the path of the feet in that frame.
fn play(seed: u64, kind: ControllerKind, frame: &Placement) -> Vec<Vec3> {
    let level = playground_on(frame);
    let controller = Controller::new(kind, playground::settings()).unwrap();
    let moves = playground::own_moves();
    let dt = 1.0 / [30.0, 60.0, 240.0][seed as usize % 3];
    let feet = in_cube(&mut random(seed), 6.0) * Vec3::new(1.0, 0.2, 1.0) + Vec3::Y * 1.2;
    let start = frame.at_time(0.0).pose;
    let mut character = Character::new(start.to_world(feet), start.rotation * Vec3::X);
    let mut player = RandomPlayer::new(seed);
    let ticks = 0..(SECONDS / dt) as u32;
    ticks
        .map(|tick| {
            let time = f64::from(tick) * dt;
            // The player is given a copy, so that it does not teleport the character.
            let mut input = player.next_input(&mut { character });
            input.aim = input.aim.map(|aim| frame.at_time(time).pose.rotation * aim);
            controller.step(
                &mut character,
                &input,
                &level.surroundings(time, dt).moves(&moves),
            );
            frame.at_time(time + dt).pose.to_local(character.position)
        })
        .collect()
}

#[test]
fn every_move_goes_as_it_would_in_a_still_level() {
    for kind in [
        ControllerKind::Walker,
        ControllerKind::Skater,
        ControllerKind::Flyer,
    ] {
        let mut parted_when_moving = Vec::new();
        let mut parted_when_distant = Vec::new();
        for seed in 0..PLAYS {
            let mut rng = random(seed);
            let motion = Motion::default()
                .velocity(in_cube(&mut rng, 150.0))
                .spin(in_cube(&mut rng, 60.0))
                .shuttle(in_cube(&mut rng, 50.0), 6.0, 0.0);
            let still = Placement::from(Pose::new(Vec3::ZERO, rotation(&mut rng)));
            let moving = still.clone().moving(motion);
            let distant =
                Pose::new(moving.at_time(SECONDS).pose.position, still.pose.rotation).into();
            let path = play(seed, kind, &still);
            for (frame, parted) in [
                (moving, &mut parted_when_moving),
                (distant, &mut parted_when_distant),
            ] {
                let other = play(seed, kind, &frame);
                if path.iter().zip(other).any(|(a, b)| a.distance(b) > 0.02) {
                    parted.push(seed);
                }
            }
        }
        // Rounding can decide whether a foot catches an edge, and two plays then part. That happens
        // in a level that is merely as far from the origin too.
        assert!(
            parted_when_moving.len()
                <= (parted_when_distant.len() * 3 / 2 + 2).min(PLAYS as usize / 4),
            "{kind:?}: {parted_when_moving:?} against {parted_when_distant:?}"
        );
    }
}
