//! Plays with a gamepad, through the events that Bevy gets from a real one.

use std::time::Duration;

use anydown::formats::{self, Syntax};
use anydown::motion::{Character, Power};
use bevy::input::InputPlugin;
use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
    RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::time::TimeUpdateStrategy;
use bevy_anydown::SceneTime;
use tempfile::TempDir;

use super::*;
use crate::session::link::Link;
use crate::{base, camera, session};

const FRAME: Duration = Duration::from_millis(20);

const FLOOR: &str = "
ambient = [0, -10, 0]
solid = [{ shape = { type = 'plane' } }]
spawn = [{ position = [0, 0, 0], facing = [0, 0, -1] }]
";

/// A solo game with its camera and a gamepad, and no window.
struct Play {
    app: App,
    gamepad: Entity,
    _profile: TempDir,
}

impl Play {
    fn new(scene: &str) -> Self {
        let loaded = formats::parse(scene, Syntax::Toml).unwrap();
        let world = hullfall_net::World::from_loaded(loaded).unwrap();
        let session = Session::begin(Link::solo(world, "You", None), |_, _| true).unwrap();
        let profile = tempfile::tempdir().unwrap();
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, InputPlugin, base::plugin, camera::plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .insert_resource(View::new(Some(Vec2::ZERO), &session))
            .insert_resource(session)
            .insert_resource(Saves::open(Some(profile.path().into()), false))
            // The game's own clock stands still, and `run` steps it.
            .insert_resource(MenuStatus {
                is_pausing: true,
                ..default()
            })
            .init_resource::<InputState>()
            .init_resource::<SceneTime>()
            .add_systems(Update, read_input.in_set(FramePhase::Input))
            .add_systems(Update, session::sync_with_client.in_set(FramePhase::Sync));
        let gamepad = connect_gamepad(&mut app);
        let mut play = Self {
            app,
            gamepad,
            _profile: profile,
        };
        play.run(0.5);
        play
    }

    /// Returns a game in which the player has mounted a vehicle with these keys.
    fn seated(keys: &str) -> Self {
        let shape = "shape = { type = 'box', size = [1.8, 0.6, 3.6] }";
        let mut play = Self::new(&format!(
            "{FLOOR}vehicle = [{{ name = 'it', seat = [0, 0.3, 0], {shape}, {keys} }}]"
        ));
        play.hold(GamepadButton::West, 0.1);
        assert!(play.player().vehicle().is_some());
        play
    }

    fn session(&self) -> &Session {
        self.app.world().resource()
    }

    fn player(&self) -> Character {
        self.session().local_actor().character
    }

    /// Returns the angle from the ship's nose to the view, in degrees.
    fn view_lead(&self) -> f32 {
        let aim = self.app.world().resource::<View>().rig.aim();
        aim.angle_between(self.player().facing).to_degrees()
    }

    fn tilt(&mut self, axis: GamepadAxis, value: f32) {
        let event = RawGamepadAxisChangedEvent::new(self.gamepad, axis, value);
        self.app
            .world_mut()
            .write_message(RawGamepadEvent::Axis(event));
    }

    fn set(&mut self, button: GamepadButton, is_down: bool) {
        let event = RawGamepadButtonChangedEvent::new(self.gamepad, button, is_down.into());
        self.app
            .world_mut()
            .write_message(RawGamepadEvent::Button(event));
    }

    fn hold(&mut self, button: GamepadButton, seconds: f64) {
        self.set(button, true);
        self.run(seconds);
        self.set(button, false);
    }

    fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds / FRAME.as_secs_f64()).round() as u32 {
            self.app.update();
            let Link::Solo(solo) = &self.session().link else {
                unreachable!("the game is solo");
            };
            let start = solo.with(|_, now| now);
            solo.fast_forward(|_, now| now >= start + FRAME);
        }
    }
}

/// Plugs in a simulated gamepad, and returns its entity.
pub(crate) fn connect_gamepad(app: &mut App) -> Entity {
    let gamepad = app.world_mut().spawn_empty().id();
    let connection = GamepadConnection::Connected {
        name: "pad".into(),
        vendor_id: None,
        product_id: None,
    };
    app.world_mut()
        .write_message(GamepadConnectionEvent::new(gamepad, connection));
    gamepad
}

#[test]
fn a_gamepad_moves_the_player_uses_a_power_and_renames_the_controls() {
    let mut play = Play::new(FLOOR);
    play.tilt(GamepadAxis::LeftStickY, 0.5);
    play.hold(GamepadButton::DPadDown, 1.0);
    let half_speed = play.session().local_actor().settings().walk_speed * 0.5;
    assert!(
        play.player()
            .velocity
            .distance(glam::Vec3::NEG_Z * half_speed)
            < 0.2
    );
    assert_eq!(play.player().powers.active(), Some(Power::SurfaceRun));
    let state = play.app.world().resource::<InputState>();
    assert_eq!(state.key_label("jump", &Settings::default()).unwrap(), "A");
}

#[test]
fn a_gamepad_drives_a_car_round_to_the_right_and_stops_it() {
    let mut play = Play::seated("kind = 'car', position = [2, 0.9, 0]");
    play.tilt(GamepadAxis::LeftStickY, 1.0);
    play.run(2.0);
    assert!(play.player().velocity.distance(glam::Vec3::NEG_Z * 25.0) < 0.1);
    play.tilt(GamepadAxis::LeftStickX, 1.0);
    play.run(90.0 / 110.0);
    play.tilt(GamepadAxis::LeftStickX, 0.0);
    play.run(1.0);
    assert!(play.player().velocity.distance(glam::Vec3::X * 25.0) < 1.5);
    play.tilt(GamepadAxis::LeftStickY, 0.0);
    play.hold(GamepadButton::East, 1.0);
    assert!(play.player().velocity.length() < 0.01);
}

#[test]
fn a_ship_keeps_up_with_a_held_stick_and_the_view_keeps_up_with_a_loop() {
    let mut play = Play::seated("kind = 'ship', position = [2, 0.3, 0]");
    play.hold(GamepadButton::South, 1.0);
    play.set(GamepadButton::East, true);
    play.run(1.5);
    assert!(play.player().position.y > 7.0 && play.player().velocity.length() < 0.2);

    // At 90° a second, this is three quarters of a turn to the right.
    play.tilt(GamepadAxis::RightStickX, 1.0);
    for _ in 0..30 {
        play.run(0.1);
        assert!(play.view_lead() < 30.0, "{}", play.view_lead());
    }
    play.tilt(GamepadAxis::RightStickX, 0.0);
    play.run(1.5);
    assert!(play.player().facing.distance(glam::Vec3::NEG_X) < 0.1);

    // This is half a loop.
    play.set(GamepadButton::LeftTrigger2, true);
    play.tilt(GamepadAxis::LeftStickY, -1.0);
    for _ in 0..21 {
        play.run(0.1);
        assert!(play.view_lead() < 10.0, "{}", play.view_lead());
    }
    assert!(play.player().facing.x > 0.95 && play.player().up.y < -0.95);
}
