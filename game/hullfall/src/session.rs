//! The host of a solo game: it runs the ticks that are due, and keeps the last two to draw between.

use std::collections::VecDeque;
use std::io::Write;
use std::sync::Arc;

use anydown::Pose;
use anydown::formats::Script;
use anydown::motion::{Character, Event, Input, Ticker};
use anydown_rapier::{Actor, Posture};
use bevy::prelude::*;
use bevy_anydown::{CurrentLevel, LevelWatcher, LooseBody, SceneTime, ToBevy};
use hullfall_sim::tuning::{DT, TICK_RATE};
use hullfall_sim::{Command, Game, News, Order};

use crate::Phase;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (play, report).chain().in_set(Phase::Play))
        .add_systems(Update, pose_bodies.in_set(Phase::Draw));
}

#[derive(Resource)]
pub(crate) struct Session {
    pub(crate) game: Game,
    /// What happened in this frame's ticks.
    pub(crate) events: Vec<Event>,
    pub(crate) news: Vec<News>,
    /// Seconds of play in this frame.
    pub(crate) dt: f32,
    /// Play stops when the clock reaches this many seconds.
    pub(crate) stop_at: f64,
    /// A slow frame plays no more than this many seconds.
    pub(crate) longest_frame: f64,
    /// Print each frame's state.
    pub(crate) reports: bool,
    clock: f64,
    ticker: Ticker,
    orders: Vec<Order>,
    scripted: VecDeque<Input>,
    /// As they were a tick ago.
    earlier_player: Actor,
    earlier_bodies: Vec<Pose>,
}

impl Session {
    pub(crate) fn new(level: &CurrentLevel, script: Option<Script>) -> Self {
        let (game, mut orders) = (Game::new(level.level().clone()), Vec::new());
        if let Some(script) = &script {
            orders.push(Order::Use(script.controller));
            orders.push(Order::Become(Box::new((script.start(level.level()), script.settings))));
        }
        let inputs: VecDeque<Input> = script.iter().flat_map(Script::inputs).take(1 << 20).collect();
        Self {
            earlier_player: game.player().clone(),
            game,
            events: Vec::new(),
            news: Vec::new(),
            dt: 0.0,
            stop_at: f64::INFINITY,
            longest_frame: 0.25,
            reports: false,
            clock: 0.0,
            ticker: Ticker::new(TICK_RATE),
            orders,
            scripted: inputs,
            earlier_bodies: Vec::new(),
        }
    }

    /// The player's input from now on.
    pub(crate) fn input(&mut self, input: Input) {
        self.ticker.input(self.clock, input);
    }

    /// Sends an order for the next tick.
    pub(crate) fn order(&mut self, order: Order) {
        self.orders.push(order);
    }

    pub(crate) fn has_stopped(&self) -> bool {
        self.clock >= self.stop_at
    }

    fn blend(&self) -> f32 {
        self.ticker.blend(self.clock)
    }

    /// The scene time that this frame shows.
    pub(crate) fn time(&self) -> f64 {
        self.game.time() - DT * f64::from(1.0 - self.blend())
    }

    /// The player as this frame shows them.
    pub(crate) fn character(&self) -> Character {
        self.earlier_player.character.toward(&self.game.player().character, self.blend())
    }

    /// Where this frame shows the player's parts, given their `animated` pose.
    pub(crate) fn posture(&self, animated: &Posture) -> Posture {
        self.earlier_player.posture(animated).toward(&self.game.player().posture(animated), self.blend())
    }

    /// Runs the ticks that have ended when the clock reads this many seconds.
    pub(crate) fn play_until(&mut self, clock: f64) {
        (self.dt, self.clock) = ((clock - self.clock) as f32, clock);
        self.events.clear();
        self.news.clear();
        while let Some((tick, input)) = self.ticker.next_due(clock) {
            self.run_tick(tick, input);
        }
    }

    fn run_tick(&mut self, tick: u64, input: Input) {
        self.earlier_player = self.game.player().clone();
        self.earlier_bodies = self.game.physics().bodies().map(|body| body.pose).collect();
        let input = Order::Play(self.scripted.pop_front().unwrap_or(input));
        let commands: Vec<Command> =
            self.orders.drain(..).chain([input]).map(|order| Command { tick, order }).collect();
        self.game.step(&commands);
        self.events.extend(self.game.player().events().iter());
        self.news.extend(self.game.news());
        if tick == 0 || self.game.news().contains(&News::Respawned) {
            self.earlier_player = self.game.player().clone();
        }
    }
}

fn play(
    mut session: ResMut<Session>,
    level: Res<CurrentLevel>,
    time: Res<Time<Real>>,
    mut shown: ResMut<SceneTime>,
) {
    let session = &mut *session;
    if level.is_changed() && !Arc::ptr_eq(level.level(), session.game.level()) {
        session.order(Order::Reload(level.level().clone()));
    }
    // The first frame runs a tick, so that there is something to draw.
    let clock =
        (session.clock + time.delta_secs_f64().min(session.longest_frame)).min(session.stop_at).max(DT);
    session.play_until(clock);
    shown.0 = session.time();
}

fn report(session: Res<Session>, watcher: Res<LevelWatcher>, mut exit: MessageWriter<AppExit>) {
    if !session.reports {
        return;
    }
    let (player, character) = (session.game.player(), session.game.player().character);
    let line = serde_json::json!({
        "tick": session.game.tick() - 1,
        "position": character.position,
        "velocity": character.velocity,
        "up": character.up,
        "gravity": character.gravity,
        "state": character.stance,
        "health": character.health,
        "power": character.powers.active(),
        "controller": player.controller(),
        "events": session.events,
        "problem": watcher.problem().map(ToString::to_string),
    });
    if writeln!(std::io::stdout(), "{line}").is_err() {
        exit.write(AppExit::Success);
    }
}

fn pose_bodies(session: Res<Session>, mut drawn: Query<(&LooseBody, &mut Transform)>) {
    let (bodies, blend) = (Vec::from_iter(session.game.physics().bodies()), session.blend());
    for (&LooseBody(index), mut transform) in &mut drawn {
        let Some(now) = bodies.get(index).map(|body| body.pose) else { continue };
        let before = session.earlier_bodies.get(index).unwrap_or(&now);
        let (position, rotation) =
            (before.position.lerp(now.position, blend), before.rotation.slerp(now.rotation, blend));
        transform.set_if_neq(Pose { position, rotation }.to_bevy());
    }
}
