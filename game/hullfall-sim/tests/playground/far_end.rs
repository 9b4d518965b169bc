//! The wall, the planet and the drum.

use anydown::glam::Vec3;
use anydown::motion::{Button, Event, Input, Stance};

use crate::visitor::{Visitor, assert_near};

fn forward(_: &Visitor) -> Input {
    Input::default().moving([0.0, 1.0])
}

#[test]
fn the_wall_is_run_up_from_the_spawn_and_each_of_its_stations_works() {
    let mut me = Visitor::in_frame_of("avenue", [0.0, 0.0, 7.0]);
    me.play(
        |me| forward(me).hold(Button::Sprint),
        |me| me.ground() == "wall belt",
    );
    assert!(me.character().up.distance(Vec3::Z) < 0.01);
    me.hold(Input::default(), 0.6);
    assert_near(me.velocity().y, 3.0, 0.05);

    let mut me = Visitor::in_frame_of("wall steps", [-8.0, 0.0, -1.0]);
    me.walk(&[[-8.0, 1.5, -7.0], [-8.0, 0.0, -10.4]]);
    me.play(
        |me| me.along(Vec3::NEG_Z).hold(Button::Crouch),
        |me| me.position().z < -17.0,
    );
    me.walk(&[[0.0, 0.05, -24.0]]);
    assert_eq!(me.stars(), 2);

    me.teleport([2.0, 0.1, -24.0]);
    me.hold(me.along(Vec3::NEG_Z).moving([-0.5, 0.0]), 1.0);
    assert!(
        me.character().facing.distance(Vec3::NEG_X) < 0.01,
        "the body faces its movement"
    );

    me.teleport([7.0, 0.0, -0.5]);
    me.play(|me| me.along(Vec3::NEG_Z), |me| me.position().z < -3.0);
    me.wait(|me| me.position().z < -10.0);
    me.teleport([7.0, 3.0, -14.0]);
    assert!(
        me.events
            .iter()
            .any(|event| matches!(event, Event::Bounced { .. }))
    );
}

/// Returns the point at this latitude and longitude, in degrees, and this far from the planet's centre.
fn on_planet(latitude: f32, longitude: f32, radius: f32) -> [f32; 3] {
    let (height, width) = latitude.to_radians().sin_cos();
    let (x, z) = longitude.to_radians().sin_cos();
    (Vec3::new(x * width, height, z * width) * radius).to_array()
}

#[test]
fn the_planets_lake_tower_and_platform_each_have_a_star() {
    let mut me = Visitor::in_frame_of("planet ground", on_planet(70.0, 20.0, 8.0));
    let lake_bed = on_planet(15.0, 20.0, 5.0);
    me.play(
        |me| me.toward(lake_bed),
        |me| me.stance() == Stance::Swimming,
    );
    me.play(
        |me| me.toward(lake_bed).hold(Button::Crouch),
        |me| me.stars() == 1,
    );

    let tower_top = on_planet(35.0, 115.0, 11.3);
    me.wait(|me| me.position().length() > 6.2);
    me.play(
        |me| me.toward(tower_top),
        |me| me.stance() == Stance::Climbing,
    );
    me.walk(&[tower_top]);
    assert_eq!(me.stars(), 2);

    me.teleport(on_planet(30.0, -70.0, 8.0));
    me.jump(|_| Input::default(), |me| me.stance() == Stance::Grounded);
    assert_eq!(me.ground(), "planet platform");
    assert_eq!(me.stars(), 3);
}

#[test]
fn root_motion_moves_the_player_round_the_planet_at_the_clips_speed() {
    let mut me = Visitor::in_frame_of("planet ground", on_planet(0.0, 165.0, 8.1));
    let start = me.position();
    // The clip lasts 4/3 s, in which it goes 4 m forward and as far left as right.
    let east = Vec3::Y.cross(start);
    me.step(me.along(east).moving([0.0, 0.0]));
    me.hold(forward(&me), 4.0 / 3.0);
    assert_near(start.angle_between(me.position()) * 8.3, 4.0, 0.2);
    assert_eq!(me.ground(), "root motion floor");
}

#[test]
fn the_planets_ring_leads_back_to_the_start() {
    let mut me = Visitor::in_frame_of("planet ground", on_planet(-30.0, -90.0, 8.0));
    me.play(
        |me| me.toward([-8.0, 0.0, 0.0]),
        |me| me.stance() == Stance::Rail,
    );
    me.land();
    me.hold(Input::default(), 1.0);
    assert_eq!(me.ground(), "avenue");
    assert!(me.character().position.z > 0.0);
    assert_eq!(me.character().health, 100.0);
}

#[test]
fn the_drum_is_walked_into_and_round_and_a_jump_in_it_lands_spinward() {
    // The drum's frame has its axis along Y, and the avenue's down along Z.
    let mut me = Visitor::in_frame_of("drum wall", [0.0, 12.0, 12.0]);
    me.walk(&[[0.0, 0.0, 12.0]]);
    me.hold(Input::default(), 0.5);
    let start = me.position();
    me.jump(|_| Input::default(), |me| me.stance() == Stance::Grounded);
    // Seen from outside, the jump is a chord, while the floor turns on at 1 rad/s. The lower
    // sphere's centre is 11.7 m from the axis.
    let slope = 7.5f32 / 11.7;
    let drift = 2.0 * slope.atan() - 2.0 * slope / (1.0 + slope * slope);
    assert_near(start.cross(me.position()).y / 144.0, drift.sin(), 0.01);

    me.step(me.along(Vec3::X));
    me.play(forward, |me| me.stars() == 1);
    assert!(me.character().up.y < -0.9);
}
