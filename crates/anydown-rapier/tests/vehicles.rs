//! Vehicles among rapier's loose bodies and actors.

#[path = "../../anydown/tests/support/mod.rs"]
mod support;
#[path = "../../anydown/tests/vehicles/tables.rs"]
mod tables;

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, ControllerKind, Event, Input, Reason, Settings, Stance};
use anydown::space::{FrameId, Moving};
use anydown::{Level, Pose};
use anydown_rapier::{ActorId, Physics};

use self::support::{assert_about, assert_near, random, rotation, scene};
use self::tables::{FLOOR, car, ship};

const CRATE: &str = "[[body]]\nshape = { type = 'box', size = [1, 1, 1] }\nmass = 20\n";

#[derive(Clone)]
struct Game {
    level: Level,
    physics: Physics,
    rate: u32,
    tick: u32,
}

impl Game {
    /// Returns the scene at three tick rates, each in another rotation.
    fn each(tables: &str) -> [Self; 3] {
        [30, 60, 240].map(|rate| {
            let turn = rotation(&mut random(rate.into())).to_array();
            let text = format!("[[frame]]\nname = 'world'\nrotation = {turn:?}\n{FLOOR}{tables}");
            let level = Level::new(scene(&text)).unwrap();
            Self {
                physics: Physics::new(&level),
                level,
                rate,
                tick: 0,
            }
        })
    }

    /// Adds an actor at a point of the vehicle's frame.
    fn add(&mut self, controller: ControllerKind, local: [f32; 3]) -> ActorId {
        let pose = self.physics.fleet().states()[0].pose;
        let character = Character::new(pose.to_world(local.into()), pose.rotation * Vec3::NEG_Z);
        (self
            .physics
            .add_actor(controller, Settings::default(), character))
        .unwrap()
    }

    fn aboard(&self, point: Vec3) -> Vec3 {
        self.physics.fleet().states()[0].pose.to_local(point)
    }

    fn run(&mut self, seconds: f32, actor: ActorId, input: Input) {
        self.physics[actor].input = input;
        let dt = f64::from(self.rate).recip();
        for _ in 0..(seconds * self.rate as f32).round() as u32 {
            let time = f64::from(self.tick) * dt;
            self.physics.step_vehicles(&mut self.level, time, dt);
            self.physics.step(&self.level, time, dt);
            self.tick += 1;
        }
    }
}

fn mount() -> Input {
    Input::default().press(Button::Mount)
}

#[test]
fn each_controller_drives_a_car_that_shoves_a_crate_and_then_walks_away() {
    let tables = car(
        "car",
        "position = [0, 0.5, 0]\ncar = { max_speed = 8, hover_height = 0.2 }",
    ) + CRATE
        + "parent = 'world'\nposition = [0, 0.5, -8]\n";
    for controller in [
        ControllerKind::Walker,
        ControllerKind::Hover,
        ControllerKind::Skater,
    ] {
        for mut game in Game::each(&tables) {
            let driver = game.add(controller, [-2.0, -0.5, 0.0]);
            game.run(0.2, driver, Input::default());
            game.run(3.0, driver, mount().moving([0.0, 1.0]));
            assert_near(
                game.aboard(game.physics[driver].character.position),
                [0.0, 0.3, 0.0],
                1e-3,
            );
            assert_about(game.physics[driver].character.velocity.length(), 8.0, 0.01);
            let shoved = game.aboard(game.physics.bodies().next().unwrap().pose.position);
            assert!(shoved.z < -2.2, "the crate is still ahead, at {shoved}");

            game.run(1.0, driver, Input::default().hold(Button::Brake));
            game.run(1.0, driver, mount());
            let character = game.physics[driver].character;
            assert_eq!(character.stance, Stance::Grounded);
            assert_near(game.aboard(character.position), [-1.35, -0.5, 0.0], 0.05);
        }
    }
}

/// Returns games in which a pilot has flown a ship for a second, with a hover character and a crate aboard.
fn flights() -> impl Iterator<Item = (Game, ActorId, ActorId)> {
    let tables =
        ship("position = [0, 300, 0]") + CRATE + "parent = 'ship'\nposition = [-1, -1.3, 1]\n";
    Game::each(&tables).into_iter().map(|mut game| {
        let pilot = game.add(ControllerKind::Walker, [0.0, -1.8, -4.0]);
        let passenger = game.add(ControllerKind::Hover, [1.0, -1.8, 3.0]);
        game.run(1.0, pilot, mount().hold(Button::Brake));
        (game, pilot, passenger)
    })
}

fn looping() -> Input {
    (Input::default().moving([0.4, -1.0]))
        .hold(Button::Sprint)
        .hold(Button::Rotate)
}

#[test]
fn a_crate_and_a_hover_character_rest_on_the_deck_through_a_loop() {
    for (mut game, pilot, passenger) in flights() {
        for _ in 0..8 {
            game.run(0.5, pilot, looping());
            let cargo = game.physics.bodies().next().unwrap().pose.position;
            assert_near(game.aboard(cargo), [-1.0, -1.3, 1.0], 0.05);
            let feet = game.physics[passenger].character.position;
            assert_near(game.aboard(feet), [1.0, -1.8, 3.0], 0.05);
        }
    }
}

#[test]
#[cfg(feature = "snapshot")]
fn a_snapshot_in_flight_continues_to_the_same_bits() {
    for (mut game, pilot, _) in flights() {
        let mut restored = game.clone();
        game.run(1.0, pilot, looping());
        restored.tick = game.tick;
        let bytes = game.physics.save(&game.level);
        restored.physics.restore(&restored.level, &bytes).unwrap();
        for game in [&mut game, &mut restored] {
            game.run(1.0, pilot, looping());
            game.run(0.5, pilot, mount());
        }
        assert_eq!(
            restored.physics.fleet().states(),
            game.physics.fleet().states()
        );
        assert_eq!(
            restored.physics[pilot].character,
            game.physics[pilot].character
        );
        assert!(restored.physics.bodies().eq(game.physics.bodies()));
    }
}

#[test]
fn a_warp_takes_a_ships_pilot_and_the_car_in_its_hold_with_that_cars_driver() {
    let tables = ship("position = [0, 2, 0]")
        + &car("buggy", "position = [0, 1.1, 2]")
        + &car("parked", "position = [20, 0.9, 0]");
    for mut game in Game::each(&tables) {
        let pilot = game.add(ControllerKind::Walker, [0.0, -1.8, -4.0]);
        let driver = game.add(ControllerKind::Walker, [-1.6, -1.8, 2.0]);
        game.run(0.5, pilot, mount());
        game.run(1.0, driver, mount());
        let before = game.physics.fleet().states().to_vec();
        let buggy = game.aboard(before[1].pose.position);

        let up = before[0].pose.rotation * Vec3::Y;
        let to = Moving::still(Pose::new(up * 800.0, rotation(&mut random(5))));
        let time = f64::from(game.tick) / f64::from(game.rate);
        let ship = FrameId::named("ship");
        let warped = (game.physics).warp_frame(&mut game.level, ship, to, time, |_, aboard| {
            assert_eq!(aboard, [pilot, driver]);
        });
        warped.unwrap();
        game.run(0.5, pilot, Input::default());

        // In half a second, the ship can have fallen 1.25 m.
        let after = game.physics.fleet().states();
        assert_near(after[0].pose.position, to.pose.position, 1.3);
        assert_near(game.aboard(after[1].pose.position), buggy, 0.03);
        assert_near(after[2].pose.position, before[2].pose.position, 0.01);
        let seat = |actor| game.aboard(game.physics[actor].character.position);
        assert_near(seat(pilot), [0.0, -1.8, -4.5], 1e-3);
        assert_near(seat(driver), buggy + Vec3::Y * 0.3, 0.03);
    }
}

#[test]
fn a_mount_that_fails_says_why() {
    for mut game in Game::each(&car("car", "position = [0, 0.9, 0]")) {
        let first = game.add(ControllerKind::Walker, [-1.6, -0.9, 0.0]);
        let second = game.add(ControllerKind::Walker, [1.6, -0.9, 0.0]);
        let distant = game.add(ControllerKind::Walker, [30.0, -0.9, 0.0]);
        game.run(0.2, first, Input::default());
        let mut refusal = |actor| {
            game.run((game.rate as f32).recip(), actor, mount());
            game.physics[actor]
                .events()
                .iter()
                .find_map(|event| match event {
                    Event::MountRefused { reason, .. } => Some(*reason),
                    _ => None,
                })
        };
        assert_eq!(refusal(distant), Some(Reason::OutOfReach));
        assert_eq!(refusal(first), None);
        assert_eq!(refusal(second), Some(Reason::Occupied));
    }
}
