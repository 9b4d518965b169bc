//! Guests who know only what their clients predict, and who find their way by the names of solids.

use std::sync::LazyLock;

use anydown::Level;
use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Input, MoveId, Stance};
use hullfall_sim::tuning;

use crate::World;
use crate::simulated::SimulatedNetwork;
use crate::tests::{link, start_game};

/// The seconds after which any one step of a route has failed.
const TIMEOUT: f32 = 25.0;

pub(super) static ORRERY: LazyLock<World> =
    LazyLock::new(|| World::load("orrery".as_ref(), 0).unwrap().0);

/// What one guest knows now.
pub(super) struct Guest<'a> {
    pub(super) character: Character,
    level: &'a Level,
    time: f64,
}

impl Guest<'_> {
    /// Converts a point from the frame of the solid with this name to the world.
    pub(super) fn point(&self, solid: &str, local: [f32; 3]) -> Vec3 {
        let mut solids = self.level.scene.solids.iter();
        let solid = solids.find(|other| other.name == solid).unwrap();
        solid
            .placement
            .at_time(self.time)
            .pose
            .to_world(local.into())
    }

    pub(super) fn distance_to(&self, solid: &str, local: [f32; 3]) -> f32 {
        self.point(solid, local).distance(self.character.position)
    }

    /// Returns the input that runs or drives to a point, and slows down over it.
    pub(super) fn toward(&self, solid: &str, local: [f32; 3]) -> Input {
        let offset = self.point(solid, local) - self.character.position;
        let level = offset.reject_from_normalized(self.character.up);
        Input::default()
            .heading(level)
            .moving([0.0, level.length().min(1.0)])
    }

    /// Returns the name of the solid underfoot, or an empty string.
    pub(super) fn ground(&self) -> &str {
        let solid = (self.character.ground).and_then(|ground| self.level.solid(ground.surface));
        solid.map_or("", |solid| &solid.name)
    }
}

pub(super) struct Visit {
    pub(super) game: SimulatedNetwork,
}

impl Visit {
    pub(super) fn new(names: &[&str]) -> Self {
        let mut game = start_game(&ORRERY, link(120), names);
        game.run_for(1.0);
        Self { game }
    }

    pub(super) fn me(&mut self, guest: usize) -> Guest<'_> {
        let predicted = self.game.client(guest).predicted().unwrap();
        Guest {
            character: predicted.actor.character,
            level: predicted.level,
            time: predicted.time,
        }
    }

    pub(super) fn stars(&mut self) -> usize {
        self.game.client(0).goals().score(&ORRERY.level().scene).0
    }

    /// Plays `input` until the step is `done`. Fails if the guest is hurt or lost on the way.
    #[track_caller]
    pub(super) fn play(
        &mut self,
        guest: usize,
        input: impl Fn(&Guest) -> Input,
        done: impl Fn(&Guest) -> bool,
    ) {
        for _ in 0..tuning::ticks(TIMEOUT) {
            let input = input(&self.me(guest));
            self.game.set_controls(guest, input);
            let spawn_count = self.game.next_view(guest).players[0].spawn_count;
            let me = self.me(guest);
            assert!(
                spawn_count == 1 && me.character.health == 100.0,
                "hurt or lost at {}",
                me.character.position
            );
            if done(&me) {
                self.game.set_controls(guest, Input::default());
                return;
            }
        }
        let me = self.me(guest);
        panic!(
            "stuck at {}, {:?} on {:?}",
            me.character.position,
            me.character.stance,
            me.ground()
        );
    }

    #[track_caller]
    pub(super) fn hold(&mut self, guest: usize, input: Input, seconds: f64) {
        let end = self.me(guest).time + seconds;
        self.play(guest, |_| input, |me| me.time >= end);
    }

    /// Presses `button`, and waits for the `stance` that should follow.
    #[track_caller]
    pub(super) fn press(&mut self, guest: usize, button: Button, stance: Stance) {
        self.hold(guest, Input::default().press(button), 0.0);
        self.play(
            guest,
            |_| Input::default(),
            |me| me.character.stance == stance,
        );
    }

    #[track_caller]
    pub(super) fn walk(&mut self, guest: usize, solid: &str, local: [f32; 3]) {
        let input = |me: &Guest| me.toward(solid, local);
        self.play(guest, input, |me| input(me).movement.y < 0.3);
    }

    /// Makes the first guest jump, and steer with `input` until they land.
    #[track_caller]
    pub(super) fn jump(&mut self, input: impl Fn(&Guest) -> Input) {
        self.play(
            0,
            |me| input(me).press(Button::Jump),
            |me| me.character.ground.is_none(),
        );
        self.play(
            0,
            |me| input(me).hold(Button::Jump),
            |me| me.character.ground.is_some(),
        );
    }

    /// Makes the first guest run onto the pad with this tag, and fails unless they land on `ground`.
    #[track_caller]
    pub(super) fn take_pad(&mut self, tag: &str, ground: &str) {
        let pad = ORRERY
            .level()
            .scene
            .pads
            .iter()
            .find(|pad| pad.tag == tag)
            .unwrap();
        let toward_pad = |me: &Guest| {
            let offset = pad.placement.at_time(me.time).pose.position - me.character.position;
            Input::default()
                .heading(offset)
                .moving([0.0, offset.length().min(1.0)])
        };
        self.play(0, toward_pad, |me| {
            me.character.moves.is_active(MoveId::Launch)
        });
        self.play(0, |_| Input::default(), |me| me.character.ground.is_some());
        let me = self.me(0);
        let miss = pad
            .target
            .at_time(me.time)
            .pose
            .position
            .distance(me.character.position);
        assert!(
            miss < 0.6 && me.ground() == ground,
            "{tag}: {miss} m out, on {:?}",
            me.ground()
        );
    }
}
