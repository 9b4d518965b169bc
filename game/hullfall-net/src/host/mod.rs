//! The authority. It takes nothing from a client but its controls and its chat.

mod door;
mod inbox;
mod seats;
mod snapshots;

use std::collections::BTreeMap;
use std::time::Duration;

use anydown::formats::Problem;
use anydown::motion::{Character, ControllerKind, Settings};
use hullfall_sim::heist::{Choice, Flash, Loadout};
use hullfall_sim::tuning::DT;
use hullfall_sim::{Command, Game, News, Order, PlayerId};

use self::inbox::{Inbox, Throttle};
use self::seats::Seats;
use self::snapshots::{Ledger, Present, Viewpoint};
use crate::World;
use crate::invite::{Secret, any_number, new_secret};
use crate::recording::{Entry, Recorder};
use crate::state::Own;
use crate::wire::{
    Farewell, Inputs, MAX_CHAT, Parcel, Peer, SNAPSHOT_EVERY, Snapshot, ToClient, ToHost, decode,
    encode, plain,
};
use crate::world::check_confined;

/// Ticks that are made up after a stall. The rest of it is skipped.
const MAX_BEHIND: u64 = 30;
/// A connection that shows no invite within this time is closed.
const GREETING_TIME: Duration = Duration::from_secs(10);
/// Lines of the log that are kept until someone takes them.
const MAX_LOG: usize = 1000;

struct Member {
    seat: PlayerId,
    name: String,
    /// How it will enter the game, until it has loaded a world and does.
    entrance: Option<Entry>,
    /// It has the present world, and has been sent that world's files.
    is_ready: bool,
    has_content: bool,
    /// For the next tick.
    loadout: Option<Loadout>,
    choice: Option<Choice>,
    inbox: Inbox,
    ledger: Ledger,
    datagrams: Throttle,
    chat: Throttle,
}

impl Member {
    fn new(seat: PlayerId, name: String, entrance: Entry) -> Self {
        let (inbox, ledger, datagrams, chat) = (
            Inbox::default(),
            Ledger::default(),
            Throttle::new(120, 120),
            Throttle::new(1, 5),
        );
        Self {
            seat,
            name,
            entrance: Some(entrance),
            is_ready: false,
            has_content: false,
            loadout: None,
            choice: None,
            inbox,
            ledger,
            datagrams,
            chat,
        }
    }
}

/// Runs the game at 60 ticks a second for whoever has the invite.
pub struct Host {
    game: Game,
    world: World,
    world_number: u32,
    /// Tells this game of it from every other, so that a client banks its loot once.
    run: u64,
    /// It holds up the game for a sphere's chart, instead of keeping the gate shut meanwhile.
    is_patient: bool,
    /// Since the last snapshot.
    flashes: Vec<Flash>,
    next_world: Option<World>,
    secret: Secret,
    members: BTreeMap<Peer, Member>,
    /// Connections that have not said hello, and when each began.
    strangers: BTreeMap<Peer, Duration>,
    seats: Seats,
    /// For the next tick.
    entries: Vec<Entry>,
    /// How the next player to join begins.
    opening: Option<(ControllerKind, Character, Settings)>,
    present: Present,
    recorder: Option<Recorder>,
    /// Why the recording stopped early, if it did.
    recording_problem: Option<Problem>,
    /// Ticks of real time that were not played.
    skipped: u64,
    log: Vec<String>,
    pub(crate) outbox: Vec<(Peer, Parcel)>,
}

impl Host {
    /// A game of `world` with nobody in it.
    pub fn new(world: World) -> Self {
        Self {
            game: Game::new(world.arena.clone()),
            world,
            world_number: 1,
            run: any_number(),
            is_patient: false,
            flashes: Vec::new(),
            next_world: None,
            secret: new_secret(),
            members: BTreeMap::new(),
            strangers: BTreeMap::new(),
            seats: Seats::default(),
            entries: Vec::new(),
            opening: None,
            present: Present::default(),
            recorder: None,
            recording_problem: None,
            skipped: 0,
            log: Vec::new(),
            outbox: Vec::new(),
        }
    }

    /// Recording the game from its first tick.
    #[must_use]
    pub fn recorded(mut self, recorder: Option<Recorder>) -> Self {
        self.entries
            .extend(recorder.as_ref().map(|_| Entry::of(&self.world)));
        Self { recorder, ..self }
    }

    /// Ends the recording, if there is one.
    ///
    /// # Errors
    /// If any of it could not be written, now or earlier.
    pub fn finish_recording(&mut self) -> Result<(), Problem> {
        match self.recording_problem.take() {
            Some(problem) => Err(problem),
            None => self.recorder.take().map_or(Ok(()), Recorder::finish),
        }
    }

    /// Stopping the game while a sphere's chart is made, as one with a made-up clock should.
    #[must_use]
    pub(crate) fn patient(self) -> Self {
        Self {
            is_patient: true,
            ..self
        }
    }

    /// Makes the next player to join begin like this, as a script asks. A recording does not hold it.
    pub fn open_with(
        &mut self,
        controller: ControllerKind,
        character: Character,
        settings: Settings,
    ) {
        self.opening = Some((controller, character, settings));
    }

    /// The game as it truly is.
    pub fn game(&self) -> &Game {
        &self.game
    }

    #[cfg(test)]
    pub(crate) fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// Replaces the level on the next tick, leaving everyone where they stand. A heist begins afresh.
    pub fn reload(&mut self, world: World) {
        self.next_world = Some(world);
    }

    /// Says something to everyone.
    pub fn notice(&mut self, text: &str) {
        self.say(None, plain(text, MAX_CHAT));
    }

    /// What has been said since this was last called, a line each.
    pub fn take_log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.log)
    }

    pub(crate) fn secret(&self) -> Secret {
        self.secret
    }

    /// Notes a connection, if it is new.
    pub(crate) fn expect(&mut self, peer: Peer, now: Duration) {
        if !self.members.contains_key(&peer) {
            self.strangers.entry(peer).or_insert(now);
        }
    }

    fn say(&mut self, from: Option<String>, text: String) {
        if self.log.len() < MAX_LOG {
            self.log.push(
                from.as_ref()
                    .map_or_else(|| text.clone(), |from| format!("<{from}> {text}")),
            );
        }
        self.tell_all(&ToClient::Chat { from, text });
    }

    fn tell(&mut self, peer: Peer, message: &ToClient) {
        self.outbox.push((peer, Parcel::Message(encode(message))));
    }

    fn tell_all(&mut self, message: &ToClient) {
        self.outbox.extend(
            self.members
                .keys()
                .map(|&peer| (peer, Parcel::Message(encode(message)))),
        );
    }

    pub(crate) fn receive(&mut self, now: Duration, peer: Peer, parcel: Parcel) {
        let Some(member) = self.members.get_mut(&peer) else {
            if let Parcel::Message(message) = parcel
                && self.strangers.remove(&peer).is_some()
            {
                self.greet(peer, &message);
            }
            return;
        };
        match parcel {
            Parcel::Close(farewell) => self.dismiss(
                peer,
                if farewell == Farewell::Left {
                    farewell
                } else {
                    Farewell::Silence
                },
            ),
            Parcel::Datagram(bytes) => {
                let inputs = member
                    .datagrams
                    .admits(now)
                    .then(|| decode::<Inputs>(&bytes))
                    .flatten();
                if let Some(inputs) = inputs.filter(|_| member.entrance.is_none()) {
                    member.inbox.add(&inputs, self.game.tick());
                    member
                        .ledger
                        .acknowledge(if inputs.world == self.world_number {
                            inputs.ack
                        } else {
                            0
                        });
                }
            }
            Parcel::Message(bytes) => match decode(&bytes) {
                Some(ToHost::WantContent { world })
                    if world == self.world_number && !member.has_content =>
                {
                    member.has_content = true;
                    self.send_content(peer);
                }
                Some(ToHost::Ready { world }) if world == self.world_number && !member.is_ready => {
                    member.is_ready = true;
                    self.entries.extend(member.entrance.take());
                    self.seats.note_entry(member.seat);
                    self.tell(peer, &ToClient::Goals(self.game.goals().clone()));
                }
                Some(ToHost::Outfit(loadout)) => member.loadout = Some(loadout),
                Some(ToHost::Choose(choice)) => member.choice = Some(choice),
                Some(ToHost::Chat(text)) if member.chat.admits(now) => {
                    let (from, text) = (member.name.clone(), plain(&text, MAX_CHAT));
                    if !text.is_empty() {
                        self.say(Some(from), text);
                    }
                }
                _ => {}
            },
        }
    }

    fn send_content(&mut self, peer: Peer) {
        if check_confined(&self.world.bundle).is_err() {
            self.dismiss(peer, Farewell::Unshared);
        } else if self.world.check_size().is_err() {
            self.dismiss(peer, Farewell::TooLarge);
        } else {
            self.tell(peer, &ToClient::Content((*self.world.bundle).clone()));
        }
    }

    pub(crate) fn update(&mut self, now: Duration) {
        let overdue = self
            .strangers
            .extract_if(.., |_, since| now > *since + GREETING_TIME);
        self.outbox
            .extend(overdue.map(|(peer, _)| (peer, Parcel::Close(Farewell::Stalled))));
        let elapsed = (now.as_secs_f64() / DT) as u64;
        self.skipped = self
            .skipped
            .max(elapsed.saturating_sub(self.game.tick() + MAX_BEHIND));
        while self.game.tick() + self.skipped < elapsed {
            self.run_tick();
            if self.game.tick().is_multiple_of(SNAPSHOT_EVERY) {
                self.send_snapshots();
            }
        }
    }

    fn run_tick(&mut self) {
        let (tick, mut entries) = (self.game.tick(), std::mem::take(&mut self.entries));
        for member in self
            .members
            .values_mut()
            .filter(|member| member.entrance.is_none())
        {
            let (controls, late_dodge) = member.inbox.take(tick);
            entries.extend(late_dodge.map(|ago| Entry::LateDodge(member.seat, ago)));
            entries.push(Entry::Controls(member.seat, controls));
            entries.extend(
                member
                    .loadout
                    .take()
                    .map(|loadout| Entry::Outfit(member.seat, loadout)),
            );
            entries.extend(
                member
                    .choice
                    .take()
                    .map(|choice| Entry::Choose(member.seat, choice)),
            );
        }
        let is_opening = self
            .game
            .heist()
            .is_some_and(|heist| heist.is_due() && (self.is_patient || heist.is_charted()));
        entries.extend(is_opening.then_some(Entry::Open));
        let mut commands = Vec::from_iter(entries.iter().flat_map(|entry| entry.commands(tick)));
        let joiner = entries.iter().find_map(|entry| {
            if let Entry::Join(seat) = *entry {
                Some(seat)
            } else {
                None
            }
        });
        if let Some((player, (controller, character, settings))) =
            joiner.and_then(|seat| Some((seat, self.opening.take()?)))
        {
            commands.extend(
                [
                    Order::Use(controller),
                    Order::Become(Box::new((character, settings))),
                ]
                .map(|order| Command {
                    tick,
                    player,
                    order,
                }),
            );
        }
        if let Some(world) = self.next_world.take() {
            entries.extend(self.recorder.as_ref().map(|_| Entry::of(&world)));
            commands.push(Command {
                tick,
                player: PlayerId::FIRST,
                order: Order::Reload(world.arena.clone()),
            });
            self.announce(world);
        }
        self.game.step(&commands);
        if let Some(Err(problem)) = self
            .recorder
            .as_mut()
            .map(|recorder| recorder.add(entries, &self.game))
        {
            self.recorder = None;
            // The cause may name the host's files, so guests are not told it.
            self.notice("Recording has stopped.");
            self.log.push(problem.to_string());
            self.recording_problem = Some(problem);
        }
        self.flashes.extend(
            self.game
                .heist()
                .into_iter()
                .flat_map(|heist| heist.flashes()),
        );
        let news = self.game.news().to_vec();
        if news
            .iter()
            .any(|news| matches!(news, News::Collected { .. } | News::Checkpoint { .. }))
        {
            self.tell_all(&ToClient::Goals(self.game.goals().clone()));
        }
        for news in news {
            // A place in one zone means nothing in another.
            let zone_of = |player: PlayerId| self.game.around(player).0.zone();
            let concerns = |member: &Member| match news {
                News::Shot { player, .. } | News::Pinged { player, .. } => {
                    zone_of(player) == zone_of(member.seat)
                }
                _ => true,
            };
            let told = self.members.iter().filter(|(_, member)| concerns(member));
            self.outbox.extend(
                told.map(|(&peer, _)| (peer, Parcel::Message(encode(&ToClient::News(news))))),
            );
        }
    }

    fn announce(&mut self, world: World) {
        (self.world, self.world_number, self.present) =
            (world, self.world_number + 1, Present::default());
        for member in self.members.values_mut() {
            (member.is_ready, member.has_content, member.ledger) =
                (false, false, Ledger::default());
        }
        self.run = any_number();
        self.tell_all(&self.name_world());
    }

    fn name_world(&self) -> ToClient {
        ToClient::World {
            number: self.world_number,
            id: self.world.id.clone(),
            run: self.run,
        }
    }

    fn send_snapshots(&mut self) {
        let (game, tick) = (&self.game, self.game.tick());
        self.present.update(game);
        let seats = game
            .players()
            .fold(0, |bits, (id, _)| bits | 1 << id.index());
        for (&peer, member) in self
            .members
            .iter_mut()
            .filter(|(_, member)| member.is_ready)
        {
            let Some(own) = game
                .player(member.seat)
                .map(|actor| Own::of(game, member.seat, actor))
            else {
                continue;
            };
            let mut viewpoint = Viewpoint::of(game, member.seat);
            let flashes = viewpoint.choose(&self.flashes, game);
            let (baseline, patches) = member.ledger.patches(tick, &self.present, &viewpoint, &own);
            let snapshot = Snapshot {
                world: self.world_number,
                tick,
                baseline,
                echo: member.inbox.echo.take(),
                seats,
                patches,
                flashes,
            };
            self.outbox
                .push((peer, Parcel::Datagram(encode(&snapshot))));
        }
        self.flashes.clear();
    }
}
