//! A player at one station, who thinks in that station's frame.

use std::sync::{Arc, LazyLock};

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Event, Input, Stance};
use anydown::{Level, Pose, formats};
use hullfall_sim::{Arena, Command, CommandKind, Game, GameEvent, PlayerId, sign_text, tuning};

const ME: PlayerId = PlayerId::FIRST;
/// The seconds after which any one step of a route has failed.
const TIMEOUT: u32 = 20;

static PLAYGROUND: LazyLock<Arena> = LazyLock::new(|| {
    let scene = formats::load("playground").unwrap().scene;
    Arena::new(Arc::new(Level::new(scene).unwrap()))
});

pub(crate) struct Visitor {
    pub(crate) game: Game,
    frame: Pose,
    /// Every event of the player's character so far.
    pub(crate) events: Vec<Event>,
}

impl Visitor {
    /// Starts just inside the entrance of the station with this name, which must have a sign.
    pub(crate) fn at(station: &str) -> Self {
        let visitor = Self::in_frame_of(&format!("{station} signpost"), [0.0, 0.0, -0.4]);
        assert!(visitor.sign().is_some(), "{station} has no sign");
        visitor
    }

    /// Starts at `feet` in the frame of the solid with this name.
    pub(crate) fn in_frame_of(solid: &str, feet: [f32; 3]) -> Self {
        let solids = &PLAYGROUND.level().scene.solids;
        let solid = solids.iter().find(|other| other.name == solid).unwrap();
        let mut visitor = Self {
            game: Game::solo(PLAYGROUND.clone()),
            frame: solid.placement.at_time(0.0).pose,
            events: Vec::new(),
        };
        visitor.teleport(feet);
        visitor
    }

    /// Puts the player at `feet`, and waits until they are on the ground.
    pub(crate) fn teleport(&mut self, feet: [f32; 3]) {
        let position = self.frame.to_world(feet.into());
        let character = Character::new(position, self.frame.rotation * Vec3::NEG_Z);
        self.command(CommandKind::SetCharacter(Box::new((
            character,
            tuning::player(),
        ))));
        self.land();
    }

    pub(crate) fn character(&self) -> &Character {
        &self.game.player(ME).unwrap().character
    }

    pub(crate) fn position(&self) -> Vec3 {
        self.to_local(self.character().position)
    }

    pub(crate) fn to_local(&self, point: Vec3) -> Vec3 {
        self.frame.to_local(point)
    }

    pub(crate) fn velocity(&self) -> Vec3 {
        self.frame.rotation.conjugate() * self.character().velocity
    }

    pub(crate) fn stance(&self) -> Stance {
        self.character().stance
    }

    pub(crate) fn sign(&self) -> Option<&str> {
        sign_text(&self.game.level().scene, self.character(), self.game.time())
    }

    pub(crate) fn stars(&self) -> usize {
        self.game.goals().score(&self.game.level().scene).0
    }

    /// Returns the name of the solid that the player stands on, or an empty string.
    pub(crate) fn ground(&self) -> &str {
        let ground = self.character().ground;
        let solid = ground.and_then(|ground| self.game.level().solid(ground.surface));
        solid.map_or("", |solid| &solid.name)
    }

    /// Returns the centre of the solid with this name.
    pub(crate) fn center_of(&self, name: &str) -> Vec3 {
        let solids = &self.game.level().scene.solids;
        let solid = solids.iter().find(|solid| solid.name == name).unwrap();
        self.to_local(solid.placement.at_time(self.game.time()).pose.position)
    }

    #[track_caller]
    pub(crate) fn command(&mut self, kind: CommandKind) {
        self.game.step(&[Command {
            tick: self.game.tick(),
            player: ME,
            kind,
        }]);
        let respawn = GameEvent::Respawned { player: ME };
        assert!(
            !self.game.events().contains(&respawn),
            "the player was lost"
        );
        self.events
            .extend(self.game.player(ME).unwrap().events().iter());
    }

    #[track_caller]
    pub(crate) fn step(&mut self, input: Input) {
        self.command(CommandKind::Input(input));
    }

    #[track_caller]
    pub(crate) fn hold(&mut self, input: Input, seconds: f32) {
        for _ in 0..tuning::ticks(seconds) {
            self.step(input);
        }
    }

    /// Plays `input` for at least one tick, and until the step is `done`.
    #[track_caller]
    pub(crate) fn play(&mut self, input: impl Fn(&Self) -> Input, done: impl Fn(&Self) -> bool) {
        for _ in 0..TIMEOUT * tuning::TICK_RATE.get() {
            self.step(input(self));
            if done(self) {
                return;
            }
        }
        panic!(
            "stuck at {}, {:?} on {:?}",
            self.position(),
            self.stance(),
            self.ground()
        );
    }

    #[track_caller]
    pub(crate) fn wait(&mut self, done: impl Fn(&Self) -> bool) {
        self.play(|_| Input::default(), done);
    }

    #[track_caller]
    pub(crate) fn land(&mut self) {
        self.wait(|me| me.stance() == Stance::Grounded);
    }

    /// Returns the input that runs along `direction`.
    pub(crate) fn along(&self, direction: impl Into<Vec3>) -> Input {
        let heading = self.frame.rotation * direction.into();
        Input::default().heading(heading).moving([0.0, 1.0])
    }

    /// Returns the input that runs to `target`, and slows down over it.
    pub(crate) fn toward(&self, target: impl Into<Vec3>) -> Input {
        let offset = target.into() - self.position();
        let level = (self.frame.rotation * offset).reject_from_normalized(self.character().up);
        self.along(offset).moving([0.0, level.length().min(1.0)])
    }

    /// Runs to each point in turn.
    #[track_caller]
    pub(crate) fn walk(&mut self, points: &[[f32; 3]]) {
        for &point in points {
            self.play(
                |me| me.toward(point),
                |me| me.position().distance(point.into()) < 0.35,
            );
        }
    }

    /// Jumps with `input`, and holds both until the step is `done`.
    #[track_caller]
    pub(crate) fn jump(&mut self, input: impl Fn(&Self) -> Input, done: impl Fn(&Self) -> bool) {
        self.step(input(self).press(Button::Jump));
        self.play(|me| input(me).hold(Button::Jump), done);
    }
}

/// Fails unless `actual` is within `tolerance` of `expected`.
#[track_caller]
pub(crate) fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not {expected} ± {tolerance}"
    );
}
