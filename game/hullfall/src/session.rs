//! What the client shows in this frame.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anydown::collision::Collision;
use anydown::motion::{Character, Event};
use anydown::{Level, Pose};
use anydown_rapier::{Actor, Posture};
use bevy::prelude::*;
use bevy_anydown::{CurrentLevel, LevelWatcher, LooseBody, SceneTime, ToBevy};
use hullfall_net::{Farewell, Figure, Frame, Happening};
use hullfall_sim::{Arena, Goals, News, PlayerId};

use crate::Phase;
use crate::link::Link;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (catch_up, swap_level, report).chain().in_set(Phase::Play))
        .add_systems(Update, pose_bodies.in_set(Phase::Draw));
}

#[derive(Resource)]
pub(crate) struct Session {
    pub(crate) link: Link,
    /// What has happened since the last frame: to the player's character, in the game, and in chat.
    pub(crate) events: Vec<Event>,
    pub(crate) news: Vec<News>,
    pub(crate) chat: Vec<(Option<String>, String)>,
    pub(crate) goals: Goals,
    pub(crate) roster: Vec<(PlayerId, String)>,
    pub(crate) farewell: Option<Farewell>,
    /// What was added to every position since the last frame, if the player has crossed to another zone.
    pub(crate) crossed: Option<anydown::glam::Vec3>,
    /// Seconds of play in this frame.
    pub(crate) dt: f32,
    /// The sandbox's bot, at its last two ticks.
    pub(crate) scout: Option<([Figure; 2], f32)>,
    /// Print each frame's state.
    pub(crate) reports: bool,
    frame: Frame,
    /// The link's time at the last frame; none before the first.
    now: Option<Duration>,
    /// How long to play for from the first frame, and then the time at which that ends.
    length: Duration,
    end: Duration,
}

/// One player, between the client's last two ticks.
#[derive(Clone, Copy)]
pub(crate) struct Shown<'a> {
    earlier: &'a Figure,
    pub(crate) figure: &'a Figure,
    blend: f32,
}

impl Shown<'_> {
    pub(crate) fn character(&self) -> Character {
        let (earlier, later) = (&self.earlier.actor.character, &self.figure.actor.character);
        let mut character = earlier.toward(later, self.blend);
        character.position = earlier.position.lerp(later.position, self.blend);
        character
    }

    /// Where the parts are, given their `animated` pose.
    pub(crate) fn posture(&self, animated: &Posture) -> Posture {
        self.earlier.actor.posture(animated).toward(&self.figure.actor.posture(animated), self.blend)
    }
}

impl Session {
    /// Waits until there is something to draw. A game alone then waits for the first frame.
    pub(crate) fn begin(link: Link) -> Result<Self, Farewell> {
        let frame = loop {
            match link.with(|client, now| client.farewell().cloned().map_or(Ok(client.frame(now)), Err))? {
                Some(frame) => break frame,
                None => std::thread::sleep(Duration::from_millis(2)),
            }
        };
        link.run_until(Duration::ZERO);
        let (events, news, chat, goals, roster) = Default::default();
        let (length, end) = (Duration::MAX, Duration::MAX);
        Ok(Self {
            link,
            events,
            news,
            chat,
            goals,
            roster,
            farewell: None,
            crossed: None,
            dt: 0.0,
            scout: None,
            reports: false,
            frame,
            now: None,
            length,
            end,
        })
    }

    /// Holds the picture still after this many seconds.
    pub(crate) fn stop_after(&mut self, seconds: f64) {
        self.length = Duration::from_secs_f64(seconds);
    }

    pub(crate) fn has_stopped(&self) -> bool {
        self.now >= Some(self.end)
    }

    pub(crate) fn level(&self) -> &Arc<Level> {
        self.arena().level()
    }

    /// The zone that the player is in. Everything is drawn in its frame.
    pub(crate) fn arena(&self) -> &Arena {
        &self.frame.arena
    }

    /// The scene time that this frame shows.
    pub(crate) fn time(&self) -> f64 {
        self.frame.earlier.time
            + (self.frame.later.time - self.frame.earlier.time) * f64::from(self.frame.blend)
    }

    /// The player, and then each teammate and the sandbox's bot.
    pub(crate) fn figures(&self) -> impl Iterator<Item = Shown<'_>> {
        self.frame
            .later
            .figures
            .iter()
            .map(|figure| {
                let earlier = self
                    .frame
                    .earlier
                    .figures
                    .iter()
                    .find(|old| (old.id, old.life) == (figure.id, figure.life));
                Shown { earlier: earlier.unwrap_or(figure), figure, blend: self.frame.blend }
            })
            .chain(self.scout.iter().map(|([earlier, figure], blend)| Shown {
                earlier,
                figure,
                blend: *blend,
            }))
    }

    pub(crate) fn me(&self) -> &Figure {
        &self.frame.later.figures[0]
    }

    pub(crate) fn player(&self) -> &Actor {
        &self.me().actor
    }

    /// The player as this frame shows them.
    pub(crate) fn character(&self) -> Character {
        self.figures().next().map_or(self.player().character, |shown| shown.character())
    }

    /// Where this frame shows the loose body with this index.
    pub(crate) fn body(&self, index: usize) -> Option<Pose> {
        let (before, now, blend) =
            (self.frame.earlier.bodies.get(index)?, self.frame.later.bodies.get(index)?, self.frame.blend);
        Some(Pose {
            position: before.position.lerp(now.position, blend),
            rotation: before.rotation.slerp(now.rotation, blend),
        })
    }

    /// Gives `act` the ground, with the loose bodies on it if a world is being played.
    pub(crate) fn with_ground<T>(&self, act: impl FnOnce(&dyn Collision) -> T) -> T {
        self.link.with(|client, _| match client.predicted() {
            Some((_, physics, level)) => act(&physics.collision(level)),
            None => act(&self.level().world),
        })
    }
}

fn catch_up(mut session: ResMut<Session>, mut shown: ResMut<SceneTime>) {
    let session = &mut *session;
    (session.events, session.news, session.chat, session.crossed, session.dt) = Default::default();
    if session.has_stopped() {
        return;
    }
    let (now, frame, happenings) = session.link.with(|client, now| {
        (session.goals, session.roster, session.farewell) =
            (client.goals().clone(), client.roster().to_vec(), client.farewell().cloned());
        (now, client.frame(now), client.take_happenings())
    });
    match session.now.replace(now) {
        Some(last) => session.dt = (now - last).as_secs_f32().min(0.25),
        None => {
            session.end = now.saturating_add(session.length);
            session.link.run_until(session.end);
        }
    }
    let zone = session.arena().zone();
    session.frame = frame.unwrap_or_else(|| session.frame.clone());
    session.crossed = session.arena().offset_from(zone).filter(|_| session.arena().zone() != zone);
    for happening in happenings {
        match happening {
            Happening::Own(event) => session.events.push(event),
            Happening::News(news) => session.news.push(news),
            Happening::Chat(from, text) => session.chat.push((from, text)),
        }
    }
    shown.0 = session.time();
}

/// A host's saved scene goes to the game; a guest draws whatever the game is playing. A chain is streamed instead.
fn swap_level(
    session: Res<Session>,
    level: Option<Res<CurrentLevel>>,
    watcher: Option<Res<LevelWatcher>>,
    mut commands: Commands,
) {
    match level {
        _ if session.arena().chain().is_some() => {}
        Some(level) if Arc::ptr_eq(level.level(), session.level()) => {}
        Some(level) if watcher.is_some() => {
            if level.is_changed() {
                session.link.reload(hullfall_net::World::new(level.level().clone(), level.bundle().clone()));
            }
        }
        _ => commands.insert_resource(CurrentLevel::of(session.level().clone())),
    }
}

fn report(session: Res<Session>, watcher: Option<Res<LevelWatcher>>, mut exit: MessageWriter<AppExit>) {
    if !session.reports {
        return;
    }
    let (player, character) = (session.player(), session.player().character);
    let teammates = session
        .figures()
        .skip(1)
        .map(|shown| serde_json::json!({ "seat": shown.figure.id, "position": shown.character().position }));
    let line = serde_json::json!({
        "tick": (session.frame.later.time / hullfall_sim::tuning::DT).round() as u64 - 1,
        "zone": session.arena().zone(),
        "position": character.position,
        "velocity": character.velocity,
        "up": character.up,
        "gravity": character.gravity,
        "state": character.stance,
        "health": character.health,
        "power": character.powers.active(),
        "controller": player.controller(),
        "events": session.events,
        "teammates": Vec::from_iter(teammates),
        "chat": session.chat,
        "invite": session.link.hosting().map(|hosting| hosting.invite().to_string()),
        "farewell": session.farewell.as_ref().map(ToString::to_string),
        "problem": watcher.and_then(|watcher| watcher.problem().map(ToString::to_string)),
    });
    if writeln!(std::io::stdout(), "{line}").is_err() {
        exit.write(AppExit::Success);
    }
}

fn pose_bodies(session: Res<Session>, mut drawn: Query<(&LooseBody, &mut Transform)>) {
    for (&LooseBody(index), mut transform) in &mut drawn {
        session.body(index).into_iter().for_each(|pose| _ = transform.set_if_neq(pose.to_bevy()));
    }
}
