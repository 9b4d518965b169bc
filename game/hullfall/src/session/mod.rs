//! What the client shows in this frame.

use std::sync::Arc;
use std::time::Duration;

use anydown::collision::Collision;
use anydown::formats::Problem;
use anydown::motion::{Character, Event};
use anydown::{Level, Pose};
use anydown_rapier::{Actor, Posture};
use bevy::prelude::*;
use bevy_anydown::{CurrentLevel, LevelWatcher, LooseBody, SceneTime, ToBevy};
use hullfall_net::{Controls, Farewell, Figure, Frame, Happening, Outlook, Waiting};
use hullfall_sim::heist::{self, Condition, Deed, Flash, Layout, Purpose, Sighting, Standing};
use hullfall_sim::tuning::DT;
use hullfall_sim::{Arena, Goals, News, PlayerId};

use crate::Phase;
use crate::link::Link;
use crate::menu::Menu;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (catch_up, swap_level).chain().in_set(Phase::Play))
        .add_systems(Update, pose_bodies.in_set(Phase::Draw));
}

#[derive(Resource)]
pub(crate) struct Session {
    pub(crate) link: Link,
    /// What has happened since the last frame: to the player's character, in the game, and in chat.
    pub(crate) events: Vec<Event>,
    pub(crate) news: Vec<News>,
    pub(crate) chat: Vec<(Option<String>, String)>,
    /// And in a heist: what the player did, along which aim and in which tick, and what was seen.
    pub(crate) deeds: Vec<(Deed, anydown::glam::Vec3, u64)>,
    pub(crate) flashes: Vec<Flash>,
    /// Every enemy, by slot, where this frame shows it, and as the last frame showed it.
    pub(crate) foes: Vec<(u16, Sighting, Option<Sighting>)>,
    /// Where the bot that is playing looks, if one is.
    pub(crate) gaze: Option<anydown::glam::Vec3>,
    pub(crate) goals: Goals,
    pub(crate) roster: Vec<(PlayerId, String)>,
    pub(crate) farewell: Option<Farewell>,
    /// Why the picture stands still, after a change of level or while joining again.
    pub(crate) waiting: Option<Waiting>,
    /// Why the level that was last saved could not go to guests.
    refusal: Option<Problem>,
    /// What was added to every position since the last frame, if the player has crossed to another zone.
    pub(crate) crossed: Option<anydown::glam::Vec3>,
    /// Seconds of play in this frame.
    pub(crate) dt: f32,
    /// The sandbox's bot, at its last two ticks.
    pub(crate) scout: Option<([Figure; 2], f32)>,
    /// It is only something to look at behind the menu.
    pub(crate) is_backdrop: bool,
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
        self.earlier
            .actor
            .posture(animated)
            .toward(&self.figure.actor.posture(animated), self.blend)
    }
}

impl Session {
    /// Waits until there is something to draw. A game alone then waits for the first frame.
    ///
    /// Meanwhile `keeps_waiting` is told what for, and the link's time. It returns false to give up.
    pub(crate) fn begin(
        link: Link,
        mut keeps_waiting: impl FnMut(Option<Waiting>, Duration) -> bool,
    ) -> Result<Self, Farewell> {
        if let Link::Solo(solo) = &link {
            solo.skip(|solo, now| {
                solo.client.frame(now).is_some() || solo.client.farewell().is_some()
            });
        }
        let frame = loop {
            match link.with(|client, now| {
                client
                    .farewell()
                    .cloned()
                    .map_or(Ok(client.frame(now)), Err)
            })? {
                Some(frame) => break frame,
                None => std::thread::sleep(Duration::from_millis(2)),
            }
            let (waiting, now) = link.with(|client, now| (client.waiting(), now));
            if !keeps_waiting(waiting, now) {
                return Err(Farewell::Left);
            }
        };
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
            waiting: None,
            refusal: None,
            crossed: None,
            dt: 0.0,
            scout: None,
            is_backdrop: false,
            deeds: Vec::new(),
            flashes: Vec::new(),
            foes: Vec::new(),
            gaze: None,
            frame,
            now: None,
            length,
            end,
        })
    }

    /// Why the scene's file, as it was last saved, is not being played.
    pub(crate) fn reload_problem<'a>(
        &'a self,
        watcher: Option<&'a LevelWatcher>,
    ) -> Option<&'a Problem> {
        watcher?.problem().or(self.refusal.as_ref())
    }

    /// Holds the picture still after this many seconds.
    pub(crate) fn stop_after(&mut self, seconds: f64) {
        self.length = Duration::from_secs_f64(seconds);
    }

    pub(crate) fn has_stopped(&self) -> bool {
        self.now >= Some(self.end)
    }

    pub(crate) fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Tells this game from every other.
    pub(crate) fn run(&self) -> u64 {
        self.frame.run
    }

    /// Unless a bot is playing.
    pub(crate) fn steer(&self, controls: Controls) {
        self.link
            .with(|client, _| client.bot().is_none().then(|| client.steer(controls)));
    }

    /// What the heist is for, if one is being played.
    pub(crate) fn purpose(&self) -> Option<Purpose> {
        self.arena().contract().map(|contract| contract.purpose)
    }

    pub(crate) fn heist(&self) -> Option<&Outlook> {
        self.frame.later.heist.as_ref()
    }

    /// The heist and its sphere, while the clock runs and the player is in that sphere's frame.
    pub(crate) fn raid(&self) -> Option<(&Outlook, &Layout)> {
        let is_on = |outlook: &&Outlook| {
            (outlook.board.phase, outlook.board.depth) == (heist::Phase::Raid, self.arena().zone())
        };
        self.heist()
            .filter(is_on)
            .zip(self.arena().layout().map(|layout| &**layout))
    }

    pub(crate) fn standing(&self) -> Option<&Standing> {
        self.heist()?.board.standing(self.me().id)
    }

    /// The player has got out of this sphere, so its objectives do not concern them.
    pub(crate) fn is_out(&self) -> bool {
        self.standing().is_some_and(|standing| standing.is_out)
    }

    /// The player is dead, or came too late.
    pub(crate) fn is_watching(&self) -> bool {
        self.standing().is_some_and(|standing| {
            matches!(standing.condition, Condition::Dead(_) | Condition::Late)
        })
    }

    pub(crate) fn foe(&self, slot: u16) -> Option<&Sighting> {
        self.foes
            .binary_search_by_key(&slot, |&(slot, ..)| slot)
            .ok()
            .map(|index| &self.foes[index].1)
    }

    pub(crate) fn figure(&self, player: PlayerId) -> Option<Shown<'_>> {
        self.figures().find(|shown| shown.figure.id == player)
    }

    pub(crate) fn name(&self, player: PlayerId) -> &str {
        self.roster
            .iter()
            .find(|(id, _)| *id == player)
            .map_or("", |(_, name)| name)
    }

    /// The tick that this frame shows.
    pub(crate) fn tick(&self) -> f64 {
        self.time() / DT
    }

    /// Seconds from this frame until `tick`.
    pub(crate) fn until(&self, tick: u64) -> f32 {
        (tick as f64 * DT - self.time()) as f32
    }

    /// Seconds by which this frame is behind the client's last tick.
    pub(crate) fn lag(&self) -> f32 {
        (1.0 - self.frame.blend) * DT as f32
    }

    fn sight_foes(&mut self) {
        let told = self.heist().into_iter().flat_map(|outlook| &outlook.foes);
        self.foes = Vec::from_iter(told.map(|&(slot, foe)| {
            let last = self.foe(slot).filter(|last| last.life == foe.life).copied();
            (
                slot,
                Sighting {
                    position: foe.position - foe.velocity * self.lag(),
                    ..foe
                },
                last,
            )
        }));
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
                Shown {
                    earlier: earlier.unwrap_or(figure),
                    figure,
                    blend: self.frame.blend,
                }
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
        self.figures()
            .next()
            .map_or(self.player().character, |shown| shown.character())
    }

    /// Where this frame shows the loose body with this index.
    pub(crate) fn body(&self, index: usize) -> Option<Pose> {
        let (before, now, blend) = (
            self.frame.earlier.bodies.get(index)?,
            self.frame.later.bodies.get(index)?,
            self.frame.blend,
        );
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

fn catch_up(mut session: ResMut<Session>, menu: Res<Menu>, mut shown: ResMut<SceneTime>) {
    let session = &mut *session;
    (
        session.events,
        session.news,
        session.chat,
        session.crossed,
        session.dt,
    ) = Default::default();
    (session.deeds, session.flashes) = Default::default();
    if session.has_stopped() {
        return session.sight_foes();
    }
    let (now, frame, happenings) = session.link.with(|client, now| {
        (session.goals, session.roster, session.farewell) = (
            client.goals().clone(),
            client.roster().to_vec(),
            client.farewell().cloned(),
        );
        session.waiting = client.waiting();
        session.gaze = client.bot().and_then(hullfall_net::Bot::gaze);
        (now, client.frame(now), client.take_happenings())
    });
    match session.now.replace(now) {
        Some(last) => session.dt = (now - last).as_secs_f32().min(0.25),
        None => session.end = now.saturating_add(session.length),
    }
    session
        .link
        .run_until(if menu.is_pausing() && !session.is_backdrop {
            Duration::ZERO
        } else {
            session.end
        });
    let (zone, run) = (session.arena().zone(), session.run());
    session.frame = frame.unwrap_or_else(|| session.frame.clone());
    session.crossed = session
        .arena()
        .offset_from(zone)
        .filter(|_| session.arena().zone() != zone && session.run() == run);
    session.sight_foes();
    for happening in happenings {
        match happening {
            Happening::Own(event) => session.events.push(event),
            Happening::Deed(deed, aim, tick) => session.deeds.push((deed, aim, tick)),
            Happening::Flash(flash) => session.flashes.push(flash),
            Happening::News(news) => session.news.push(news),
            Happening::Chat(from, text) => session.chat.push((from, text)),
        }
    }
    shown.0 = session.time();
}

/// A host's saved scene goes to the game; a guest draws whatever the game is playing. A chain is streamed instead.
fn swap_level(
    mut session: ResMut<Session>,
    level: Option<Res<CurrentLevel>>,
    watcher: Option<Res<LevelWatcher>>,
    mut commands: Commands,
) {
    match level {
        _ if session.arena().chain().is_some() => {}
        Some(level) if Arc::ptr_eq(level.level(), session.level()) => {}
        Some(level) if watcher.is_some() => {
            if level.is_changed() && level.is_from_files() {
                let world = hullfall_net::World::new(level.level().clone(), level.bundle().clone());
                session.refusal = session.link.reload(world).err();
                if session.refusal.is_some() {
                    commands.insert_resource(CurrentLevel::of(session.level().clone()));
                }
            }
        }
        _ => commands.insert_resource(CurrentLevel::of(session.level().clone())),
    }
}

fn pose_bodies(session: Res<Session>, mut drawn: Query<(&LooseBody, &mut Transform)>) {
    for (&LooseBody(index), mut transform) in &mut drawn {
        session
            .body(index)
            .into_iter()
            .for_each(|pose| _ = transform.set_if_neq(pose.to_bevy()));
    }
}
