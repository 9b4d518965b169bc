//! Frames that a game moves.

use anydown::collision::{Collision, Ray};
use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Input};
use anydown::space::{FrameId, Moving};
use anydown::{Level, Pose, Query};

use crate::flight::{Flight, flights, ship, ship_id};
use crate::support::{assert_near, degrees, in_cube, random, scene};

#[test]
fn passengers_do_not_feel_a_ship_that_is_thrown_about() {
    for (seed, mut flight) in (0..).zip(flights(&ship("", ""), [2.0, 0.0, 5.0])) {
        let mut rng = random(seed);
        let mut state = Moving::default();
        let mut input = Input::default();
        for tick in 0..flight.ticks_in(4.0) {
            if tick % flight.ticks_in(0.3) == 2 {
                state.velocity += in_cube(&mut rng, 40.0);
                state.spin = in_cube(&mut rng, 2.0);
            }
            if tick == flight.ticks_in(1.0) {
                input = input.press(Button::Jump);
            }
            state = state.after(flight.dt as f32);
            let span = flight.time()..flight.time() + flight.dt;
            flight
                .level
                .move_frame_to(ship_id(), state.pose, span)
                .unwrap();
            flight.step(&input);
            input = input.continued();

            let flown = (flight.time() as f32 - 1.0).clamp(0.0, 1.0);
            let height = 5.0 * flown * (1.0 - flown);
            assert_near(flight.feet(), [2.0, height - 2.0, 5.0], 0.02);
        }
        assert!(degrees(flight.local(flight.character.facing), Vec3::X) < 0.1);
        assert_eq!(flight.character.health, 100.0);
    }
}

#[test]
fn one_call_moves_all_that_rides_on_a_frame_and_nothing_else() {
    let extras = "[[frame]]\nname = 'turret'\nparent = 'ship'\nposition = [0, 9, 0]\n\
                  [[marker]]\ntag = 'gun'\nparent = 'turret'\nposition = [1, 0, 0]\n\
                  [[trigger]]\ntag = 'door'\nparent = 'ship'\nshape = { type = 'sphere', radius = 1 }\n\
                  [[solid]]\nshape = { type = 'sphere', radius = 1 }\nposition = [100, -20, 0]";
    let mut level = Level::new(scene(&(ship("", "") + extras))).unwrap();
    let pose = Pose::new(
        [100.0, 0.0, 0.0],
        Quat::from_rotation_y(std::f32::consts::FRAC_PI_2),
    );
    level
        .place_frame(ship_id(), Moving::still(pose), 3.0)
        .unwrap();
    level
        .place_frame(
            FrameId::named("turret"),
            Moving::still(Pose::at([0.0, 7.0, 0.0])),
            3.0,
        )
        .unwrap();

    let scene = &level.scene;
    assert_near(
        scene.markers[0].placement.at_time(4.0).pose.position,
        [100.0, 7.0, -1.0],
        1e-4,
    );
    assert_near(
        scene.triggers[0].placement.at_time(4.0).pose.position,
        pose.position,
        1e-4,
    );
    let inside = Query::new([107.0, 1.0, 0.0], 4.0);
    assert_near(level.field.sample(inside).gravity, [0.0, -10.0, 0.0], 1e-4);
    assert_eq!(level.field.gravity([0.0, 1.0, 0.0], 4.0), Vec3::ZERO);
    assert_eq!(
        level.field.sample(inside.outside(ship_id())).gravity,
        Vec3::ZERO
    );

    let down = Ray::new([100.0, 1.0, 0.0], Vec3::NEG_Y, 50.0);
    assert_near(
        level.world.cast(&down, 4.0).unwrap().point,
        pose.position,
        1e-3,
    );
    let beyond = level.outside(ship_id()).cast(&down, 4.0).unwrap();
    assert_near(beyond.point, [100.0, -19.0, 0.0], 1e-3);
}

#[test]
fn a_saved_frame_continues_to_the_same_bits() {
    let fly = |flight: &mut Flight, ticks: u32| {
        for _ in 0..ticks {
            let mut state = flight.level.frame_at(ship_id(), flight.time()).unwrap();
            state.velocity += state.pose.rotation * Vec3::Z;
            state.spin = Vec3::new(0.3, 0.7, 0.1);
            let span = flight.time()..flight.time() + flight.dt;
            flight
                .level
                .move_frame(ship_id(), state.after(flight.dt as f32), span)
                .unwrap();
            flight.step(&Input::default().moving([0.3, 1.0]).press(Button::Jump));
        }
    };
    let text = ship("", "");
    for (mut flight, mut loaded) in flights(&text, [0.0; 3]).zip(flights(&text, [0.0; 3])) {
        fly(&mut flight, 50);
        let saved = (
            flight.character,
            flight.level.frame_at(ship_id(), flight.time()).unwrap(),
        );
        let (character, frame) =
            postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap();
        loaded.character = character;
        loaded.tick = flight.tick;
        loaded
            .level
            .place_frame(ship_id(), frame, flight.time())
            .unwrap();
        fly(&mut flight, 50);
        fly(&mut loaded, 50);
        assert_eq!(loaded.character, flight.character);
    }
}

#[test]
fn a_wrong_move_is_refused_and_changes_nothing() {
    let mut level = Level::new(scene(&ship("position = [1, 2, 3]", ""))).unwrap();
    let unknown = level.move_frame_to(FrameId::named("boat"), Pose::IDENTITY, 0.0..1.0);
    assert!(
        unknown
            .unwrap_err()
            .to_string()
            .contains("the scene has no such frame")
    );
    assert!(
        level
            .move_frame_to(ship_id(), Pose::at([f32::NAN; 3]), 0.0..1.0)
            .is_err()
    );
    assert!(
        level
            .move_frame_to(ship_id(), Pose::IDENTITY, 1.0..0.0)
            .is_err()
    );
    assert_eq!(
        level.frame_at(ship_id(), 5.0),
        Some(Moving::still(Pose::at([1.0, 2.0, 3.0])))
    );
}
