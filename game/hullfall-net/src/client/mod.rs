//! One player's end of a game.

mod clock;
mod loading;
mod lookout;
mod play;
mod prediction;
mod stage;
mod timeline;
mod waiting;

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use anydown::Level;
use anydown::glam::Vec3;
use anydown::motion::{Event, Landing};
use anydown_rapier::{Actor, Physics};
use hullfall_sim::heist::{Choice, Deed, Flash, Loadout};
use hullfall_sim::tuning::DT;
use hullfall_sim::{Arena, Goals, News, PlayerId, RULES};

pub use lookout::Outlook;
pub use stage::{Figure, Moment};
pub use waiting::{Reminder, Waiting};

use self::clock::{LEAP, Offset};
use self::play::Play;
use self::prediction::{GLIDE, MAX_HISTORY};
use crate::invite::Secret;
use crate::seat_key::Ticket;
use crate::wire::{
    Farewell, Hello, Inputs, MAX_CHAT, MAX_SHOWN_NAME, Parcel, REPEATS, SNAPSHOT_EVERY, Snapshot,
    ToClient, ToHost, VERSION, decode, encode, plain,
};
use crate::world::WorldId;
use crate::{Bot, Controls, World};

/// Ticks by which input is meant to be early, on a link that loses nothing and on one that does.
const LEAD: (f64, f64) = (1.5, 3.5);
/// The longest round trip that the play clock's first guess allows for. A stall inflates QUIC's estimate.
const MAX_GUESSED_ROUND_TRIP: Duration = Duration::from_secs(1);
/// Ticks behind the slower snapshots at which others are shown: time for the next, and most of one more.
const DELAY: f64 = 3.5;
/// A link counts as lossy for this many ticks after a snapshot goes missing.
const LOSS_MEMORY: f64 = 600.0;
/// Ticks of input that a datagram repeats on a link that loses nothing, unless there is a press among them.
const CLEAN_REPEATS: usize = 4;
/// Happenings that are kept until someone takes them.
const MAX_HAPPENINGS: usize = 4096;

/// Something to show or to sound.
#[derive(Clone, Debug, PartialEq)]
pub enum Happening {
    /// To the player's own character, as first predicted.
    Own(Event),
    /// What their hands did, as first predicted: along which aim, and in which tick.
    Deed(Deed, Vec3, u64),
    /// Nearby, in a heist.
    Flash(Flash),
    /// In the game.
    News(News),
    /// A line of plain text, and who said it, if it is not the host's own notice.
    Chat(Option<String>, String),
}

/// How the link is doing. Counts run from the start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    /// As QUIC measures it.
    pub round_trip: Duration,
    /// With headers.
    pub bytes_received: u64,
    /// With headers.
    pub bytes_sent: u64,
    /// Snapshots that were used.
    pub snapshots: u64,
    /// Snapshots that never came, or came too late.
    pub snapshots_lost: u64,
    /// Snapshots against which a prediction was judged.
    pub checks: u64,
    /// Those that it had missed by more than a centimetre.
    pub corrections: u64,
    /// Metres by which it missed the last.
    pub last_miss: f32,
}

/// What to draw now: somewhere between the last two moments.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The zone that they are of, and in whose frame every position is.
    pub arena: Arena,
    /// The tick before last.
    pub earlier: Arc<Moment>,
    /// The last tick.
    pub later: Arc<Moment>,
    /// Tells the game that they are of from every other.
    pub run: u64,
    /// From 0 at the one to 1 at the other.
    pub blend: f32,
}

/// Predicts its own player, and shows everyone else a little in the past.
pub struct Client {
    name: String,
    secret: Secret,
    ticket: Ticket,
    seat: Option<PlayerId>,
    farewell: Option<Farewell>,
    roster: Vec<(PlayerId, String)>,
    goals: Goals,
    /// The host's present world, by number.
    wanted: Option<(u32, WorldId)>,
    run: u64,
    loadout: Loadout,
    bot: Option<Box<Bot>>,
    /// The last world that was loaded or offered.
    at_hand: Option<World>,
    loading: Option<JoinHandle<Result<World, Farewell>>>,
    /// Bytes that are here of a message that is still arriving, and how many it has.
    download: (usize, usize),
    /// When joining last got further, or the host last answered the player's input.
    last_progress: Option<Duration>,
    play: Option<Play>,
    frame: Option<Frame>,
    playing: Offset,
    showing: Offset,
    lossy_until: f64,
    controls: Controls,
    script: VecDeque<Controls>,
    /// Newest first: each tick of input, and the local time at which it was sent.
    sent: VecDeque<(u64, Controls, f64)>,
    happenings: Vec<Happening>,
    pub(crate) stats: Stats,
    pub(crate) outbox: Vec<Parcel>,
}

fn in_ticks(now: Duration) -> f64 {
    now.as_secs_f64() / DT
}

impl Client {
    pub(crate) fn new(name: &str, secret: Secret, ticket: Ticket) -> Self {
        let name = plain(name, MAX_SHOWN_NAME);
        let hello = Hello {
            version: VERSION,
            rules: RULES,
            secret,
            ticket,
            name: name.clone(),
        };
        Self {
            name,
            secret,
            ticket,
            seat: None,
            farewell: None,
            roster: Vec::new(),
            goals: Goals::default(),
            wanted: None,
            run: 0,
            loadout: Loadout::default(),
            bot: None,
            at_hand: None,
            loading: None,
            download: (0, 0),
            last_progress: None,
            play: None,
            frame: None,
            playing: Offset::default(),
            showing: Offset::default(),
            lossy_until: 0.0,
            controls: Controls::default(),
            script: VecDeque::new(),
            sent: VecDeque::new(),
            happenings: Vec::new(),
            stats: Stats::default(),
            outbox: vec![Parcel::Message(encode(&hello))],
        }
    }

    /// As new, with the same ticket.
    pub(crate) fn start_again(&mut self) {
        let (at_hand, frame, bot) = (self.at_hand.take(), self.frame.take(), self.bot.take());
        *self = Self {
            at_hand,
            frame,
            bot,
            loadout: self.loadout,
            ..Self::new(&self.name, self.secret, self.ticket)
        };
    }

    /// Saves loading `world` again, if the host turns out to be playing it.
    pub fn offer(&mut self, world: World) {
        self.at_hand = Some(world);
    }

    /// The player's controls from the next tick on. Presses are kept until a tick has had them.
    pub fn steer(&mut self, controls: Controls) {
        self.controls = controls.after(self.controls);
    }

    /// Plays these, one a tick, before the player's own.
    pub fn follow_script(&mut self, script: impl IntoIterator<Item = Controls>) {
        self.script = script.into_iter().collect();
    }

    /// Lets `bot` play from now on.
    pub fn hand_to(&mut self, bot: Bot) {
        self.bot = Some(Box::new(bot));
    }

    #[cfg(test)]
    pub(crate) fn take_over(&mut self) {
        self.bot = None;
    }

    /// The bot that is playing, if one is.
    pub fn bot(&self) -> Option<&Bot> {
        self.bot.as_deref()
    }

    /// Tells the host what the player has bought. It counts from the next bridge on.
    pub fn outfit(&mut self, loadout: Loadout) {
        self.loadout = loadout;
        if self.play.is_some() {
            self.tell(&ToHost::Outfit(loadout));
        }
    }

    /// Goes on into the next sphere, or goes home.
    pub fn choose(&mut self, choice: Choice) {
        self.tell(&ToHost::Choose(choice));
    }

    /// Says something to everyone.
    pub fn say(&mut self, text: &str) {
        self.tell(&ToHost::Chat(plain(text, MAX_CHAT)));
    }

    /// Its seat, once it has been let in.
    pub fn seat(&self) -> Option<PlayerId> {
        self.seat
    }

    /// Why it is out of the game, if it is.
    pub fn farewell(&self) -> Option<&Farewell> {
        self.farewell.as_ref()
    }

    /// Everyone's seat and name.
    pub fn roster(&self) -> &[(PlayerId, String)] {
        &self.roster
    }

    /// What the crew has found.
    pub fn goals(&self) -> &Goals {
        &self.goals
    }

    /// How the link is doing.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// What has happened since this was last called.
    pub fn take_happenings(&mut self) -> Vec<Happening> {
        std::mem::take(&mut self.happenings)
    }

    /// The predicted player, in the predicted world: what to aim through and to cast shadows on.
    pub fn predicted(&self) -> Option<(&Actor, &Physics, &Level)> {
        self.play
            .as_ref()?
            .own
            .as_ref()
            .map(|own| (own.player(), &own.physics, &**own.arena.level()))
    }

    /// Where and when the player will land, if that is within `seconds`.
    pub fn landing(&self, seconds: f32) -> Option<Landing> {
        let own = self.play.as_ref()?.own.as_ref()?;
        own.physics
            .predict_landing(own.arena.level(), own.actor, DT, seconds)
    }

    /// What to draw at `now`; none until play begins.
    pub fn frame(&self, now: Duration) -> Option<Frame> {
        let frame = self.frame.clone()?;
        let past_later = self.playing.get().map_or(1.0, |offset| {
            in_ticks(now) + offset + 1.0 - frame.later.time / DT
        });
        Some(Frame {
            blend: past_later.clamp(0.0, 1.0) as f32,
            ..frame
        })
    }

    fn tell(&mut self, message: &ToHost) {
        self.outbox.push(Parcel::Message(encode(message)));
    }

    fn note(&mut self, happening: Happening) {
        if self.happenings.len() < MAX_HAPPENINGS {
            self.happenings.push(happening);
        }
    }

    fn give_up(&mut self, farewell: Farewell) {
        // The host keeps the seat of one who has stalled, as after any drop.
        let reason = if farewell == Farewell::Stalled {
            Farewell::Stalled
        } else {
            Farewell::Left
        };
        self.outbox.push(Parcel::Close(reason));
        self.farewell.get_or_insert(farewell);
    }

    pub(crate) fn receive(&mut self, now: Duration, parcel: Parcel) {
        match parcel {
            Parcel::Close(Farewell::Scene(_)) => self.give_up(Farewell::Nonsense),
            Parcel::Close(farewell) => self.give_up(farewell),
            Parcel::Datagram(bytes) => {
                _ = decode(&bytes).and_then(|snapshot| self.take_snapshot(now, &snapshot))
            }
            Parcel::Message(bytes) => match decode(&bytes) {
                Some(ToClient::Welcome(seat)) => self.seat = Some(seat),
                Some(ToClient::Secret(secret)) => self.secret = secret,
                Some(ToClient::World { number, id, run }) => {
                    self.run = run;
                    self.note_progress(now);
                    self.find_world(number, id)
                }
                Some(ToClient::Content(bundle)) => self.load(bundle),
                Some(ToClient::Roster(roster)) => {
                    self.roster = roster
                        .iter()
                        .map(|(id, name)| (*id, plain(name, MAX_SHOWN_NAME)))
                        .collect()
                }
                Some(ToClient::Goals(goals)) => self.goals = goals,
                Some(ToClient::News(news)) => self.note(Happening::News(news)),
                Some(ToClient::Chat { from, text }) => self.note(Happening::Chat(
                    from.map(|name| plain(&name, MAX_SHOWN_NAME)),
                    plain(&text, MAX_CHAT),
                )),
                None => self.give_up(Farewell::Nonsense),
            },
        }
    }

    fn take_snapshot(&mut self, time: Duration, snapshot: &Snapshot) -> Option<()> {
        let now = in_ticks(time);
        let play = self.play.as_mut().filter(|_| {
            self.wanted
                .as_ref()
                .is_some_and(|&(number, _)| number == snapshot.world)
        })?;
        let last = play.newest();
        // After a stall the play clock may have been set far back. Waiting for it would freeze the player.
        if let (Some(own), Some(offset)) = (&mut play.own, self.playing.get())
            && own.tick as f64 > now + offset + LEAP
        {
            own.forget();
            self.sent.clear();
        }
        play.take(self.seat?, snapshot, &mut self.stats)?;
        if last == 0 || snapshot.echo.is_some() {
            self.note_progress(time);
        }
        snapshot
            .flashes
            .iter()
            .for_each(|&flash| self.note(Happening::Flash(flash)));
        let lost = if last == 0 {
            0
        } else {
            ((snapshot.tick - last) / SNAPSHOT_EVERY).saturating_sub(1)
        };
        (self.stats.snapshots, self.stats.snapshots_lost) =
            (self.stats.snapshots + 1, self.stats.snapshots_lost + lost);
        if lost > 0 {
            self.lossy_until = now + LOSS_MEMORY;
        }
        let behind = snapshot.tick as f64 - now;
        self.showing.add(now, behind);
        self.showing.steer(0.1, -DELAY, (0.1, 0.04));
        // A play clock that is behind the snapshots, or ahead by more than prediction remembers, runs no tick.
        // It then sends no input, and gets no echo to be corrected by. A snapshot that was held up does that.
        let round_trip = in_ticks(self.stats.round_trip.min(MAX_GUESSED_ROUND_TRIP));
        self.playing.keep_within(
            behind..=behind + MAX_HISTORY as f64,
            behind + round_trip * 1.2 + LEAD.1,
        );
        if let Some((tick, early)) = snapshot.echo
            && let Some(&(_, _, sent_at)) = self.sent.iter().find(|&&(sent, ..)| sent == tick)
        {
            self.playing
                .add(now, tick as f64 - f64::from(early) - sent_at);
            self.playing.steer(
                0.95,
                if now < self.lossy_until {
                    LEAD.1
                } else {
                    LEAD.0
                },
                (0.04, 0.3),
            );
        }
        Some(())
    }

    pub(crate) fn update(&mut self, now: Duration) {
        if self.farewell.is_some() {
            return;
        }
        self.give_up_if_stalled(now);
        self.enter_world();
        let now = in_ticks(now);
        let Some(due) = self.playing.get().map(|offset| now + offset) else {
            return;
        };
        while let Some(tick) = self
            .play
            .as_ref()
            .and_then(|play| Some(play.own.as_ref()?.tick))
            .filter(|&tick| tick as f64 <= due)
        {
            if due - tick as f64 > MAX_HISTORY as f64 {
                // It has slept so long that the next snapshot is the quicker way to catch up.
                return;
            }
            self.run_tick(now, tick, due - tick as f64);
            if let Some(mut bot) = self.bot.take() {
                bot.think(self);
                self.bot = Some(bot);
            }
        }
    }

    /// Runs `tick`, which has been due for `overdue` ticks.
    fn run_tick(&mut self, now: f64, tick: u64, overdue: f64) -> Option<()> {
        let seen_tick = now - overdue + self.showing.get()?;
        // Ticks that only catch up with the host's first word get no input: it would come too late.
        let is_catching_up =
            self.sent.front().is_none_or(|&(last, ..)| last + 1 != tick) && overdue >= 1.0;
        let controls = match is_catching_up {
            true => Controls::default(),
            false => self
                .next_controls()
                .stamped((tick as f64 - seen_tick + 1.0).round() as u8),
        };
        let play = self.play.as_mut()?;
        let own = play.own.as_mut()?;
        own.step(controls);
        own.unshown *= GLIDE;
        let (events, deed, arena) = (own.player().events().clone(), own.deed, own.arena.clone());
        let heist = play.lookout.advance(own, seen_tick);
        let later = Arc::new(play.stage.advance(self.seat?, own, seen_tick, heist));
        let earlier = self
            .frame
            .take()
            .filter(|old| old.run == self.run)
            .and_then(|old| match old.arena.zone() {
                zone if zone == arena.zone() => Some(old.later),
                zone => Some(Arc::new(old.later.rebased(arena.offset_from(zone)?))),
            });
        let earlier = earlier.unwrap_or_else(|| later.clone());
        self.frame = Some(Frame {
            arena,
            earlier,
            later,
            run: self.run,
            blend: 0.0,
        });
        let ack = play.newest();
        events
            .iter()
            .for_each(|&event| self.note(Happening::Own(event)));
        deed.into_iter()
            .for_each(|(deed, aim)| self.note(Happening::Deed(deed, aim, tick)));
        if !is_catching_up {
            self.send_input(now, tick, controls, ack);
        }
        Some(())
    }

    fn next_controls(&mut self) -> Controls {
        let live = std::mem::take(&mut self.controls);
        self.controls = live.continued();
        self.script.pop_front().unwrap_or(live)
    }

    fn send_input(&mut self, now: f64, tick: u64, controls: Controls, ack: u64) {
        self.sent.push_front((tick, controls, now));
        self.sent.truncate(MAX_HISTORY);
        let unbroken = self
            .sent
            .iter()
            .zip((0..=tick).rev())
            .take_while(|&(&(sent, ..), expected)| sent == expected);
        let has_press = self
            .sent
            .iter()
            .take(REPEATS)
            .any(|(_, controls, _)| *controls != controls.continued());
        let mut newer = None;
        let controls = unbroken
            .take(if now < self.lossy_until || has_press {
                REPEATS
            } else {
                CLEAN_REPEATS
            })
            .map(|(&(_, controls, _), _)| {
                Some(controls).filter(|&one| newer.replace(one) != Some(one))
            });
        let world = self.wanted.as_ref().map_or(0, |&(number, _)| number);
        self.outbox.push(Parcel::Datagram(encode(&Inputs {
            world,
            ack,
            newest: tick,
            controls: controls.collect(),
        })));
    }
}
