//! The heist: a run through a chain of spheres, each with a clock, a key objective, loot and enemies.
//!
//! [`Heist`] holds all of its state, and each file here gives it one group of rules. The game moves
//! the players; the heist moves everything else.

mod alarm;
mod arms;
mod board;
mod chart;
mod combat;
mod course;
mod crew;
mod dice;
mod errands;
mod fixtures;
mod foe;
mod hash;
mod key;
mod layout;
mod loot;
mod missile;
mod puzzle;
#[cfg(test)]
mod tests;
mod threat;
mod using;

use std::collections::BTreeMap;
use std::sync::Arc;

use anydown::Level;
use anydown::motion::Event;
use rand_pcg::Pcg64;

pub use self::arms::{Acts, Arms, Deed, Hands, Loadout, Purchase, Upgrade, Weapon};
pub use self::board::{
    Alarm, Board, Choice, Condition, Contract, Death, Job, Notice, Outcome, Phase, Purpose,
    Standing, Task,
};
pub use self::chart::{Chart, Charting};
pub use self::combat::{Blast, Flash, Mark, passes_within};
pub use self::crew::{Pack, eyes, middle, strafing};
pub use self::fixtures::{Door, Fixtures, Pull, Setting, Way};
pub use self::foe::{FoeKind, Mood, Sighting, Tell};
pub(crate) use self::layout::chain;
pub use self::layout::{Chamber, Gateway, Layout};
pub use self::loot::{Loot, LootKind, Whereabouts};
pub use self::missile::{Missile, MissileKind};
pub use self::puzzle::{Cell, Core, Puzzle};
pub use self::using::Use;

use self::crew::Member;
use self::errands::Offers;
use self::foe::{Boss, Foe};
use self::loot::Piece;
use self::missile::Shot;
use self::threat::Threat;
use crate::{Arena, PlayerId};

/// A run, from its first bridge to its end.
#[derive(Clone, Debug)]
pub struct Heist {
    contract: Contract,
    board: Board,
    /// Of the sphere at the board's depth.
    layout: Arc<Layout>,
    chart: Charting,
    /// Held so that it is ready when the crew gets there.
    next_chart: Option<Charting>,
    /// The tick that is being run, or is next.
    tick: u64,
    dice: Pcg64,
    crew: BTreeMap<PlayerId, Member>,
    /// Those who have dropped out, with the depth and the phase at which they did.
    absent: BTreeMap<PlayerId, (Member, usize, Phase)>,
    /// The tick at which someone first chose to go on.
    first_ready: Option<u64>,
    /// By slot.
    foes: Vec<Option<Box<Foe>>>,
    foes_made: u8,
    boss: Option<Boss>,
    loot: Vec<Piece>,
    missiles: Vec<Shot>,
    threat: Threat,
    offers: Offers,
    flashes: Vec<Flash>,
    notices: Vec<Notice>,
}

impl Heist {
    /// With nobody on the first bridge yet. None unless `arena` is a heist's.
    pub(crate) fn new(arena: &Arena, tick: u64) -> Option<Self> {
        let contract = arena.contract()?;
        Some(Self {
            contract,
            board: Board::before(0, Door::default()),
            layout: arena.layout()?.clone(),
            chart: arena.chart(0, true)?,
            next_chart: None,
            tick,
            dice: dice::new(contract.seed, 0, 1),
            crew: BTreeMap::new(),
            absent: BTreeMap::new(),
            first_ready: None,
            foes: Vec::new(),
            foes_made: 0,
            boss: None,
            loot: Vec::new(),
            missiles: Vec::new(),
            threat: Threat::default(),
            offers: Offers::default(),
            flashes: Vec::new(),
            notices: Vec::new(),
        })
    }

    /// What the whole crew knows.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// What is where in the sphere at the board's depth.
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    /// What only this player knows.
    pub fn pack(&self, player: PlayerId) -> Option<&Pack> {
        self.crew.get(&player).map(|member| &member.pack)
    }

    /// The enemy in each slot.
    pub fn foes(&self) -> impl Iterator<Item = Option<Sighting>> {
        self.foes
            .iter()
            .map(|foe| foe.as_ref().map(|foe| foe.sighting()))
    }

    /// Each piece of loot.
    pub fn loot(&self) -> impl Iterator<Item = Loot> {
        self.loot.iter().map(|piece| piece.loot)
    }

    /// What there was to see and hear in the last tick.
    pub fn flashes(&self) -> &[Flash] {
        &self.flashes
    }

    /// Seats a player. Returns whether they are back as they were; if not, they belong at a berth.
    pub(crate) fn admit(&mut self, player: PlayerId, loadout: Loadout, is_returning: bool) -> bool {
        let old = self.absent.remove(&player).filter(|_| is_returning);
        let now = (self.board.depth, self.board.phase);
        if let Some((member, ..)) = old.filter(|&(_, depth, phase)| (depth, phase) == now) {
            self.crew.insert(player, member);
            return true;
        }
        let Standing {
            banked,
            lost,
            kills,
            spheres,
            ..
        } = old.map(|old| old.0.standing).unwrap_or_default();
        self.crew.insert(
            player,
            Member::new(
                loadout,
                Standing {
                    banked,
                    lost,
                    kills,
                    spheres,
                    ..Standing::default()
                },
            ),
        );
        false
    }

    pub(crate) fn dismiss(&mut self, player: PlayerId) {
        self.let_go(player, anydown::glam::Vec3::ZERO);
        let member = self.crew.remove(&player);
        self.absent
            .extend(member.map(|member| (player, (member, self.board.depth, self.board.phase))));
    }

    /// What was bought counts from the next sphere on.
    pub(crate) fn outfit(&mut self, player: PlayerId, loadout: Loadout) {
        if self.board.phase == Phase::Muster {
            self.change(player, |member| member.pack.arms = Arms::new(loadout));
        }
    }

    pub(crate) fn member(&mut self, player: PlayerId) -> Option<&mut Member> {
        self.crew.get_mut(&player)
    }

    /// Copies, to go through while the heist is changed.
    fn members(&self) -> Vec<(PlayerId, Member)> {
        self.crew
            .iter()
            .map(|(&player, &member)| (player, member))
            .collect()
    }

    fn change(&mut self, player: PlayerId, change: impl FnOnce(&mut Member)) {
        if let Some(member) = self.crew.get_mut(&player) {
            change(member);
        }
    }

    /// Seconds of scene time at the end of the tick that is being run.
    fn time(&self) -> f64 {
        (self.tick + 1) as f64 * crate::tuning::DT
    }

    /// Runs the tick in which the players have just moved, with these `events`. `arena` is the zone at
    /// the board's depth. Returns those who are to be brought to the next bridge.
    pub(crate) fn step(&mut self, arena: &Arena, events: &[(PlayerId, Event)]) -> Vec<PlayerId> {
        let level: &Level = arena.level();
        self.flashes.clear();
        self.locate_crew();
        self.use_arms(level);
        if self.board.phase == Phase::Raid {
            self.notice_moves(events);
            self.use_things();
            self.move_loot(level);
            self.spread_alarms();
            self.raise_threat(level);
            self.run_foes(level);
            self.fly_missiles(level);
            self.offer_errands();
            self.advance_key();
            self.run_clock(events);
        }
        self.tend_crew();
        let fallen = self.conclude(arena);
        self.board.crew = self
            .crew
            .iter()
            .map(|(&player, member)| (player, member.standing))
            .collect();
        self.crew
            .values_mut()
            .for_each(|member| member.acts = Acts::default());
        self.tick += 1;
        fallen
    }

    pub(crate) fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }
}
