//! Vehicles online: driving, flying, and walking in a ship that another flies.

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Input, Stance};
use anydown::vehicle::VehicleState;
use hullfall_sim::tuning::{self, DT};

use super::{link, start_game, world};
use crate::simulated::{LinkConditions, SimulatedNetwork};
use crate::{Controls, GameButton, World};

const PILOT: usize = 0;
const PASSENGER: usize = 1;
/// The ship's acceleration at full thrust, in m/s².
const THRUST: f32 = 25.0;
/// Where the crate rests in the cabin.
const CRATE: Vec3 = Vec3::new(-4.0, 0.5, 8.0);

/// Returns a ship in empty space, with its deck at the origin. Players begin beside the seat.
fn ship(more: &str) -> World {
    world(&format!(
        "spawn = [{{ position = [0, 0, -1.5], facing = [0, 0, -1] }}]
        vehicle = [{{ name = 'ship', kind = 'ship', seat = [0, 0, -3], ship = {{ thrust = {THRUST}, max_speed = 300 }} }}]
        solid = [{{ parent = 'ship', shape = {{ type = 'box', size = [12, 6, 24] }}, position = [0, 3, 0], inside = true, thickness = 0.3 }}]
        source = [{{ name = 'deck', parent = 'ship', shape = 'plane', strength = 12, solid = false, area_only = true }}]
        area = [{{ parent = 'ship', shape = {{ type = 'box', size = [12.4, 6.4, 24.4] }}, position = [0, 3, 0], sources = ['deck'] }}]
        body = [{{ parent = 'ship', shape = {{ type = 'box', size = [1, 1, 1] }}, position = {CRATE}, mass = 20 }}]
        {more}"
    ))
}

fn forward() -> Input {
    Input::default().moving([0.0, 1.0])
}

fn mount() -> Input {
    Input::default().press(Button::Mount)
}

/// Returns a game in which the first guest is at the helm.
fn crewed(world: &World, conditions: LinkConditions) -> SimulatedNetwork {
    let mut game = start_game(world, conditions, &["Pilot", "Passenger"]);
    game.run_for(1.0);
    game.set_controls(PILOT, mount());
    game.run_for(0.6);
    assert_eq!(game.host_character(0).stance, Stance::Seated);
    game
}

/// Returns a game in which the ship has thrust for 8 s, and coasts.
fn cruising(world: &World, round_trip_ms: u64) -> SimulatedNetwork {
    let mut game = crewed(world, link(round_trip_ms));
    game.set_controls(PILOT, forward());
    game.run_for(8.0);
    game.set_controls(PILOT, Input::default());
    game.run_for(1.0);
    let speed = game.host_vehicle().velocity.length();
    assert!((speed - THRUST * 8.0).abs() < 1.0, "{speed}");
    game
}

/// Returns the input of a pilot who changes thrust and turn about three times a second.
fn aerobatics(tick: u32) -> Input {
    let phase = (tick / 20) as f32;
    let aim =
        Quat::from_rotation_y(phase.sin() * 2.0) * Quat::from_rotation_x(phase.cos()) * Vec3::NEG_Z;
    (Input::default().moving([(phase * 2.0).sin(), (phase * 3.0).cos()])).aiming(aim)
}

impl SimulatedNetwork {
    fn host_vehicle(&self) -> VehicleState {
        self.server.host.game().physics().fleet().states()[0]
    }

    /// Returns where the host has a player, in the vehicle's frame.
    fn host_aboard(&self, seat: u8) -> Vec3 {
        self.host_vehicle()
            .pose
            .to_local(self.host_character(seat).position)
    }

    /// Returns where a guest draws a player, in the frame of the vehicle as it is drawn.
    fn drawn_aboard(&mut self, guest: usize, seat: u8) -> Vec3 {
        let position = self.drawn_position(guest, seat).unwrap();
        self.view(guest).vehicles[0].pose.to_local(position)
    }
}

#[test]
fn mounting_driving_and_dismounting_a_car_on_an_orbiting_planet_are_predicted_exactly() {
    let planet = world(
        "spawn = [{ position = [2, 30, 0] }]
        vehicle = [{ name = 'car', kind = 'car', parent = 'planet', position = [0, 31, 0], shape = { type = 'box', size = [1.8, 0.6, 3.6] }, seat = [0, 0.3, 0] }]
        source = [{ name = 'planet', shape = { type = 'sphere', radius = 30 }, strength = 12, motion = { orbit = { center = [400, 0, 0], axis = [0, 1, 0], period = 60 } } }]",
    );
    let mut game = start_game(&planet, link(200), &["A"]);
    game.run_for(1.0);
    game.set_controls(0, mount());
    game.run_for(0.05);
    assert_eq!(game.predicted_character(0).unwrap().stance, Stance::Seated);
    assert_eq!(game.host_character(0).stance, Stance::Grounded);

    let mut top_speed = 0.0f32;
    for tick in 0..330 {
        game.set_controls(
            0,
            match tick {
                0..120 => forward(),
                120..180 => Input::default().moving([0.7, 0.7]).hold(Button::Brake),
                300 => mount(),
                _ => Input::default().hold(Button::Brake),
            },
        );
        game.next_view(0);
        assert_eq!(game.client(0).stats().last_error, 0.0, "at tick {tick}");
        let host = game.server.host.game();
        let planet = host.level().scene.sources[0].placement.at_time(host.time());
        if tick == 119 {
            top_speed = game.host_vehicle().velocity.distance(planet.velocity);
        }
    }
    assert!((top_speed - 25.0).abs() < 2.0, "{top_speed}");
    game.run_for(1.0);
    assert_eq!(game.host_character(0).stance, Stance::Grounded);
    assert!(!game.host_vehicle().has_driver);
}

#[test]
fn a_passenger_walks_as_on_still_ground_while_another_flies() {
    let lossy = LinkConditions {
        loss: 0.05,
        ..link(200)
    };
    let mut game = crewed(&ship(""), lossy);
    let start = game.drawn_aboard(PASSENGER, 1);
    let bytes = |game: &mut SimulatedNetwork| {
        let stats = game.client(PASSENGER).stats();
        stats.bytes_sent + stats.bytes_received
    };
    let bytes_before = bytes(&mut game);
    let mut last = start;
    let mut last_ship = game.view(PASSENGER).vehicles[0];
    let mut max_turn = 0.0f32;
    for tick in 0..360 {
        game.set_controls(PILOT, aerobatics(tick));
        // The passenger walks aft for a second, along the cabin as it is drawn.
        let is_walking = (120..180).contains(&tick);
        let aft = last_ship.pose.rotation * Vec3::Z;
        game.set_controls(
            PASSENGER,
            Input::default()
                .moving([0.0, f32::from(is_walking)])
                .heading(aft),
        );
        let view = game.next_view(PASSENGER);
        let ship = view.vehicles[0];

        let me = game.drawn_aboard(PASSENGER, 1);
        let step = me - last;
        assert!(step.with_z(0.0).length() < 0.004, "{step} at tick {tick}");
        assert!((-0.004..0.104).contains(&step.z), "{step} at tick {tick}");
        let up = ship.pose.rotation.conjugate() * view.players[0].actor.character.up;
        assert!(up.angle_between(Vec3::Y) < 0.005, "{up} at tick {tick}");
        assert!(game.client(PASSENGER).stats().last_error < 0.02);
        assert!(game.drawn_aboard(PASSENGER, 0).distance(Vec3::NEG_Z * 3.0) < 0.01);
        assert!(
            ship.pose
                .to_local(view.bodies[0].unwrap().position)
                .distance(CRATE)
                < 0.05
        );

        // The stars outside do not jump either: the ship turns at 90° a second about each axis.
        let turn = ship.pose.rotation.angle_between(last_ship.pose.rotation);
        max_turn = max_turn.max(turn.to_degrees() / DT as f32);
        last = me;
        last_ship = ship;
    }
    assert!((45.0..250.0).contains(&max_turn), "{max_turn}° a second");
    let walked = game.host_aboard(1) - start;
    assert!(
        walked.distance(Vec3::Z * tuning::player().walk_speed) < 0.15,
        "{walked}"
    );
    assert!(game.drawn_aboard(PILOT, 1).distance(game.host_aboard(1)) < 0.02);
    let kbit = (bytes(&mut game) - bytes_before) as f32 * 0.008 / 6.0;
    assert!(kbit < 190.0, "{kbit} kbit/s");
}

#[test]
fn of_two_who_mount_at_once_one_gets_the_seat() {
    let mut game = start_game(&ship(""), link(200), &["A", "B"]);
    game.run_for(1.0);
    for guest in 0..2 {
        game.set_controls(guest, mount());
    }
    game.run_for(1.0);
    let stances = [0, 1].map(|seat| game.host_character(seat).stance);
    assert!(stances.contains(&Stance::Seated) && stances.contains(&Stance::Grounded));
    for (guest, stance) in stances.into_iter().enumerate() {
        assert_eq!(game.predicted_character(guest).unwrap().stance, stance);
    }
}

#[test]
fn a_dash_in_a_ship_that_turns_goes_straight_along_the_deck() {
    let mut game = crewed(
        &ship("marker = [{ tag = 'abilities', text = 'dash = true' }]"),
        link(100),
    );
    game.set_controls(PILOT, forward().turning(90.0));
    game.run_for(2.0);
    let aft = game.next_view(PASSENGER).vehicles[0].pose.rotation * Vec3::Z;
    let start = game.host_aboard(1);
    let facing_aft = Input::default().heading(aft);
    (game.client(PASSENGER)).play_script([
        facing_aft.into(),
        Input::default().press(Button::Transfer).into(),
    ]);
    game.run_for(1.5);
    let travel = game.host_aboard(1) - start;
    assert!(
        travel.x.abs() < 0.05 && (4.8..6.0).contains(&travel.z),
        "{travel}"
    );
}

#[test]
fn shots_at_200_metres_a_second_hit_and_the_ragdoll_is_drawn_on_the_deck() {
    let mut game = cruising(&ship(""), 120);
    game.set_controls(PILOT, mount());
    game.run_for(0.6);
    let shoot_at = |game: &mut SimulatedNetwork, target: Vec3| {
        let eyes = game.drawn_position(PASSENGER, 1).unwrap() + Vec3::Y * 1.5;
        let aiming = Controls::from(Input::default().aiming(target - eyes));
        game.set_controls(PASSENGER, aiming.tap(GameButton::Fire));
    };
    let chest = game.drawn_position(PASSENGER, 0).unwrap() + Vec3::Y;
    shoot_at(&mut game, chest);
    game.run_for(1.9);
    let pilot = game.server.host.game().players().next().unwrap().1;
    let pelvis = game
        .host_vehicle()
        .pose
        .to_local(pilot.pelvis().unwrap().position);
    for guest in [PILOT, PASSENGER] {
        let view = game.view(guest);
        let fallen = view
            .players
            .iter()
            .find_map(|player| player.actor.pelvis())
            .unwrap();
        let drawn = view.vehicles[0].pose.to_local(fallen.position);
        assert!(
            drawn.distance(pelvis) < 0.15,
            "{guest} drew {drawn}, and not {pelvis}"
        );
    }

    let target = game.view(PASSENGER).bodies[0].unwrap().position;
    shoot_at(&mut game, target);
    game.run_for(4.0);
    let body = game.server.host.game().physics().body(0).unwrap();
    let position = game.host_vehicle().pose.to_local(body.pose.position);
    assert!(position.z > CRATE.z + 1.0, "{position}");
    let view = game.view(PILOT);
    let drawn = view.vehicles[0]
        .pose
        .to_local(view.bodies[0].unwrap().position);
    assert!(
        drawn.distance(position) < 0.05,
        "{drawn}, and not {position}"
    );
}

#[test]
fn a_player_respawns_and_rejoins_aboard_a_ship_at_speed() {
    let flag = "marker = [{ tag = 'checkpoint', parent = 'ship', position = [3, 0, 2] }]";
    let mut game = cruising(&ship(flag), 100);
    game.set_controls(PASSENGER, Controls::default().tap(GameButton::Reload));
    game.run_for(1.0);
    let checkpoint = Vec3::new(3.0, 0.0, 2.0);
    assert!(
        game.host_aboard(1).distance(checkpoint) < 0.05,
        "{}",
        game.host_aboard(1)
    );

    game.guests[PASSENGER].is_cut_off = true;
    game.wait_until(|game| game.server.host.game().players().count() == 1);
    game.run_for(3.0);
    game.guests[PASSENGER].is_cut_off = false;
    game.guests[PASSENGER].node.rejoin();
    game.wait_until(|game| game.server.host.game().players().count() == 2);
    game.run_for(2.0);
    assert!(
        game.host_aboard(1).distance(checkpoint) < 0.05,
        "{}",
        game.host_aboard(1)
    );
    assert!(game.drawn_aboard(PASSENGER, 1).distance(checkpoint) < 0.05);
}

#[test]
fn a_ship_that_flies_into_a_kill_zone_returns_to_its_start_with_its_crew() {
    let zone = "trigger = [{ tag = 'kill', shape = { type = 'sphere', radius = 30 }, position = [0, 0, -100] }]";
    let mut game = crewed(&ship(zone), link(100));
    game.set_controls(PILOT, forward());
    game.wait_until(|game| game.host_character(0).stance != Stance::Seated);
    game.set_controls(PILOT, Input::default());
    game.run_for(2.0);
    assert!(game.host_vehicle().pose.position.length() < 0.1);
    assert!(game.view(PASSENGER).vehicles[0].pose.position.length() < 0.1);
    assert_eq!(game.host_character(0).stance, Stance::Grounded);
}
