//! The Use button: what it would do where a player stands, and doing it.

use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use super::crew::Member;
use super::{Condition, Heist, Job, LootKind, Upgrade, Whereabouts};
use crate::PlayerId;
use crate::tuning::{self, DT};

/// How fast work that is left off is undone, against how fast it is done.
const UNDOING: f32 = 1.5;

/// What Use does. Each index is into the list that the thing is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Use {
    /// Gets this player up.
    Revive(PlayerId),
    /// Works at a task of this kind.
    Work(Job),
    /// Opens a strongbox or a cache, or lifts a relic.
    Take(LootKind, u16),
    /// Silences an alarm.
    Silence(u8),
    /// Turns the chamber's field toward the wall that is aimed at.
    Switch,
    /// Puts down what is carried.
    Drop,
}

impl Use {
    /// Seconds for which it must be held; none if a press does it.
    pub fn seconds(self) -> Option<f32> {
        match self {
            Self::Revive(_) => Some(tuning::REVIVE.0),
            Self::Work(job) => tuning::work(job),
            Self::Take(LootKind::Strongbox, _) => Some(tuning::STRONGBOX.1),
            Self::Take(LootKind::Cache, _) => Some(tuning::CACHE.1),
            Self::Silence(_) => Some(tuning::SIREN.1),
            Self::Take(..) | Self::Switch | Self::Drop => None,
        }
    }
}

impl Heist {
    /// Whether `member` can lay hands on what stands at `site`. A wall between them is in the way.
    pub(super) fn can_reach(&self, member: &Member, (point, up): (Vec3, Vec3)) -> bool {
        let (chamber, toward) = (&self.layout.chamber, member.middle() - point);
        toward.length() < tuning::REACH.0
            && toward.dot(up) > -0.1
            && chamber.contains(point + up * 0.5) == chamber.contains(member.middle())
    }

    fn prompt(&self, player: PlayerId, member: &Member) -> Option<Use> {
        let is_near = |point: Vec3| point.distance(member.middle()) < tuning::REACH.0;
        // Work needs a footing, so none is done in passing.
        let is_at =
            |site: (Vec3, Vec3)| member.character.ground.is_some() && self.can_reach(member, site);
        let fallen = self.crew.iter().find(|&(&other, one)| {
            other != player
                && matches!(one.standing.condition, Condition::Down(_))
                && is_near(one.middle())
        });
        let task = || {
            let mut tasks = self.board.tasks.iter();
            tasks.find(|task| tuning::work(task.job).is_some() && task.site.is_some_and(is_at))
        };
        let siren = || {
            self.board
                .alarms
                .iter()
                .position(|alarm| self.tick >= alarm.opens_at() && is_at(alarm.site))
        };
        let loot = || {
            (0..).zip(self.loot()).find(|(_, loot)| {
                loot.whereabouts == Whereabouts::Lying
                    && match loot.kind {
                        LootKind::Salvage => false,
                        LootKind::Relic => member.pack.carrying.is_none() && is_near(loot.position),
                        _ => is_at((loot.position, loot.up)),
                    }
            })
        };
        (fallen.map(|(&other, _)| Use::Revive(other)))
            .or_else(|| task().map(|task| Use::Work(task.job)))
            .or_else(|| siren().map(|index| Use::Silence(index as u8)))
            .or_else(|| loot().map(|(index, loot)| Use::Take(loot.kind, index)))
            .or_else(|| self.can_switch(member).then_some(Use::Switch))
            .or(member.pack.carrying.map(|_| Use::Drop))
    }

    pub(super) fn use_things(&mut self) {
        for (player, member) in self.members() {
            let is_able =
                member.is_at_large() && member.pack.hands(&member.character) != super::Hands::Limp;
            let prompt = is_able.then(|| self.prompt(player, &member)).flatten();
            let before = if prompt == member.pack.prompt {
                member.pack.progress
            } else {
                0.0
            };
            let speed = member.pack.arms.loadout.factor(Upgrade::Picks) * DT as f32;
            let progress = match prompt.map(Use::seconds) {
                Some(Some(seconds)) if member.acts.uses => before + speed / seconds,
                Some(Some(seconds)) => (before - UNDOING * speed / seconds).max(0.0),
                Some(None) => f32::from(member.acts.began_using),
                None => 0.0,
            };
            self.change(player, |member| {
                (member.pack.prompt, member.pack.progress) = (prompt, progress.fract())
            });
            if let Some(Use::Take(LootKind::Strongbox, index)) = prompt.filter(|_| progress > 0.0) {
                let piece = &mut self.loot[usize::from(index)];
                if !std::mem::replace(&mut piece.is_forced, true) {
                    let site = (piece.loot.position, piece.loot.up);
                    self.raise_alarm(site);
                }
            }
            prompt
                .filter(|_| progress >= 1.0)
                .into_iter()
                .for_each(|prompt| self.finish(player, &member, prompt));
        }
    }

    fn finish(&mut self, player: PlayerId, member: &Member, prompt: Use) {
        match prompt {
            Use::Revive(other) => self.revive(other),
            Use::Work(job) => {
                let is_near =
                    |(point, _): (Vec3, Vec3)| point.distance(member.middle()) < tuning::REACH.0;
                self.count(|task| task.job == job && task.site.is_some_and(is_near));
            }
            Use::Take(_, index) => self.take(player, index.into()),
            Use::Silence(index) => self.silence(index.into()),
            Use::Switch => member
                .acts
                .aim
                .into_iter()
                .for_each(|aim| self.switch_field(aim)),
            Use::Drop => self.let_go(player, Vec3::ZERO),
        }
    }
}
